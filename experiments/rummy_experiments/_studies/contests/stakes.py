"""Playing for money over many rounds, with players who come and go.

A round is one deal, played once from each seat. The rounds between two changes of company are one table.
"""

import math
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from rummy_env._base.errors import unknown
from rummy_env._game.setup import has_kitty
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env._rules.presets import PLAYERS
from rummy_experiments._simulation.planning.schedule import AgentsLike, OnIllegal, plan
from rummy_experiments._simulation.playing.chunks import Chunk
from rummy_experiments._simulation.playing.forfeits import Forfeit, RefereedPlayer, RefereedStore
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import never_exact, student, with_interval
from rummy_experiments._studies.contests.contest import Event, EventFindings, forfeits_frame
from rummy_experiments._studies.study import Real, StudyError, Whole, blaming

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_BALANCES = 20_000_000  # rounds times agents

RoundsByName = dict[str, Annotated[Whole, Field(ge=1)]]


class StakesFindings(EventFindings):
    """Has the tables `standings`, `money` and `forfeits`."""

    def _shown(self) -> dict[str, pd.DataFrame]:
        return {"Standings": self.standings} | self._shown_forfeits()

    def figures(self) -> dict[str, "Figure"]:
        from rummy_experiments._studies.contests.figures import money_figure

        return {"money": money_figure(self)}


@dataclass
class _Book:
    """What each agent won in each round, from round 1, and NaN where it was away; and why some were sent away."""

    winnings: np.ndarray
    balances: np.ndarray
    gone: dict[int, str] = field(default_factory=dict)
    forfeits: list[dict[str, Any]] = field(default_factory=list)


