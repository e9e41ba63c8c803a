"""Finding the hands of a record or a run by agent, ending and score."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.record import HandRecord, Record
from rummy_env._game.replay import replayed
from rummy_env._rules.options import Rules
from rummy_experiments._play.families import presenter_of
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._web.payloads import Json

PAGE_SIZE = 50

_SHARED_ENDINGS = {"stock": "the stock ran out", "truncated": "cut off at the turn limit"}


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


def _ending_for(rules: Rules, ending: str, knocker: int | None, seat: int) -> tuple[str, str]:
    """An ending as one seat met it, with its label. It is the seat's `own` if that seat ended the hand."""
    if knocker is None or knocker < 0:
        return ending, _SHARED_ENDINGS.get(ending, ending)
    met = f"{ending}:{'own' if knocker == seat else 'other'}"
    return met, presenter_of(rules).ending_labels[met]


def record_seats(record: Record) -> pd.DataFrame:
    """A row for each seat in each hand. The whole record is checked on the way."""
    rows = []
    for number, (hand, game) in enumerate(replayed(record)):
        outcome = game.outcomes[-1] if game.is_over else None
        for seat, agent in enumerate(agent_names(hand)):
            met = _ending_for(game.rules, outcome.ending, outcome.knocker, seat) if outcome else ("unfinished",) * 2
            rows.append((number, seat, agent, *met, outcome.scores[seat] if outcome else np.nan))
    return pd.DataFrame(rows, columns=["hand", "seat", "agent", "ending", "label", "score"])


def result_seats(result: Result, schedule: Schedule) -> pd.DataFrame:
    """The same rows for a run, from its stored columns, so that no hand is played again."""
    hands, rules, frames = result.hands, schedule.setup.rules, []
    kinds = hands.groupby(["ending", "knocker"], observed=True)
    kind_of_hand, keys = kinds.ngroup().to_numpy(), kinds.size().index
    for place, agent in enumerate(schedule.agent_at):
        met = np.array([_ending_for(rules, ending, knocker, place) for ending, knocker in keys], object)
        columns = {"seat": hands[f"seat_{place}"], "agent": schedule.agents[agent].name}
        columns |= {"ending": met[kind_of_hand, 0], "label": met[kind_of_hand, 1], "score": hands[f"score_{place}"]}
        frames.append(pd.DataFrame({"hand": hands.index, **columns}))
    seats = pd.concat(frames).astype(dict.fromkeys(("agent", "ending", "label"), "category"))
    return seats.sort_values("hand", kind="stable", ignore_index=True)


def find_hands(seats: pd.DataFrame, wanted: HandFilter) -> Json:
    """How many hands pass the filter, a page of them, and the agents and endings that there are to choose from."""
    agents = list(seats["agent"].unique())
    endings = dict(sorted(seats.drop_duplicates("ending")[["ending", "label"]].itertuples(index=False)))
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
        "hands": [row | {"score": None if np.isnan(row["score"]) else row["score"]} for row in page],
        "agents": agents,
        "endings": [{"ending": ending, "label": label} for ending, label in endings.items()],
    }
