"""`train`: one loop of stages, checkpoints and evaluations, for every algorithm.

An algorithm is a module of this package with three names: `Settings`, a `learning.Settings`; `STEPS`, the length of a
run by default; and `learner(rules, settings, seed, workers)`, which returns a `learning.Learner`.
"""

import os
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.checks import checked_seed
from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_env._rules.options import GameLike, rules
from rummy_experiments._simulation.planning.schedule import Entrant
from rummy_experiments._simulation.storing.folder import claimed
from rummy_experiments._training.findings import TrainingFindings
from rummy_experiments._training.stages import Course, Plan
from rummy_experiments._workers.pool import worker_count

ALGORITHMS = ("ppo", "td")
_EVALUATION_HANDS = 2_000


def train(
    game: GameLike,
    algo: str = "ppo",
    *,
    out: str | os.PathLike[str] | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    players: int | None = None,
    seed: int | None = 0,
    checkpoints: int = 10,
    against: AgentLike | Sequence[AgentLike] = "greedy",
    eval_hands: int | None = None,
    eval_matches: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> TrainingFindings:
    """Train an agent, and rate it at every checkpoint. The result has the `agent`, its `weights` and the `curve`.

    Args:
        out: the run's folder, by default `runs/GAME-ALGO`. A run that was interrupted there goes on from its last
            checkpoint.
        steps, minutes: how long to learn, in the algorithm's steps or in CPU minutes. Give at most one.
        against: the agent, or list of agents, to be rated against.
        eval_hands, eval_matches: the size of each rating; by default, 2,000 hands.
        settings: the algorithm's own, such as `opponents` and `learning_rate`.
    """
    if algo not in ALGORITHMS:
        raise RummyError(unknown("algorithm", algo, ALGORITHMS))
    algorithm, played = import_module(f"{__package__}.{algo}"), rules(game, players=players)
    for name in settings.keys() - algorithm.Settings.model_fields.keys():
        raise RummyError(unknown(f"{algo} setting", name, algorithm.Settings.model_fields))
    out = Path("runs", f"{played.name}-{algo}") if out is None else out
    rivals = [make(rival) for rival in (against if isinstance(against, list | tuple) else [against])]
    for rival in rivals:
        rival._check(played)
    try:
        chosen = algorithm.Settings.model_validate(settings, context=played)
        plan = Plan(
            game=played.name,
            rules=played.options,
            algo=algo,
            seed=checked_seed(seed),
            steps=algorithm.STEPS if steps is None and minutes is None else steps,
            minutes=minutes,
            checkpoints=checkpoints,
            against=tuple(Entrant.of(rival, played) for rival in rivals),
            eval_hands=_EVALUATION_HANDS if eval_hands is None and eval_matches is None else eval_hands,
            eval_matches=eval_matches,
            settings=chosen,
        )
    except ValidationError as error:
        raise RummyError(first_problem(error)) from None
    cores = worker_count(workers)
    with (
        closing(algorithm.learner(played, chosen, plan.seed, workers)) as learner,
        claimed(out, "train", plan, played) as folder,
    ):
        return Course(plan, learner, rivals, folder, cores).run(progress)
