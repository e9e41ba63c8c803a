"""An agent's exploitability: the points a hand that a best response wins from it."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.hosted import HostedAgent
from rummy_agents._registry.make import make
from rummy_env._base.errors import RummyError
from rummy_env._game.setup import Setup
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import Rules
from rummy_experiments._games.knocking.exact.lines import MOST_CARDS, MOST_TURNS
from rummy_experiments._games.knocking.exact.questioning import Evenly, Questioner
from rummy_experiments._games.knocking.exact.values import Walk
from rummy_experiments._simulation.runner import progress_bar
from rummy_experiments._studies.findings import Findings
from rummy_experiments._workers.pool import Job, Workers, bot_processes, worker_count

MOST_LINES = 2e9  # by the estimate in `check_size`, which is 3 million for gin-tiny
MOST_HANDS = 5_000  # of one card more than are dealt


class Points(NamedTuple):
    at_least: float
    at_most: float
    is_exact: bool
    was_sampled: bool


@dataclass(frozen=True)
class Response(Job[Points]):
    """What a best response wins in the hands with one up-card, from the agent in one seat."""

    rules: Rules
    seated: tuple[Agent, ...]  # just one
    seat: int
    upcard: str
    samples: int
    seed: int

    @property
    def agents(self) -> Sequence[Agent]:
        return self.seated

    def __call__(self) -> Points:
        [agent] = self.seated
        if not isinstance(agent, HostedAgent):
            return self._against(agent)
        # A bot that was named by its file is walked where it lives, so that its probabilities can be heard.
        hosted = agent._for_deal(self.rules, (self.seat, self.upcard), bot_processes(self.seated))
        return hosted._in_worker(self.rules, replace(self, seated=())._against)

    def _against(self, agent: Agent) -> Points:
        setup, processes = Setup(self.rules), bot_processes(self.seated)
        with closing(Questioner(setup, agent, self.seat, agents_key(self.seed), processes)) as questioner:
            if not questioner.may_use_its_stream:
                points = Walk(setup, questioner, self.seat, CODES[self.upcard], 1).points()
                if not questioner.may_use_its_stream:
                    return Points(*points, is_exact=True, was_sampled=False)
            walk = Walk(setup, questioner, self.seat, CODES[self.upcard], self.samples)
            return Points(*walk.points(), is_exact=not walk.halves_differ, was_sampled=True)


def check_size(rules: Rules) -> None:
    if rules.game != "gin" or rules.players != 2:
        raise RummyError("exact: a best response can be found only in a small game of Gin for two, such as gin-tiny")
    cards, size = len(rules.pack), rules.hand_size
    turns = range(2 * min(rules.turn_limit, MOST_TURNS))
    lines = cards * math.comb(cards - 1, size) * math.prod(max(cards - 1 - size - turn, 2) for turn in turns)
    if (
        cards > MOST_CARDS
        or math.comb(cards, size + 1) > MOST_HANDS
        or rules.turn_limit > MOST_TURNS
        or lines > MOST_LINES
    ):
        raise RummyError(
            f"exact: a game with {cards} cards, hand_size={size} and turn_limit={rules.turn_limit} is too large to "
            "walk through. Play gin-tiny, or lower ranks, suits or turn_limit"
        )


def best_response(
    rules: Rules, agent: Agent, samples: int, seed: int, workers: int | None, progress: bool | None
) -> Findings:
    check_size(rules)
    agent._check(rules)
    if agent._is_slow:
        raise RummyError(f"exact: {agent.name} would be asked for millions of moves, and is too slow for that")
    seated = (make(Evenly) if agent.spec == "random" else agent._for_run(),)
    jobs = [Response(rules, seated, seat, upcard, samples, seed) for seat in (1, 0) for upcard in rules.pack]
    found = []
    with Workers(worker_count(workers)) as pool, progress_bar(len(jobs), "parts", progress) as advance:
        for points in pool.in_order(jobs):
            found.append(points)
            advance(1)
    parts = pd.DataFrame(found, index=["first" if job.seat else "second" for job in jobs])
    table = parts[["at_least", "at_most"]].groupby(level=0).mean()
    table.loc["either"] = least, most = table.mean()
    if is_exact := bool(parts["is_exact"].all()):
        table = table[["at_most"]].rename(columns={"at_most": "mean_score"})
        notes = [
            f"The exploitability of {agent.name} is {most:z.4f} points a hand: no way of playing wins more from it.",
            "The figure is exact. It covers every deal and every move that the agent might make.",
        ]
        if parts["was_sampled"].any():
            notes.append(
                f"The agent played every hand alike from {samples} seeds, so it is taken not to move at random."
            )
    else:
        notes = [
            f"The exploitability of {agent.name} is between about {least:z.2f} and {most:z.2f} points a hand.",
            "It is not exact, since the agent moves at random and does not state its probabilities. It played every "
            f"hand from {samples} seeds. A best response to all of those wins the higher figure, which on average is "
            "too high. One to half of them wins the lower figure from the other half.",
            "More samples narrow the gap. An agent that returns probabilities from act_batch gets an exact figure.",
        ]
    title = f"The best response to {agent.name} in {rules._title()}"
    facts = {"is_exact": is_exact, "exploitability": most if is_exact else None}
    return Findings(title, {"best_response": table.rename_axis("response_plays").reset_index()}, notes, facts)
