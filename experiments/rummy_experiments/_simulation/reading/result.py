"""A table's result: its summary, its rows, and any of its hands as a record."""

import os
from bisect import bisect_right
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy_agents._core.usage import Usage
from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.outcome import ending_names
from rummy_env._game.record import Record
from rummy_env._game.setup import has_kitty
from rummy_env._game.totals import totals_text
from rummy_env._kernel.layout import TRUNCATED, VOID
from rummy_env._rules.options import Rules
from rummy_experiments._luck.meter import is_zero_sum
from rummy_experiments._simulation.planning.schedule import AgentsLike, Schedule
from rummy_experiments._simulation.playing.luck import STYLE, AdjustedScores
from rummy_experiments._simulation.playing.played_hands import ROW_ENDINGS, PlayedHands
from rummy_experiments._simulation.playing.usage import usage_columns, usage_notes, with_random_moves
from rummy_experiments._simulation.reading.hand_records import checked_hand, game_record
from rummy_experiments._simulation.reading.tally import COMPARABLE, Caps, Tally
from rummy_experiments._simulation.storing.folder import ResultError
from rummy_experiments._simulation.storing.store import Store
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, lead_text, with_interval

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def _pandas() -> Any:
    """It is slow to load, and the first hand should not wait for it."""
    return import_module("pandas")


