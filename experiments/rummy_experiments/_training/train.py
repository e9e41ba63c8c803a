"""`train`: one loop of stages, checkpoints and evaluations, for every algorithm.

An algorithm is a module of this package with three names: `Settings`, a `learning.Settings`; `STEPS`, the length of a
run by default; and `learner(rules, settings, seed, workers)`, which returns a `learning.Learner`.
"""

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny, ValidationError
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_env._rules.options import named_rules
from rummy_experiments._display.tables import HEADINGS
from rummy_experiments._options.models import TrainOptions
from rummy_experiments._simulation.planning.rule_flags import once_each, typed_settings
from rummy_experiments._simulation.planning.schedule import Entrant
from rummy_experiments._simulation.run import Run
from rummy_experiments._simulation.simulate import simulate
from rummy_experiments._simulation.storing.folder import announce_reuse, claimed, read_manifest
from rummy_experiments._training.checkpoint import Standing, read_checkpoint, write_checkpoint
from rummy_experiments._training.findings import WEIGHTS, TrainingFindings, measured, rating_text
from rummy_experiments._training.learning import Learner, Settings, ready
from rummy_experiments._workers.pool import worker_count

_RATING = 0  # the stage number whose seed deals the evaluation hands; learning stages count from 1

_EVALUATION_HANDS = 2_000


class TrainingProgress:
    """Shows a run as it goes: a bar on the terminal, and charts in TensorBoard if that is installed."""

    def __init__(self, bar: Progress, board: Any) -> None:
        self._bar, self._task, self._board = bar, bar.add_task("", total=1), board

    def advance(self, progress: float, steps: int, scalars: Mapping[str, float]) -> None:
        self._bar.update(self._task, completed=progress, description=f"{steps:,} steps")
        for name, number in scalars.items() if self._board else ():
            self._board.add_scalar(name, number, steps)

    def say(self, line: str) -> None:
        if not self._bar.disable:
            self._bar.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
        if self._board:
            self._board.flush()


@contextmanager
def _showing_progress(folder: Path, shown: bool | None) -> Iterator[TrainingProgress]:
    """By default, the bar is drawn only on a terminal."""
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"), TimeRemainingColumn()
    hidden = not (sys.stderr.isatty() if shown is None else shown)
    with ExitStack() as stack:
        board = None
        if find_spec("tensorboard"):
            from tensorboard.summary import Writer

            board = stack.enter_context(closing(Writer(str(folder / "tensorboard"))))
        bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False, transient=True, disable=hidden)
        yield TrainingProgress(stack.enter_context(bar), board)


