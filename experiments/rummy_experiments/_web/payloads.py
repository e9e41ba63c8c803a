"""What the page draws, as plain data."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rummy_env._game.game import Game
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_experiments._play import narration
from rummy_experiments._play.families import presenter_of
from rummy_experiments._play.legal_moves import legal_moves
from rummy_experiments._play.narration import Names
from rummy_experiments._play.score_explanation import explain_score

Json = dict[str, Any]


def scene(view: View, names: Names, in_replay: bool = False) -> Json:
    """The table from one seat. It is made from the view alone, so it can hold no hidden card."""
    presenter = presenter_of(view.rules)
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
    story = list(narration.story(view, names))
    return {
        "game": view.rules.name,
        "family": view.rules.family,
        "has_table": view.rules.spec.has_table,
        "match": view._setup.match,
        "facts": list(presenter.facts(view, in_replay)),
        "seat": view.seat,
        "mover": view.mover,
        "phase": view.phase,
        "seats": seats,
        "drawn": view.drawn,
        "cut": view.details.get("cut"),
        "wild": presenter.wild_cards(view),
        "stock": view.stock_size,
        "pile": view.discard_pile,
        "table": [{"cards": cards, "owner": owner} for cards, owner in zip(view.table, owners, strict=True)],
        "story": [sentence for _, sentence in story],
        "story_moves": [numbers for numbers, _ in story],
    }


def sorted_hand(view: View) -> Json:
    presenter = presenter_of(view.rules)
    hand = presenter.grouped(view)
    return asdict(hand) | {"count": presenter.count_text(view), "meld_names": [*map(presenter.meld_name, hand.melds)]}


def move(action: Action, view: View) -> Json:
    return {
        "action": action,
        "label": narration.label(action, view),
        "kind": action.kind,
        "card": action.card,
        "place": action.place,
    }


def choices(view: View, names: Names) -> Json:
    """The question put to the view's seat, and its answers."""
    presenter = presenter_of(view.rules)
    offered = [move(action, view) for action in legal_moves(view)]
    for each in offered:
        if each["kind"] in ("discard", "knock"):
            each["leaves"] = view._arranged(_without(view.hand, each["card"])).deadwood
    return {
        "question": presenter.question(view, names) if offered else None,
        "moves": offered,
        "opened": presenter.has_opened(view),
        "move_kinds": {kind: asdict(presenter.kinds[kind]) for kind in presenter.move_kinds(view.rules)},
    }


def _without(cards: Sequence[str], card: str) -> list[str]:
    left = list(cards)
    left.remove(card)
    return left


def showdown(game: Game, names: Names) -> Json | None:
    """Every hand face up, once the hand is over."""
    if not game.is_over:
        return None
    outcome, told = game.outcomes[-1], explain_score(game, names)
    seats = [
        {
            "hand": asdict(hand),
            "score": outcome.scores[seat],
            "won": seat in outcome.winners,
            "lines": told.seats[seat],
        }
        for seat, hand in enumerate(told.hands)
    ]
    return {"headline": told.headline, "seats": seats, "closing": told.closing}
