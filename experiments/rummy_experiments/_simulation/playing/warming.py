"""Filling the compile cache ahead of time, on every core, and clearing out what is stale in it."""

import logging
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import rummy_agents
import rummy_env
from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._registry.built_in import BUILT_IN
from rummy_env._base.errors import RummyError
from rummy_env._kernel.compiler.cache import cache_root, folder_of
from rummy_env._kernel.compiler.progress import log
from rummy_env._rules.presets import FAMILIES, PRESETS
from rummy_experiments._simulation.runner import progress_bar
from rummy_experiments._simulation.simulate import simulate
from rummy_experiments._workers.pool import Job, Workers, worker_count

_ENTRY = re.compile(r"(rummy_(?:env|agents|experiments)[\w.]*)-[0-9a-f]{16}")


def _simulation(game: str) -> None:
    simulate(game, ["greedy", "greedy"], hands=1, luck=True, workers=1, progress=False)


def _python_api(game: str) -> None:
    played = rummy_env.Game(game, seed=0, match=True)
    rummy_env.observe(played.view().sample(0).view(), features=True)
    while not played.outcomes:
        view = played.view()
        played.play(rummy_agents.make("greedy").bind(view.rules, view.seat, 0).act(view))
    played.record().replay()


def _environments(game: str) -> None:
    batch = rummy_env.BatchEnv(game, 1, seed=0, features=True)
    batch.reset()
    batch.step(batch.random_actions())
    with closing(rummy_agents.gym_env(game)) as env:
        env.reset(seed=0)


def _agent(name: str, game: str) -> None:
    try:
        agent = rummy_agents.make(name)
        agent._check(rules := rummy_env.rules(game))
    except AgentError:  # it does not play this game, or is not a compiled agent
        return
    agent._compiled(rules)


@dataclass
class _Warming(Job[None]):
    """Compiles some code by using it."""

    use: Callable[[str], None]
    game: str

    @property
    def agents(self) -> Sequence[Agent]:
        return ()

    def __call__(self) -> None:
        level = log.level
        log.setLevel(logging.ERROR)  # the progress bar stands in for each process's notice
        try:
            self.use(self.game)
        finally:
            log.setLevel(level)


def warm(games: Sequence[str], workers: int | None = None) -> list[str]:
    """Compile for some games, by default all. Returns the presets that are then ready: all of those games' families."""
    families = {rummy_env.rules(game).family for game in games or PRESETS}
    ready = [game for game in PRESETS if rummy_env.rules(game).family in families]
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RummyError(f"cannot make the cache {cache_root()}: {error.strerror}. Set RUMMY_CACHE_DIR") from None
    agents = (partial(_agent, name) for name in BUILT_IN)
    uses: list[Callable[[str], None]] = [_simulation, *agents, _environments, _python_api]
    jobs = [_Warming(use, game) for use in uses for game in ready]
    with Workers(worker_count(workers)) as pool, progress_bar(len(jobs), "parts compiled", None) as advance:
        for _ in pool.in_order(jobs):
            advance(1)
    return ready


def prune() -> int:
    """Remove the cache's entries that this installation would never read, and return their number."""
    stale = [
        folder
        for folder in cache_root().glob("*/")
        if (entry := _ENTRY.fullmatch(folder.name))
        and folder not in (folder_of(entry[1], family) for family in ("", *FAMILIES))
    ]
    for folder in stale:
        shutil.rmtree(folder)
    return len(stale)
