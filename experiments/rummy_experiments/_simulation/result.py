"""A table's result: its summary, its rows, and any of its hands as a record."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from rummy_agents._core.agent import Agent, AgentError
from rummy_agents._core.seating import named_record
from rummy_agents._registry.make import make_built_in
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, first_problem, unknown
from rummy_env._game.outcome import ALL_ENDINGS, ending_names
from rummy_env._game.record import Record
from rummy_env._game.setup import has_kitty
from rummy_env._game.totals import totals_text
from rummy_env._kernel.layout import TRUNCATED, VOID
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.chunks import Chunk, play_game
from rummy_experiments._simulation.folder import FORFEITED_HAND, ResultError, read_manifest
from rummy_experiments._simulation.luck import STYLE, AdjustedScores
from rummy_experiments._simulation.schedule import AgentsLike, Schedule, Table, made_agents
from rummy_experiments._simulation.store import FolderStore, Store
from rummy_experiments._simulation.tally import Tally
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, student, with_interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class AgentsNeeded(ResultError):
    """A hand that has no stored record, and can be played again only by agents that the caller must supply."""


class Result:
    """What `simulate` returns, and `load` opens."""

    def __init__(self, schedule: Schedule, store: Store, agents: tuple[Agent, ...] | None = None) -> None:
        self._schedule, self._store, self._agents = schedule, store, agents
        self._tally = Tally(schedule.players, schedule.match)
        self._adjusted = AdjustedScores(schedule) if schedule.luck else None
        self._chunk_ends: list[int] = []  # the hands up to the end of each chunk

    def _add(self, chunk: Chunk) -> None:
        """Count the next chunk."""
        try:
            self._tally.add(chunk)
            if self._adjusted:
                self._adjusted.add_hands(chunk.hands)
        except (KeyError, ValueError) as error:
            raise ResultError(f"chunk {len(self._chunk_ends)} does not fit the run's manifest ({error})") from None
        self._chunk_ends.append(self._tally.hands)

    @property
    def rules(self) -> Rules:
        return self._schedule.setup.rules

    @property
    def _names(self) -> list[str]:
        return [agent.name for agent in self._schedule.agents]

    def _weights(self, agent: int | str) -> np.ndarray:
        """An agent's weight at each place, so that copies are averaged."""
        if isinstance(agent, str):
            if agent not in self._names:
                raise RummyError(unknown("agent", agent, self._names))
            if self._names.count(agent) > 1:
                raise RummyError(f"several agents are named {agent!r}: give its place in the list, from 0")
            agent = self._names.index(agent)
        places = np.equal(self._schedule.agent_at, whole_number("agent", agent, 0, len(self._names) - 1))
        return places / places.sum()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each agent, in the order given."""
        return pd.DataFrame([self._summary_row(agent) for agent in range(len(self._names))])

    def _summary_row(self, agent: int) -> dict[str, Any]:
        tally, weights, match = self._tally, self._weights(agent), self._schedule.match
        score = tally.mean("score", weights)
        ended = tally.endings[:, 1:] @ weights / tally.hands
        row = {
            "agent": self._names[agent],
            **with_interval("mean_score", score),
            **(with_interval("adjusted_score", self._adjusted_mean(weights)) if self._adjusted else {}),
            **with_interval("hand_win_rate", tally.rate("win", weights)),
            **with_interval("match_win_rate", tally.rate("match_win", weights) if match else NOT_MEASURED),
            **with_interval("mean_kitty", tally.mean("kitty", weights) if has_kitty(self.rules) else NOT_MEASURED),
            "mean_money": score.mean * self.rules.stake,
        }
        row |= {f"{name.replace('-', '_')}_rate": ended[ALL_ENDINGS.index(name)] for name in self.rules.spec.endings}
        void, truncated = tally.endings[[VOID, TRUNCATED]].sum(axis=1).tolist()
        matches = tally.samples * tally.players * match
        return row | {"hands": tally.hands, "matches": matches, "void": void, "truncated": truncated}

    @property
    def endings(self) -> pd.Series:
        """The number of hands that ended in each way."""
        names = ending_names(self.rules)
        return pd.Series(self._tally.endings[: len(names)].sum(axis=1), pd.Index(names, name="ending"), name="hands")

    def difference(self, first: int | str = 0, second: int | str = 1, *, adjusted: bool = False) -> Estimate:
        """The paired difference in points a hand between two agents, each given by its place or its name.

        Args:
            adjusted: whether to take out the luck, in a run with `luck=True`.
        """
        weights = self._weights(first) - self._weights(second)
        return self._adjusted_mean(weights) if adjusted else self._tally.mean("score", weights)

    def _adjusted_mean(self, weights: np.ndarray) -> Estimate:
        if not self._adjusted:
            raise RummyError("this run did not measure luck: play it with luck=True")
        return student(*self._adjusted.ratio(weights), self._tally.samples)

    def _frame(self, part: str) -> pd.DataFrame:
        pieces = [getattr(self._store[number], part) for number in range(len(self._chunk_ends))]
        names = [name for name in pieces[0] if not name.startswith(STYLE)]
        return pd.DataFrame({name: np.concatenate([piece[name] for piece in pieces]) for name in names}, copy=False)

    @cached_property
    def hands(self) -> pd.DataFrame:
        """A row for each hand, loaded when first asked for."""
        frame = self._frame("hands")
        frame["ending"] = pd.Categorical.from_codes(frame["ending"], ending_names(self.rules))
        return frame

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match; none in a run of single hands."""
        if self._schedule.match:
            return self._frame("matches")
        shares = [f"{name}_{place}" for name in ("total", "win", "seat") for place in range(self.rules.players)]
        return pd.DataFrame(columns=["match", "rotation", "hands", *shares])

    def record(self, hand: int, agents: AgentsLike | None = None) -> Record:
        """The record of a row of `hands`. One that was not stored is played again, and checked against its row.

        Args:
            agents: the run's agents. A loaded result needs them for that, unless they are all shipped ones.
        """
        hand = whole_number("hand", hand, 0, self._tally.hands - 1)
        number = int(np.searchsorted(self._chunk_ends, hand, side="right"))
        chunk, place = self._store[number], hand - (self._chunk_ends[number - 1] if number else 0)
        row = {name: column[place].item() for name, column in chunk.hands.items()}
        if place < len(lines := chunk.records.split("\n")[:-1]):
            record = Record.parse(lines[place])
            if self._schedule.match:  # its totals must follow from the earlier hands; blank lines keep the numbering
                first = max(place - row["deal"], 0)
                Record.parse("\n" * first + "\n".join(lines[first : place + 1])).replay()
        else:
            match = self._schedule.match
            table = Table(self._schedule, self._players(agents))
            sample, at = (row["match"], row["deal"]) if match else (row["deal"], 0)
            game = play_game(table, sample, row["rotation"])
            record = Record(named_record(game, table.seated(sample, row["rotation"])).hands[at : at + 1])
            views = [hand.last_view._record for hand in game._hands[at : at + 1] if hand.last_view]
            if [(view["turns"], view["decisions"]) for view in views] != [(row["turns"], row["decisions"])]:
                raise ResultError(f"hand {hand} does not go as it did in the run: an agent has changed")
        scores = {row[f"seat_{place}"]: row[f"score_{place}"] for place in range(self.rules.players)}
        found = record.hands[0] if record.hands else None
        if not found or dict(enumerate(found.scores or ())) != scores or found.ending != ALL_ENDINGS[row["ending"]]:
            raise ResultError(f"hand {hand} does not score as it did in the run: an agent or its record has changed")
        return record

    def _players(self, agents: AgentsLike | None) -> tuple[Agent, ...]:
        if agents is not None:
            made = made_agents(agents)
            if len(made) != len(self._names):
                raise RummyError(f"the run had {len(self._names)} agents, not {len(made)}")
        elif self._agents is not None:
            return self._agents
        else:
            try:
                made = [make_built_in(entrant.spec or "a Python object") for entrant in self._schedule.agents]
            except AgentError as error:
                advice = "supply the run's agents, as `rummy replay --agent` does, whose --save keeps the record"
                raise AgentsNeeded(f"that hand has no stored record, and {error}: {advice}") from None
        made = [agent._at_version(entrant.version) for agent, entrant in zip(made, self._schedule.agents, strict=True)]
        for agent in made:
            agent._check(self.rules)
        return tuple(agent._labelled(name) for agent, name in zip(made, self._names, strict=True))

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw the summary, and save it if a path is given."""
        from rummy_experiments._display.plots import saved, summary_figure

        zero_sum = not self.rules.contracts
        return saved(summary_figure(self._title, self.summary, self.endings, self.rules.players, zero_sum), path)

    @property
    def _title(self) -> str:
        tally = self._tally
        matches = f"{tally.samples * tally.players:,} matches, " if tally.match else ""
        score = f", from {totals_text(self._schedule.totals)}" if self._schedule.totals else ""
        return f"{self.rules._title()}, {tally.players} players{score}: {matches}{tally.hands:,} hands"

    def __repr__(self) -> str:
        return f"<Result of {self._title}>"


def stored_schedule(folder: Path) -> Schedule:
    try:
        return Schedule.model_validate(read_manifest(folder).run)
    except ValidationError as error:
        raise ResultError(f"the manifest in {folder} is damaged: {first_problem(error)}") from None


def stored_result(schedule: Schedule, folder: Path, whole: bool = True) -> Result:
    """The result whose chunks are in a folder: all of them or, unless `whole`, as far as they go."""
    result = Result(schedule, store := FolderStore(folder))
    for number in range(schedule.chunks):
        if number not in store:
            if number and not whole:
                break
            if (record := folder / FORFEITED_HAND).exists():
                raise ResultError(f"the table in {folder} was forfeited, in the hand that {record} holds")
            raise ResultError(f"the run in {folder} is unfinished: give its command again to finish it")
        result._add(store[number])
    return result