class Plan(BaseModel):
    """All that decides a run."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    game: str
    rules: dict[str, Any]
    algo: str
    seed: int
    steps: int | None
    minutes: float | None
    checkpoints: int
    against: tuple[Entrant, ...] = Field(min_length=1)
    eval_hands: int | None
    eval_matches: int | None
    settings: SerializeAsAny[Settings]

    def stage_seed(self, stage: int) -> int:
        """Far from the small seeds that people choose, so that no later test meets a deal that was learnt from."""
        return int(np.random.SeedSequence([self.seed, stage]).generate_state(1, np.uint64)[0]) >> 1


class Course:
    """A learner's way through a plan, in a folder that has been claimed.

    In each stage it learns, writes the weights, rates them, and writes the checkpoint.
    """

    def __init__(self, plan: Plan, learner: Learner, rivals: Sequence[Agent], folder: Path, workers: int) -> None:
        self._plan, self._learner, self._rivals, self._folder, self._workers = plan, learner, rivals, folder, workers
        self._rules = named_rules(plan.game, plan.rules)
        self._standing = Standing()

    @property
    def _progress(self) -> float:
        plan, standing = self._plan, self._standing
        return min(1.0, standing.steps / plan.steps if plan.steps else standing.minutes / (plan.minutes or 1))

    def run(self, shown: bool | None) -> TrainingFindings:
        if saved := read_checkpoint(self._folder):
            self._standing = saved[0]
            announce_reuse(self._folder, f"the {saved[0].steps:,} steps learnt")
            self._learner.restore(saved[1])
        with _showing_progress(self._folder, shown) as watcher:
            while self._progress < 1:
                self._learn(watcher.advance)
                self._rate(watcher)
                write_checkpoint(self._folder, self._standing, self._learner.state())
        findings = TrainingFindings._of(self._folder, self._standing)
        findings._save(self._folder)
        return findings

    def _learn(self, advance: Callable[[float, int, dict[str, float]], None]) -> None:
        standing, parts = self._standing, self._plan.checkpoints
        standing.stage += 1
        part = int(self._progress * parts)
        self._learner.begin(self._plan.stage_seed(standing.stage))
        while int(self._progress * parts) == part:
            start = time.process_time()
            steps, scalars = self._learner.learn(self._progress)
            standing.steps += steps
            standing.minutes += (time.process_time() - start) / 60
            advance(self._progress, standing.steps, scalars)

    def _rate(self, watcher: TrainingProgress) -> None:
        """Every checkpoint plays the same deals, so that the curve shows learning and not luck."""
        plan, standing = self._plan, self._standing
        recipe = plan.model_dump(
            mode="json", include={"seed", "steps", "minutes", "checkpoints", "settings"}, context=self._rules
        )
        recipe |= {"steps_made": standing.steps, "versions": read_manifest(self._folder).versions}
        weights, path = self._learner.weights(recipe), self._folder / "checkpoints" / f"{standing.stage:03}.safetensors"
        path.parent.mkdir(exist_ok=True)
        weights.save(path)
        weights.save(self._folder / WEIGHTS)
        size: dict[str, Any] = {"hands": plan.eval_hands, "matches": plan.eval_matches, "workers": self._workers}
        for rival in self._rivals:
            result = simulate(self._rules, [make(path), rival], seed=plan.stage_seed(_RATING), progress=False, **size)
            figures = measured(result.summary.iloc[0])
            row: dict[str, Any] = {"checkpoint": standing.stage, "steps": standing.steps}
            row |= {"minutes": round(standing.minutes, 3), "against": rival.name, **figures}
            standing.curve.append(row)
            scalars = {f"against {rival.name}/{name}": figures[name] for name in HEADINGS if name in figures}
            watcher.advance(self._progress, standing.steps, scalars)
            watcher.say(f"{standing.steps:,} steps: {rating_text(row)}")
        if self._progress < 1:  # the last is drawn with the findings
            TrainingFindings._of(self._folder, self._standing).plot(self._folder / "curve.png")


class Training(TrainOptions, Run):
    returns = TrainingFindings

    def check(self) -> None:
        if self.steps and self.minutes:
            raise RummyError("give the steps or the minutes, and not both")
        if self.eval_hands and self.eval_matches:
            raise RummyError("give eval_hands or eval_matches, and not both")

    def run(self) -> TrainingFindings:
        algorithm, played, options = import_module(f"{__package__}.{self.algo}"), self.played, self.deciding()
        named = {name: options.pop(name) for name in ("opponents", "self_play", "imitate")}
        given = {name: value for name, value in named.items() if value is not None}
        settings = once_each([*typed_settings(self.settings).items(), *given.items()])
        for name in settings.keys() - algorithm.Settings.model_fields.keys():
            if name in options:
                raise RummyError(f"--set: {name} has an option of its own")
            raise RummyError(unknown(f"{self.algo} setting", name, algorithm.Settings.model_fields))
        against = self.against if isinstance(self.against, list | tuple) else [self.against]
        rivals = [ready(rival, played) for rival in against]
        del options["players"]
        options |= {"game": played.name, "rules": played.options}
        options["against"] = tuple(Entrant.of(rival, played) for rival in rivals)
        options["steps"] = self.steps or (None if self.minutes else algorithm.STEPS)
        options["eval_hands"] = self.eval_hands or (None if self.eval_matches else _EVALUATION_HANDS)
        try:
            plan = Plan(**options | {"settings": algorithm.Settings.model_validate(settings, context=played)})
        except ValidationError as error:
            raise RummyError(first_problem(error)) from None
        cores = worker_count(self.workers)
        with (
            closing(algorithm.learner(played, plan.settings, plan.seed, self.workers)) as learner,
            claimed(self.out or Path("runs", f"{played.name}-{self.algo}"), self.kind, plan, played) as folder,
        ):
            return Course(plan, learner, rivals, folder, cores).run(self.progress)


train = Training.function()
