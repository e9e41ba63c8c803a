"""Finding the hands of a record or a run by agent, ending and score."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_experiments._simulation.result import Result
from rummy_experiments._simulation.schedule import Schedule
from rummy_experiments._web.payloads import Json

PAGE_SIZE = 50

# An ending as one seat met it. `own` means that this seat knocked or went out, and `other` that another did.
_ENDING_LABELS = {
    "knock:own": "knocked and won",
    "knock:other": "was beaten by a knock",
    "gin:own": "went gin",
    "gin:other": "was beaten by gin",
    "undercut:own": "was undercut",
    "undercut:other": "defended in an undercut",
    "out:own": "went out",
    "out:other": "saw another go out",
    "one-turn:own": "went out in one turn",
    "one-turn:other": "saw another go out in one turn",
    "stock": "the stock ran out",
    "truncated": "cut off at the turn limit",
}


class HandFilter(BaseModel):
    """A hand is found if one seat in it meets all of these. `ending` is such as `undercut` or `undercut:own`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    agent: str | None = None
    ending: str | None = None
    least: float | None = None
    most: float | None = None
    order: Literal["played", "lowest", "highest"] = "played"
    start: NonNegativeInt = 0


def agent_names(hand: HandRecord) -> tuple[str, ...]:
    return hand.agents or tuple(f"Seat {seat}" for seat in range(len(hand.deal.hands)))


def _ending_for(ending: str, knocker: int | None, seat: int) -> str:
    return ending if knocker is None or knocker < 0 else f"{ending}:{'own' if knocker == seat else 'other'}"


def record_seats(record: Record) -> pd.DataFrame:
    """A row for each seat in each hand. The whole record is checked on the way."""
    rows = []
    for number, (hand, game) in enumerate(replayed(record)):
        outcome = game.outcomes[-1] if game.is_over else None
        for seat, agent in enumerate(agent_names(hand)):
            ending = _ending_for(outcome.ending, outcome.knocker, seat) if outcome else "unfinished"
            rows.append((number, seat, agent, ending, outcome.scores[seat] if outcome else np.nan))
    return pd.DataFrame(rows, columns=["hand", "seat", "agent", "ending", "score"])


def result_seats(result: Result, schedule: Schedule) -> pd.DataFrame:
    """The same rows for a run, from its stored columns, so that no hand is played again."""
    hands, frames = result.hands, []
    kinds = hands.groupby(["ending", "knocker"], observed=True)
    kind_of_hand, keys = kinds.ngroup().to_numpy(), kinds.size().index
    for place, agent in enumerate(schedule.agent_at):
        endings = np.array([_ending_for(ending, knocker, place) for ending, knocker in keys], object)
        columns = {"seat": hands[f"seat_{place}"], "agent": schedule.agents[agent].name}
        columns |= {"ending": endings[kind_of_hand], "score": hands[f"score_{place}"]}
        frames.append(pd.DataFrame({"hand": hands.index, **columns}))
    seats = pd.concat(frames).astype({"agent": "category", "ending": "category"})
    return seats.sort_values("hand", kind="stable", ignore_index=True)


def _label(ending: str) -> str:
    return _ENDING_LABELS.get(ending) or ending.replace(":own", ", by this agent").replace(":other", ", by another")


def find_hands(seats: pd.DataFrame, wanted: HandFilter) -> Json:
    """How many hands pass the filter, a page of them, and the agents and endings that there are to choose from."""
    agents, endings = list(seats["agent"].unique()), sorted(seats["ending"].unique())
    passes = pd.Series(True, seats.index)
    if wanted.agent is not None:
        if wanted.agent not in agents:
            raise RummyError(unknown("agent", wanted.agent, agents))
        passes &= seats["agent"] == wanted.agent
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
        "hands": [
            row | {"label": _label(row["ending"]), "score": None if np.isnan(row["score"]) else row["score"]}
            for row in page
        ],
        "agents": agents,
        "endings": [{"ending": ending, "label": _label(ending)} for ending in endings],
    }
