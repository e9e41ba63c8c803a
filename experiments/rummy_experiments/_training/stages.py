"""A run, stage by stage: learn, write the weights, rate them, and write the checkpoint."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make
from rummy_env._rules.options import rules
from rummy_experiments._display.tables import HEADINGS
from rummy_experiments._simulation.planning.schedule import Entrant
from rummy_experiments._simulation.simulate import simulate
from rummy_experiments._simulation.storing.claim import announce_reuse
from rummy_experiments._simulation.storing.folder import read_manifest
from rummy_experiments._training.checkpoint import Standing, read_checkpoint, write_checkpoint
from rummy_experiments._training.findings import WEIGHTS, TrainingFindings, measured, rating_text
from rummy_experiments._training.learning import Learner, Settings
from rummy_experiments._training.progress import TrainingProgress, showing_progress

_RATING = 0  # the stage number whose seed deals the evaluation hands; learning stages count from 1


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
    """A learner's way through a plan, in a folder that has been claimed."""

    def __init__(self, plan: Plan, learner: Learner, rivals: Sequence[Agent], folder: Path, workers: int) -> None:
        self._plan, self._learner, self._rivals, self._folder, self._workers = plan, learner, rivals, folder, workers
        self._rules = rules(plan.game, **plan.rules)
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
        with showing_progress(self._folder, shown) as watcher:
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