class Stakes(Event):
    kind = "stakes"

    rounds: Annotated[Whole, Field(ge=1)]
    kitty: bool = False
    joins: RoundsByName = {}  # noqa: RUF012
    leaves: RoundsByName = {}  # noqa: RUF012
    bankroll: Annotated[Real, Field(gt=0)] | None = None

    @property
    def _spans(self) -> list[range]:
        """The rounds for which each agent means to stay."""
        return [range(self.joins.get(name, 1), self.leaves.get(name, self.rounds) + 1) for name in self.names]

    @property
    def _changes(self) -> list[int]:
        """The rounds with which the company may change, and the one after the last."""
        return sorted({1, self.rounds + 1} | {end for span in self._spans for end in (span.start, span.stop)})

    def _company(self, round: int) -> list[int]:
        """The agents who mean to play in a round."""
        return [agent for agent, span in enumerate(self._spans) if round in span]

    def _rules_for(self, seats: int) -> Rules:
        return rules(self.played, players=seats)

    def check(self) -> None:
        super().check()
        if self.rounds * len(self.agents) > MAX_BALANCES:
            raise StudyError(f"rounds: {len(self.agents)} agents can play at most {MAX_BALANCES // len(self.agents):,}")
        if self.kitty and not has_kitty(self.played):
            raise StudyError(f"kitty: {self.played.name} has none")
        for key, rounds in (("joins", self.joins), ("leaves", self.leaves)):
            for name, round in rounds.items():
                if name not in self.names:
                    raise StudyError(f"{key}: {unknown('agent', name, self.names)}")
                if round > self.rounds:
                    raise StudyError(f"{key}: {name} has round {round:,}, and there are only {self.rounds:,}")
                if round < self.joins.get(name, 1):
                    raise StudyError(f"{key}: {name} leaves after round {round:,}, before it has joined")
        for round in self._changes[:-1]:
            self._check_company(round)

    def _check_company(self, round: int) -> None:
        company, (fewest, most) = self._company(round), PLAYERS[self.played.game]
        most = self.played.players if "players" in self.played.chosen else most
        if not fewest <= len(company) <= most:
            key = "agents" if round == 1 else "joins" if len(company) > most else "leaves"
            raise StudyError(f"{key}: round {round:,} has {len(company)} at the table, which seats {fewest} to {most}")
        for seats in range(fewest if self.bankroll else len(company), len(company) + 1):
            with blaming("rules"):
                played = self._rules_for(seats)
            self.check_agents("agents", *(self.entrants[agent] for agent in company), rules=played)

    def play(self, runner: Runner) -> StakesFindings:
        agents = len(self.agents)
        book = _Book(np.full((self.rounds, agents), np.nan), np.full(agents, self.bankroll or 0.0))
        round, changes = 1, self._changes
        while round <= self.rounds:
            until = next(change for change in changes if change > round)
            company = [agent for agent in self._company(round) if agent not in book.gone]
            enough = len(company) >= PLAYERS[self.played.game][0]
            round = self._sit(runner, book, company, range(round, until)) if enough else until
        return self._findings(book)

    def _sit(self, runner: Runner, book: _Book, company: list[int], rounds: range) -> int:
        """Play some rounds, or as many as pass until someone must go, and return the number of the next."""
        seed = self.seed_for(rounds.start - 1)
        company = sorted(company, key=lambda agent: self.seed_for(rounds.start, agent + 1))  # seats by lot
        seated, stage = [self.entrants[agent] for agent in company], f"rounds/{rounds.start:07}-{len(company)}"
        table = plan(self._rules_for(len(company)), seated, hands=1, seed=seed, on_illegal=self.on_illegal_at_a_table)
        table = table.changed(samples=len(rounds))
        [store] = runner.stores([table], stage)
        done, gone = 0, len(book.gone)
        with closing(runner.chunks([table], [RefereedStore(store)], RefereedPlayer)) as chunks:
            for _, chunk in chunks:
                if isinstance(chunk, Forfeit):
                    book.gone[self.names.index(chunk.offence.agent)] = "forfeit"
                    book.forfeits.append(
                        {"round": rounds[done], "table": f"{stage}/0000", **chunk.offence.model_dump()}
                    )
                else:
                    done += self._enter(book, company, rounds[done], self._winnings(chunk, len(company)))
                if len(book.gone) > gone:
                    break
        runner.cut_short(table, store, done)
        return rounds.start + done

    def _winnings(self, chunk: Chunk, seats: int) -> np.ndarray:
        """By round and place. Players settle their differences, which matters only where scores do not sum to zero."""
        hands = np.column_stack([chunk.hands[f"{'kitty' if self.kitty else 'score'}_{at}"] for at in range(seats)])
        rounds = hands.reshape(-1, seats, seats).sum(axis=1)
        return (rounds - rounds.mean(axis=1, keepdims=True)) * self.played.stake

    def _enter(self, book: _Book, company: list[int], first: int, winnings: np.ndarray) -> int:
        """Enter rounds up to the first that leaves someone with nothing, and return how many that is."""
        balances = book.balances[company] + winnings.cumsum(axis=0)
        broke = balances <= (1e-9 * self.bankroll if self.bankroll else -math.inf)
        count = int(broke.any(axis=1).argmax()) + 1 if broke.any() else len(winnings)
        book.winnings[first - 1 : first - 1 + count, company] = winnings[:count]
        book.balances[company] = balances[count - 1]
        book.gone |= {agent: "broke" for agent, out in zip(company, broke[count - 1], strict=True) if out}
        return count

    def _findings(self, book: _Book) -> StakesFindings:
        winnings = pd.DataFrame(book.winnings, pd.RangeIndex(1, self.rounds + 1, name="round"), self.names)
        rows, swing = [], self.played.stake * (1 if self.kitty else self.played.spec.usual_score)
        for agent, name in enumerate(self.names):
            won = winnings[name].dropna()
            a_round = never_exact(student(won.mean(), won.sem(), len(won)), len(won), swing)
            left = "left" if self._spans[agent].stop <= self.rounds else "stayed"
            rows.append(
                {"agent": name, "winnings": won.sum()}
                | with_interval("a_round", a_round)
                | {"rounds": len(won), "first_round": won.index.min(), "last_round": won.index.max()}
                | {"status": book.gone.get(agent, left)}
            )
        standings = pd.DataFrame(rows).sort_values("winnings", ascending=False, kind="stable", ignore_index=True)
        money = winnings.cumsum() + (self.bankroll or 0.0)
        pot = f"a kitty of {self.played.stake:g} each a hand" if self.kitty else f"{self.played.stake:g} a point"
        best = standings.iloc[0]
        rounds = f"{best['rounds']:,} round{'' if best['rounds'] == 1 else 's'}"
        won_most = f"{best['agent']} won the most: {best['winnings']:+,.2f} in {rounds}."
        notes = [
            won_most if best["winnings"] > 0 else "Nobody won anything.",
            "A round is one deal, played once from each seat. Intervals are 95%, over rounds.",
        ]
        if idle := int(winnings.isna().all(axis=1).sum()):
            notes.insert(1, f"In {idle:,} rounds too few players were left for a game.")
        tables = {"standings": standings, "money": money, "forfeits": forfeits_frame(book.forfeits, "round", "table")}
        title = f"{self.played._title()} for {pot}: {self.rounds:,} rounds"
        return StakesFindings(title, tables, notes, {"bankroll": self.bankroll})


def stakes(
    game: GameLike,
    agents: AgentsLike,
    *,
    rounds: int,
    kitty: bool = False,
    joins: Mapping[str, int] | None = None,
    leaves: Mapping[str, int] | None = None,
    bankroll: float | None = None,
    time_limit: float | None = None,
    on_illegal: OnIllegal | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> StakesFindings:
    """Play for money at one table, which has a seat for each agent present. The rules' `stake` is the price of a point.

    Args:
        rounds: each is one deal, played once from each seat.
        kitty: play for the kitty, into which each puts one stake a hand, and not for points.
        joins, leaves: by name, an agent's first round and its last, from 1.
        bankroll: what each starts with. One who has lost it all leaves.
        time_limit: the seconds that a user's agent has for a move; by default, 10 for a program or a bot's file.
        on_illegal: as for `simulate`, but `forfeit` is the default, and sends the agent away.
        players: the most that the table seats; by default, as many as the game allows.

    The other arguments are those of `simulate`.
    """
    terms = {"kitty": kitty, "joins": joins, "leaves": leaves, "bankroll": bankroll, "time_limit": time_limit}
    study = Stakes.of(
        game=game, agents=agents, rounds=rounds, players=players, seed=seed, on_illegal=on_illegal, **terms
    )
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
