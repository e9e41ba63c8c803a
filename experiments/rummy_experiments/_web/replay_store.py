"""What there is to replay: records and result folders from the command line, and uploads.

Their hands can be found by agent, ending and score.
"""

import hashlib
import json
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from fastapi import HTTPException
from pydantic import BaseModel, NonNegativeInt

from rummy_agents._core.agent import Agent
from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import blaming, replayed
from rummy_env._rules.options import Rules
from rummy_experiments._family.narration import called, listed
from rummy_experiments._family.presenter import Ending, presenter_of
from rummy_experiments._play.sources import checked_hands, chosen_numbers, loaded, opened
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FAILED_HAND, FORFEITED_HAND, read_manifest, tables_in
from rummy_experiments._simulation.storing.store import FolderStore
from rummy_experiments._simulation.storing.stored import stored_schedule
from rummy_experiments._web.payloads import Json

PAGE_SIZE = 50

MAX_UPLOADS = 10


class HandFilter(BaseModel, extra="forbid", allow_inf_nan=False):
    """A hand is found if one seat in it meets all of these. `ending` is such as `undercut` or `undercut:own`."""

    agent: str | None = None
    ending: str | None = None
    least: float | None = None
    most: float | None = None
    order: Literal["played", "lowest", "highest"] = "played"
    start: NonNegativeInt = 0


def agent_names(hand: HandRecord) -> tuple[str, ...]:
    return tuple(map(called, hand.agents or (f"Seat {seat}" for seat in range(len(hand.deal.hands)))))


def _met(rules: Rules, ending: str, is_own: bool) -> tuple[str, str]:
    """An ending as one seat met it, with its label. It is the seat's `own` if that seat ended the hand, or left it."""
    told = presenter_of(rules).endings.get(ending, Ending("", ending, ""))
    if not told.own:
        return ending, told.other
    return (f"{ending}:own", told.own) if is_own else (f"{ending}:other", told.other)


def record_seats(record: Record) -> pd.DataFrame:
    """A row for each seat in each hand. The whole record is checked on the way."""
    rows = []
    for number, (hand, game) in enumerate(replayed(record)):
        outcome, presenter = game.outcomes[-1] if game.is_over else None, presenter_of(game.rules)
        for seat, agent in enumerate(agent_names(hand)):
            met = (outcome.ending, outcome.knocker == seat) if outcome else ("unfinished", False)
            if presenter.leaving and presenter.is_out(game.view(0), seat):
                met = presenter.leaving, True
            rows.append((number, seat, agent, *_met(game.rules, *met), hand.scores[seat] if hand.scores else np.nan))
    return pd.DataFrame(rows, columns=["hand", "seat", "agent", "ending", "label", "score"])


def result_seats(result: Result) -> pd.DataFrame:
    """The same rows for a run, from what it stored, so that no hand is played again."""
    hands, schedule, leaving, frames = result.hands, result._schedule, presenter_of(result.rules).leaving, []
    endings = list(hands["ending"].cat.categories)
    met = np.array([[_met(result.rules, ending, is_own) for is_own in (False, True)] for ending in endings], object)
    has_left = result._made(leaving.id) if leaving and leaving.id and result.rules.players > 2 else None
    for place, agent in enumerate(schedule.agent_at):
        own = met[hands["ending"].cat.codes, (hands["knocker"] == place).to_numpy(int)]
        if leaving and has_left is not None:
            own[has_left[:, place]] = _met(result.rules, leaving, True)
        columns = {"seat": hands[f"seat_{place}"], "agent": schedule.agents[agent].name}
        columns |= {"ending": own[:, 0], "label": own[:, 1], "score": hands[f"score_{place}"]}
        frames.append(pd.DataFrame({"hand": hands.index, **columns}))
    seats = pd.concat(frames).astype(dict.fromkeys(("agent", "ending", "label"), "category"))
    return seats.sort_values("hand", kind="stable", ignore_index=True)


