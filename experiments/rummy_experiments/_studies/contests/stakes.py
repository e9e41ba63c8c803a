"""Playing for money over many rounds, with players who come and go.

A round is one deal, played once from each seat. The rounds between two changes of company are one table.
"""

import math
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pydantic import PositiveInt, TypeAdapter, field_validator

from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.setup import has_kitty
from rummy_env._rules.options import rules
from rummy_experiments._options.models import StakesOptions
from rummy_experiments._simulation.planning.rule_flags import key_values, once_each
from rummy_experiments._simulation.planning.schedule import plan
from rummy_experiments._simulation.playing.forfeits import Forfeit, RefereedPlayer, RefereedStore
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._stats.intervals import never_exact, student, with_interval
from rummy_experiments._studies.contests.contest import Contest, ContestFindings
from rummy_experiments._studies.findings import Figures

MAX_BALANCES = 20_000_000  # rounds times agents


class StakesFindings(ContestFindings):
    """Has the tables `standings`, `money`, `forfeits` and `withdrawn`."""

    def _shown(self) -> dict[str, pd.DataFrame]:
        return {"Standings": self.standings} | self._shown_faults()

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import money_figure

        return {"money": money_figure(self)}


@dataclass
class _Accounts:
    """What each agent won in each round, from round 1, and NaN where it was away; and why some were sent away."""

    winnings: np.ndarray
    balances: np.ndarray
    gone: dict[int, str] = field(default_factory=dict)
    forfeits: list[dict[str, Any]] = field(default_factory=list)


class Stakes(StakesOptions, Contest):
    returns = StakesFindings

    @field_validator("joins", "leaves")
    @classmethod
    def _rounds_by_name(cls, given: Any) -> dict[str, int]:
        rounds = once_each(key_values(given, "NAME=ROUND", last=True))
        return TypeAdapter(dict[str, PositiveInt]).validate_python(rounds)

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

    def check(self) -> None:
        super().check()
        if self.rounds * len(self.names) > MAX_BALANCES:
            raise RummyError(f"rounds: {len(self.names)} agents can play at most {MAX_BALANCES // len(self.names):,}")
        if self.kitty and not has_kitty(self.played):
            raise RummyError(f"kitty: {self.played.name} has none")
        for key, rounds in (("joins", self.joins), ("leaves", self.leaves)):
            for name, round in rounds.items():
                if name not in self.entries.entered:
                    raise RummyError(f"{key}: {unknown('agent', name, self.names)}")
                if round > self.rounds:
                    raise RummyError(f"{key}: {name} has round {round:,}, and there are only {self.rounds:,}")
                if round < self.joins.get(name, 1):
                    raise RummyError(f"{key}: {name} leaves after round {round:,}, before it has joined")
        for round in self._changes[:-1]:
            self._check_company(round)

    def _check_company(self, round: int) -> None:
        company, (fewest, most) = self._company(round), self.played.spec.players
        most = self.played.players if "players" in self.played.chosen else most
        if not fewest <= len(company) <= most:
            key = "agents" if round == 1 else "joins" if len(company) > most else "leaves"
            raise RummyError(f"{key}: round {round:,} has {len(company)} at the table, which seats {fewest} to {most}")
        for seats in range(fewest if self.bankroll else len(company), len(company) + 1):
            with blaming("rules"):
                played = rules(self.played, players=seats)
            self.check_agents("agents", *(self.entrants[agent] for agent in company), rules=played)

    def hold(self, runner: Runner) -> StakesFindings:
        agents = len(self.names)
        accounts = _Accounts(np.full((self.rounds, agents), np.nan), np.full(agents, self.bankroll or 0.0))
        round, changes = 1, self._changes
        while round <= self.rounds:
            until = next(change for change in changes if change > round)
            company = [agent for agent in self._company(round) if agent not in accounts.gone]
            enough = len(company) >= self.played.spec.players[0]
            round = self._sit(runner, accounts, company, range(round, until)) if enough else until
        return self._findings(accounts)

    def _sit(self, runner: Runner, accounts: _Accounts, company: list[int], rounds: range) -> int:
        """Play some rounds, or as many as pass until someone must go, and return the number of the next."""
        seed = self.seed_for(rounds.start - 1)
        company = sorted(company, key=lambda agent: self.seed_for(rounds.start, agent + 1))  # seats by lot
        seated, stage = [self.entrants[agent] for agent in company], f"rounds/{rounds.start:07}-{len(company)}"
        played = rules(self.played, players=len(company))
        table = plan(played, seated, hands=1, seed=seed, on_illegal=self.on_illegal_at_a_table)
        table = table.changed(samples=len(rounds))
        [(folder, store)] = self.stores(runner, [table], stage).items()
        done, gone = 0, len(accounts.gone)
        with closing(runner.chunks([table], [RefereedStore(store)], RefereedPlayer)) as chunks:
            for _, chunk in chunks:
                if isinstance(chunk, Forfeit):
                    accounts.gone[self.names.index(chunk.offence.agent)] = "forfeit"
                    accounts.forfeits.append({"round": rounds[done], "table": folder, **chunk.offence.model_dump()})
                else:
                    done += self._enter(accounts, company, rounds[done], self._winnings(chunk, len(company)))
                if len(accounts.gone) > gone:
                    break
        runner.cut_short(table, store, done)
        return rounds.start + done

    def _winnings(self, chunk: PlayedHands, seats: int) -> np.ndarray:
        """By round and place. Players settle their differences, which matters only where scores do not sum to zero."""
        hands = np.column_stack([chunk.hands[f"{'kitty' if self.kitty else 'score'}_{at}"] for at in range(seats)])
        rounds = hands.reshape(-1, seats, seats).sum(axis=1)
        return (rounds - rounds.mean(axis=1, keepdims=True)) * self.played.stake

    def _enter(self, accounts: _Accounts, company: list[int], first: int, winnings: np.ndarray) -> int:
        """Enter rounds up to the first that leaves someone with nothing, and return how many that is."""
        balances = accounts.balances[company] + winnings.cumsum(axis=0)
        broke = balances <= (1e-9 * self.bankroll if self.bankroll else -math.inf)
        count = int(broke.any(axis=1).argmax()) + 1 if broke.any() else len(winnings)
        accounts.winnings[first - 1 : first - 1 + count, company] = winnings[:count]
        accounts.balances[company] = balances[count - 1]
        accounts.gone |= {agent: "broke" for agent, out in zip(company, broke[count - 1], strict=True) if out}
        return count

    def _findings(self, accounts: _Accounts) -> StakesFindings:
        winnings = pd.DataFrame(accounts.winnings, pd.RangeIndex(1, self.rounds + 1, name="round"), self.names)
        rows, swing = [], self.played.stake * (1 if self.kitty else self.played.spec.usual_score)
        for agent, name in enumerate(self.names):
            won = winnings[name].dropna()
            a_round = never_exact(student(won.mean(), won.sem(), len(won)), len(won), swing)
            left = "left" if self._spans[agent].stop <= self.rounds else "stayed"
            rows.append(
                {"agent": name, "winnings": won.sum()}
                | with_interval("a_round", a_round)
                | {"rounds": len(won), "first_round": won.index.min(), "last_round": won.index.max()}
                | {"status": accounts.gone.get(agent, left)}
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
        tables = {"standings": standings, "money": money} | self.fault_tables(accounts.forfeits, "round", "table")
        title = f"{self.played._title()} for {pot}: {self.rounds:,} rounds"
        return StakesFindings(title, tables, notes, {"bankroll": self.bankroll})


stakes = Stakes.function()
