"""Finding the hands of a record or a run by agent, ending and score."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, NonNegativeInt

from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_env._rules.options import Rules
from rummy_experiments._family.narration import called
from rummy_experiments._family.presenter import Ending, presenter_of
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._web.payloads import Json

PAGE_SIZE = 50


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
            rows.append((number, seat, agent, *_met(game.rules, *met), outcome.scores[seat] if outcome else np.nan))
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