def find_hands(seats: pd.DataFrame, wanted: HandFilter) -> Json:
    """How many hands pass the filter, a page of them, and the agents and endings that there are to choose from."""
    agents = list(seats["agent"].unique())
    endings = dict(sorted(seats.drop_duplicates("ending")[["ending", "label"]].itertuples(index=False)))
    if wanted.agent not in (None, *agents):
        raise RummyError(unknown("agent", wanted.agent, agents))
    passes = seats["agent"].isin([wanted.agent] if wanted.agent else agents)
    if wanted.ending is not None:
        passes &= seats["ending"].isin([each for each in endings if wanted.ending in (each, each.partition(":")[0])])
    if wanted.least is not None:
        passes &= seats["score"] >= wanted.least
    if wanted.most is not None:
        passes &= seats["score"] <= wanted.most
    found = seats[passes]
    if wanted.order != "played":
        found = found.sort_values("score", ascending=wanted.order == "lowest", kind="stable")
    found = found.drop_duplicates("hand")
    page = found.iloc[wanted.start : wanted.start + PAGE_SIZE].to_dict("records")
    return {
        "count": len(found),
        "hands": [row | {"score": None if np.isnan(row["score"]) else row["score"]} for row in page],
        "agents": agents,
        "endings": [{"ending": ending, "label": label} for ending, label in endings.items()],
    }


@dataclass(eq=False)
class Hands:
    """A record or a table, which is opened only when it is first asked for."""

    title: str
    open: Callable[[], Record | Result]
    agents: Sequence[Agent] = ()

    @classmethod
    def checked(cls, title: str, record: Record) -> "Hands":
        """The hands of a user's file, which is refused unless all of it replays."""
        hands = cls(title, lambda: record)
        with blaming(title):
            hands.seats = record_seats(record)
        return hands

    @cached_property
    def source(self) -> Record | Result:
        return self.open()

    @cached_property
    def seats(self) -> pd.DataFrame:
        """The rows that the finder searches."""
        return record_seats(self.source) if isinstance(self.source, Record) else result_seats(self.source)

    @lru_cache(maxsize=256)  # noqa: B019
    def __getitem__(self, number: int) -> Record:
        return Record((*checked_hands(self.source, chosen_numbers(self.source, number), self.agents),))


def _content_id(content: object) -> str:
    """An id that stays with the same hands wherever they are kept, so that a bookmark never opens others."""
    return hashlib.sha256(str(content).encode()).hexdigest()[:16]


def _in_file(file: Path, title: str) -> tuple[str, Hands]:
    return _content_id(record := loaded(file)), Hands.checked(title, record)


def _in_folder(folder: Path, agents: Sequence[Agent]) -> Iterator[tuple[str, Hands]]:
    """Each table that has hands, and each hand that an agent's fault cut short."""
    for place in dict.fromkeys([folder, *(tables := tables_in(folder))]):
        name = Path(folder.resolve().name, place.relative_to(folder))
        if place in tables and 0 in FolderStore(place):
            schedule, id = stored_schedule(place), _content_id(json.dumps(read_manifest(place).run, sort_keys=True))
            title = f"{name}: {schedule.game}, {listed(entrant.name for entrant in schedule.agents)}"
            yield id, Hands(title, partial(opened, place), agents)
        for file, what in {place / FORFEITED_HAND: "was forfeited", place / FAILED_HAND: "stopped the run"}.items():
            if file.is_file() and file.stat().st_size:
                yield _in_file(file, f"{name}: the hand that {what}")


class ReplayStore:
    """What the command line named is kept for good. Of the uploads, only the newest are kept.

    Attributes:
        empty: the names of the folders that hold no hands.
    """

    def __init__(self, paths: Iterable[Path], agents: Sequence[Agent]) -> None:
        found = {path: [*_in_folder(path, agents)] if path.is_dir() else [_in_file(path, path.name)] for path in paths}
        self._named = [entry for entries in found.values() for entry in entries]
        self._uploads: deque[tuple[str, Hands]] = deque(maxlen=MAX_UPLOADS)
        self.empty = [path.resolve().name for path, entries in found.items() if not entries]

    def __getitem__(self, id: str) -> Hands:
        if found := dict([*self._named, *self._uploads]).get(id):
            return found
        raise HTTPException(404, "that record is not here: it was dropped, or the server was restarted without it")

    def upload(self, title: str, record: Record) -> str:
        self._uploads.append((id := secrets.token_hex(8), Hands.checked(title, record)))
        return id

    def listing(self) -> list[dict[str, str]]:
        return [{"id": id, "title": hands.title} for id, hands in [*self._named, *self._uploads]]