class Result:
    """What `simulate` returns, and `load` opens."""

    def __init__(self, schedule: Schedule, store: Store) -> None:
        self._schedule, self._store = schedule, store
        self._tally = Tally(schedule)
        self._caps, self._usage = Caps(), [Usage() for _ in schedule.agents]
        self._adjusted = AdjustedScores(schedule) if schedule.luck else None
        self._chunk_ends: list[int] = []  # the hands up to the end of each chunk
        self._last_read: tuple[int, PlayedHands, dict[int, Record]] | None = None  # a chunk, and one of its games

    def _add(self, chunk: PlayedHands) -> None:
        """Count the next chunk."""
        try:
            self._tally.add(chunk)
            if self._adjusted:
                self._adjusted.add_hands(chunk.hands)
            self._caps.add(chunk, self.rules)
        except (KeyError, ValueError) as error:
            raise ResultError(f"chunk {len(self._chunk_ends)} does not fit the run's manifest ({error})") from None
        for agent, usage in enumerate(chunk.usage[: len(self._usage)]):
            self._usage[agent] += usage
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
    def summary(self) -> "pd.DataFrame":
        """A row for each agent, in the order given.

        - `mean_score` is net points a hand. It and the next three have `_low` and `_high` columns.
        - `hand_win_rate` and `match_win_rate` are shares of all that were played. Joint winners share a win.
        - `mean_kitty` is the net kitty share a hand, and `mean_money` is `mean_score` times the stake.
        - `gin_rate`, `out_rate`, `forfeit_rate` and the like are the share of hands that the agent ended in that way.
        - `hands`, `matches` and `void` count the whole run. So do `truncated`, the hands cut off by `turn_limit`, and
          `capped`, the matches that `max_hands` ended short of the target.
        - `illegal_moves` counts the agent's illegal answers.
        """
        return _pandas().DataFrame([self._summary_row(agent) for agent in range(len(self._names))])

    def _summary_row(self, agent: int) -> dict[str, Any]:
        tally, weights, match = self._tally, self._weights(agent), self._schedule.match
        score = tally.mean("score", weights)
        ended = tally.endings[:, 1:] @ weights / tally.hands
        row = {
            "agent": self._names[agent],
            **with_interval("mean_score", score),
            "random_move_rate": self._usage[agent].random_move_rate,
            **(with_interval("adjusted_score", self._adjusted_mean(weights)) if self._adjusted else {}),
            **with_interval("hand_win_rate", tally.rate("win", weights)),
            **with_interval("match_win_rate", tally.rate("match_win", weights) if match else NOT_MEASURED),
            **with_interval("mean_kitty", tally.mean("kitty", weights) if has_kitty(self.rules) else NOT_MEASURED),
            "mean_money": score.mean * self.rules.stake,
        }
        for name in (*self.rules.spec.endings, *self._forfeit_ending):
            row[f"{name.replace('-', '_')}_rate"] = ended[ROW_ENDINGS.index(name)]
        void, truncated = tally.endings[[VOID, TRUNCATED]].sum(axis=1).tolist()
        matches = tally.samples * tally.players * match
        row |= {"hands": tally.hands, "matches": matches, "void": void, "truncated": truncated}
        return row | {"capped": self._caps.matches, "illegal_moves": self._usage[agent].illegal}

    @property
    def usage(self) -> "pd.DataFrame":
        """A row for each agent: its moves, their time by the clock, its illegal answers and its tokens."""
        return _pandas().DataFrame(
            {"agent": name, "moves": usage.moves, **usage_columns(usage)}
            | {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens}
            for name, usage in zip(self._names, self._usage, strict=True)
        )

    @property
    def _notes(self) -> list[str]:
        return self._caps.notes() + usage_notes(zip(self._names, self._usage, strict=True))

    @property
    def _forfeit_ending(self) -> list[str]:
        return ["forfeit"] if self._schedule.on_illegal == "forfeit" else []

    @property
    def endings(self) -> "pd.Series":
        """The number of hands that ended in each way."""
        counts = _pandas().Series(
            self._tally.endings.sum(axis=1), _pandas().Index(ROW_ENDINGS, name="ending"), name="hands"
        )
        return counts[[*ending_names(self.rules), *self._forfeit_ending]]

    def difference(self, first: int | str = 0, second: int | str = 1, *, adjusted: bool = False) -> Estimate:
        """The first agent's lead over the second: its points a hand less the second's, on the same deals.

        Where one of two players pays the other, that is twice its own score. Give each agent by its place or its name.

        Args:
            adjusted: whether to take out the luck, in a run with `luck=True`.
        """
        weights = self._weights(first) - self._weights(second)
        return self._adjusted_mean(weights) if adjusted else self._tally.mean("score", weights)

    @property
    def _leads(self) -> list[str]:
        """The first agent's lead over the second, in sentences."""
        first, second = self._names[:2]
        leads = [f"{lead_text(first, second, self.difference())}."]
        if self._adjusted:
            leads.append(f"Adjusted for luck, {lead_text(first, second, self.difference(adjusted=True))}.")
        return leads

    def _measured(self, agent: int, column: str) -> Measured:
        return self._tally.measured(COMPARABLE[column], self._weights(agent))

    def _adjusted_mean(self, weights: np.ndarray) -> Estimate:
        if not self._adjusted:
            raise RummyError("this run did not measure luck: play it with luck=True")
        return self._tally.interval(*self._adjusted.ratio(weights))

    def _frame(self, part: str) -> "pd.DataFrame":
        pieces = [getattr(self._store[number], part) for number in range(len(self._chunk_ends))]
        names = [name for name in pieces[0] if not name.startswith(STYLE)]
        return _pandas().DataFrame(
            {name: np.concatenate([piece[name] for piece in pieces]) for name in names}, copy=False
        )

    @cached_property
    def hands(self) -> "pd.DataFrame":
        """A row for each hand, loaded when first asked for. A place is a position in the list of agents, from 0.

        - `match`, `deal` and `rotation` say which cards and which seating. In a match, `deal` is the hand's number.
        - `contract` counts from 1, and is 0 in a game without contracts.
        - `ending` is how it ended, and `knocker` is the place that ended it, or -1.
        - `turns` counts the discards, and `decisions` all the moves.
        - `score_i`, `win_i`, `seat_i` and `kitty_i` are place i's points, share of the win, seat and kitty share.
        """
        frame = self._frame("hands")
        endings = _pandas().Categorical.from_codes(frame["ending"], ROW_ENDINGS)
        frame["ending"] = endings.set_categories(list(self.endings.index))
        return frame

    @cached_property
    def matches(self) -> "pd.DataFrame":
        """A row for each match, if any: `match`, `rotation`, `hands`, and place i's `total_i`, `win_i`, `seat_i`."""
        if self._schedule.match:
            return self._frame("matches")
        shares = [f"{name}_{place}" for name in ("total", "win", "seat") for place in range(self.rules.players)]
        return _pandas().DataFrame(columns=["match", "rotation", "hands", *shares])

    def _place_of(self, hand: int) -> tuple[int, int]:
        """The number of a hand's chunk, and its row there."""
        hand = whole_number("hand", hand, 0, self._tally.hands - 1)
        number = bisect_right(self._chunk_ends, hand)
        return number, hand - (self._chunk_ends[number - 1] if number else 0)

    def _with_moves(self, number: int) -> PlayedHands:
        return self._store[number]

    def record(self, hand: int, agents: AgentsLike | None = None) -> Record:
        """The record of a row of `hands`, made from its stored moves.

        Args:
            agents: the run's own bots, needed only for a folder whose release did not store every hand's moves.
        """
        number, row = self._place_of(hand)
        if not (read := self._last_read) or read[0] != number:
            read = number, self._with_moves(number), {}
        _, played, games = read
        first = row - int(played.hands["deal"][row]) * self._schedule.match
        game = games.get(first) or game_record(self._schedule, played, first)
        self._last_read = number, played, {first: game}
        return checked_hand(game.hands[row - first], played, row)

    def _made(self, action: int) -> np.ndarray:
        """By hand and place, whether it made a move that is the family's own, such as a drop, given by its id."""
        by_seat = np.zeros((self._tally.hands, self.rules.players), bool)
        for number, first in enumerate([0, *self._chunk_ends][:-1]):
            rows, seats = self._with_moves(number).moves.makers(action)  # type: ignore[union-attr]
            by_seat[first + rows, seats] = True
        return np.take_along_axis(by_seat, self.hands.filter(regex=r"^seat_").to_numpy(), axis=1)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw the summary, and save it if a path is given."""
        from rummy_experiments._display.plots import saved, summary_figure

        zero_sum = is_zero_sum(self.rules)
        return saved(summary_figure(self._title, self.summary, self.endings, self.rules.players, zero_sum), path)

    @property
    def _title(self) -> str:
        tally = self._tally
        matches = f"{tally.samples * tally.players:,} matches, " if tally.match else ""
        score = f", from {totals_text(self._schedule.totals)}" if self._schedule.totals else ""
        title = f"{self.rules._title()}, {tally.players} players{score}: {matches}{tally.hands:,} hands"
        return with_random_moves(title, zip(self._names, self._usage, strict=True))

    def __repr__(self) -> str:
        return f"<Result of {self._title}>"
