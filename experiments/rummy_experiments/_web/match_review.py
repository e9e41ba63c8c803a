"""The review of a whole match, or of a lone hand, as the page draws it."""

from collections.abc import Mapping
from typing import Any

from rummy_agents._core.seating import PERSON
from rummy_env._game.record import Record
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import presenter_of
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.sources import match_around, size_of
from rummy_experiments._review.judging import LABELS, scale_text
from rummy_experiments._review.review import Part, reviewed
from rummy_experiments._web.payloads import Json, finite
from rummy_experiments._web.replay_store import Hands, agent_names


def with_labels(verdict: Mapping[Any, Any], view: View) -> Json:
    """A verdict with its two moves as their buttons name them."""
    label = presenter_of(view.rules).label
    return finite(verdict) | {name: label(Action(verdict[name]), view) for name in ("action", "best")}


def match_review(hands: Hands, number: int, judge: Judge) -> Json:
    first = hands[number].hands[0]
    numbers = match_around(number, size_of(hands.source), lambda at: hands[at].hands[0])
    record = Record(tuple(hands[at].hands[0] for at in numbers))
    found, end = reviewed([Part("", record, range(len(record)))], judge), hands[numbers[-1]].replay()
    moves = []
    for move in found.moves.assign(hand=found.moves["hand"] + numbers.start).to_dict("records"):
        is_error = move["label"] != LABELS[0]
        moves.append(
            with_labels(move, hands[move["hand"]].replay(moves=move["move"]).view()) if is_error else finite(move)
        )
    totals = found.hands.groupby("seat")[["score", "luck", "loss"]].sum(min_count=1)
    is_won = first.match and end._live["match_over"]
    return {
        "names": Names(agent_names(first)),
        "person": first.agents.index(PERSON) if first.agents and PERSON in first.agents else None,
        "hands": list(numbers),
        "players": [
            finite(player | totals.loc[player["seat"]].to_dict()) for player in found.players.to_dict("records")
        ],
        "moves": moves,
        "match_wins": end._live["match_wins"].tolist() if is_won else None,
        "scale": scale_text(end.rules, found.players["unit"][0]),
    }
