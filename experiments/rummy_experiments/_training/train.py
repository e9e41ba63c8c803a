"""`train`: one loop of stages, checkpoints and evaluations, for every algorithm.

An algorithm is a module of this package with three names: `Settings`, a `learning.Settings`; `STEPS`, the length of a
run by default; and `learner(rules, settings, seed, workers)`, which returns a `learning.Learner`.
"""

from contextlib import closing
from importlib import import_module
from pathlib import Path

from pydantic import ValidationError

from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_experiments._options.models import TrainOptions
from rummy_experiments._simulation.planning.rule_flags import once_each, typed_settings
from rummy_experiments._simulation.planning.schedule import Entrant
from rummy_experiments._simulation.run import Run
from rummy_experiments._simulation.storing.claim import claimed
from rummy_experiments._training.findings import TrainingFindings
from rummy_experiments._training.learning import ready
from rummy_experiments._training.stages import Course, Plan
from rummy_experiments._workers.pool import worker_count

_EVALUATION_HANDS = 2_000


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
