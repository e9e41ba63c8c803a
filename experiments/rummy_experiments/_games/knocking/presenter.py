"""Gin and Knock Rummy, put to a person."""

from collections.abc import Iterator
from types import MappingProxyType

from rummy_env._game.view import View
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome
from rummy_experiments._play.narration import Names
from rummy_experiments._play.presenter import (
    PASS,
    SHARED_KINDS,
    MoveKind,
    Presenter,
    added_up,
    card_values,
    settlement,
)


class Knocking(Presenter):
    kinds = SHARED_KINDS | {
        "pass": PASS,
        "knock": MoveKind(
            "K", "Knock with the picked card", "knock with {card}", wins=True, mark="You can knock with it"
        ),
        "big-gin": MoveKind("B", "Declare big gin", "declare big gin", "Big gin", wins=True),
    }
    ending_deeds = MappingProxyType(
        {"knock": ("knock", "win"), "gin": ("go gin",), "undercut": ("knock", "are undercut")}
    )
    ending_labels = MappingProxyType(
        {
            "knock:own": "knocked and won",
            "knock:other": "was beaten by a knock",
            "gin:own": "went gin",
            "gin:other": "was beaten by gin",
            "undercut:own": "was undercut",
            "undercut:other": "defended in an undercut",
        }
    )
    typing_help = ("knock 7H                     k 7h",)

    def move_kinds(self, rules: Rules) -> list[str]:
        may_pass = rules.upcard_offer or not rules.spec.has("wall")  # with no wall, the last discard is offered
        return [
            "draw",
            "take",
            *["pass"] * may_pass,
            "discard",
            "knock",
            *["big-gin"] * (rules.big_gin_bonus is not None),
        ]

    def question(self, view: View, names: Names) -> str:
        if view.phase == "offer":
            return f"Take the up-card, {view.discard_pile[-1]}, or pass."
        if view.phase == "take-or-pass":
            return f"The stock is empty. Take {view.discard_pile[-1]}, or pass."
        if any(action.kind == "knock" for action in view.legal_actions()):
            return "Discard, or knock."
        return super().question(view, names)

    def facts(self, view: View, in_replay: bool = False) -> Iterator[str]:
        yield from super().facts(view, in_replay)
        if view.rules.spec.has("knock_limit"):
            limit = view.details["knock_limit"]
            yield f"Knock with {limit} or less" if limit else "Gin only"

    def count_text(self, view: View) -> str:
        return f"deadwood {view._arranged().deadwood}"

    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        hand = outcome.hands[seat]
        if hand.laid_off:
            yield names.does(seat, f"lay off {' '.join(hand.laid_off)}")
        yield f"Deadwood: {added_up(card_values(view, hand.unmelded))}."
        yield settlement(outcome, seat, names)


PRESENTER = Knocking()
