"""What the page draws, as plain data."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from rummy_env._game.game import Game
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import left_by, match_stage, presenter_of
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.score_explanation import explain_score

Json = dict[str, Any]


def scene(game: Game, seat: int, names: Names, in_replay: bool = False) -> Json:
    """The table from one seat. Until the showdown it is made from the seat's view alone, so it holds no hidden card."""
    view, presenter = game.view(seat), presenter_of(game.rules)
    seats = [
        {
            "name": name,
            "size": view.hand_sizes[seat],
            "known": view.known[seat],
            "notes": list(presenter.standing(view, seat)),
            "is_out": presenter.is_out(view, seat),
            "total": view.totals[seat],
            "hand": sorted_hand(view) if seat == view.seat else None,
        }
        for seat, name in enumerate(names)
    ]
    owners = view.details.get("meld_owners", ())
    moved = max((number for number, event in enumerate(view.history) if event.seat == view.seat), default=0)
    return {
        "game": view.rules.name,
        "has_table": view.rules.spec.has_table,
        "match": view._setup.match,
        "facts": [*match_stage(view, in_replay), *presenter.facts(view)],
        "seat": view.seat,
        "mover": view.mover,
        "phase": view.phase,
        "seats": seats,
        "cut": view.details.get("cut"),
        "wild": presenter.wild_cards(view),
        "stock": view.stock_size,
        "pile": view.discard_pile,
        "deep_takes": view.rules.take_discard == "deep",
        "table": [{"cards": cards, "owner": owner} for cards, owner in zip(view.table, owners, strict=True)],
        "story": [{"moves": numbers, "text": text} for numbers, text in presenter.story(view, names)],
        "news": [text for number, text in presenter.consequences(view, names) if number >= moved],
        "showdown": asdict(explain_score(game, names)) if game.is_over else None,
    }


def sorted_hand(view: View) -> Json:
    presenter = presenter_of(view.rules)
    hand = presenter.grouped(view)
    return asdict(hand) | {"count": presenter.count_text(view), "meld_names": [*map(presenter.meld_name, hand.melds)]}


def move(action: Action, view: View) -> Json:
    presenter = presenter_of(view.rules)
    leaves = left_by(view, action) if action.card and not view.rules.spec.has_table else None
    parts = {"action": action, "kind": action.kind, "card": action.card, "place": action.place, "leaves": leaves}
    return asdict(presenter.kind_of(action, view)) | parts | {"label": presenter.label(action, view)}


def values(judge: Judge, view: View) -> list[Json]:
    """Each move with the judge's figures, best first."""
    return [finite(row) | move(row["action"], view) for row in judge.rows(view)]


def finite(row: Mapping[Any, Any]) -> Json:
    """JSON has no NaN."""
    return {name: None if isinstance(value, float) and math.isnan(value) else value for name, value in row.items()}
