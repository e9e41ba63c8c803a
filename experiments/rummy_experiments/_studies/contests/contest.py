"""What the events share: named entrants, a time limit, seeds for their parts, and the list of forfeits."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

import pandas as pd
from pydantic import Field, StrictBool

from rummy_agents._core.agent import Agent
from rummy_agents._core.process import MAX_TIME_LIMIT
from rummy_agents._core.referee import timed
from rummy_experiments._simulation.planning.schedule import OnIllegal, Table, check_size, plan
from rummy_experiments._studies.findings import Findings
from rummy_experiments._studies.study import Agents, Count, Real, Spelling, Study, StudyError, blaming

MAX_ENTRANTS = 256

Measure: TypeAlias = Literal["points", "wins"]


class Event(Study):
    """A study with named entrants, who are held to a time limit and may forfeit."""

    agents: Annotated[Agents, Field(max_length=MAX_ENTRANTS)]
    time_limit: Annotated[Real, Field(gt=0, le=MAX_TIME_LIMIT)] | None = None
    on_illegal: Annotated[OnIllegal, Spelling] | None = None

    @property
    def roster(self) -> tuple[Agent, ...]:
        """Everyone who plays."""
        return self.agents

    @property
    def on_illegal_at_a_table(self) -> OnIllegal | None:
        """For events in which a forfeit costs the whole table, and so is not scored hand by hand."""
        return None if self.on_illegal == "forfeit" else self.on_illegal

    @cached_property
    def entrants(self) -> list[Agent]:
        """The agents under the event's time limit, each with a name of its own."""
        named: dict[str, Agent] = {}
        for agent in self.roster:
            name, copies = agent.name, 1
            while name in named:
                name = f"{agent.name} ({(copies := copies + 1)})"
            named[name] = timed(agent, self.time_limit, self.on_illegal)._labelled(name)
        return list(named.values())

    @property
    def names(self) -> list[str]:
        return [agent.name for agent in self.entrants]

    def check(self) -> None:
        if len(self.roster) < 2:
            raise StudyError(f"agents: an event needs at least two, not {len(self.roster)}")

    def seed_for(self, *part: int) -> int:
        """The seed of one part of the event. The first part has the event's own, and so the deals of `simulate`."""
        digest = hashlib.blake2b(repr((self.seed, *part)).encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 1 if any(part) else self.seed


class Contest(Event):
    """An event that asks who is better, over hands or over matches."""

    hands: Count | None = None
    matches: Count | None = None
    measure: Annotated[Measure, Spelling] | None = None
    luck: StrictBool = False

    @property
    def game_unit(self) -> str:
        return "matches" if self.matches else "hands"

    @property
    def by_points(self) -> bool:
        return self.measure == "points" if self.measure else not self.matches

    @property
    def measured(self) -> str:
        return f"{'luck-adjusted ' * self.luck}points a hand" if self.by_points else f"{self.game_unit} won"

    def table_of(self, agents: Sequence[Agent], seed: int, on_illegal: OnIllegal | None) -> Table:
        size: dict[str, Any] = {"hands": self.hands, "matches": self.matches}
        return plan(self.played, agents, seed=seed, luck=self.luck, on_illegal=on_illegal, **size)

    def check(self) -> None:
        super().check()
        with blaming("hands"):
            check_size(self.hands, self.matches)
        self.check_agents("agents", *self.agents)


def forfeits_frame(rows: Sequence[dict[str, Any]], *keys: str) -> pd.DataFrame:
    """`keys` say where each came about."""
    return pd.DataFrame(rows, columns=["agent", *keys, "reason", "record"])


class EventFindings(Findings):
    def _shown_forfeits(self) -> dict[str, pd.DataFrame]:
        return {"Forfeits": self.forfeits.drop(columns="record")} if len(self.forfeits) else {}
