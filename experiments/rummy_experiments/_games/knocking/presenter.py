"""Gin and Knock Rummy, put to a person."""

from collections.abc import Iterator
from dataclasses import replace

from rummy_env._game.view import View
from rummy_env._kernel.layout import GIN
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import Ending, MoveKind, Presenter, added_up, card_values, left_by, settlement

_KNOCK = MoveKind(
    "K", "Knock with the picked card", "knock with {card}", wins=True, error="early knock", typed=("knock 7H", "k 7h")
)
_GIN = replace(_KNOCK, deed="go gin with {card}", error="early gin")


class Knocking(Presenter):
    kinds = Presenter.kinds | {
        "pass": MoveKind("P", "Pass", answer="no", typed=("pass", "p")),
        "knock": _KNOCK,
        "gin": _GIN,
        "big-gin": MoveKind(
            "B",
            "Declare big gin",
            "declare big gin",
            "Big gin",
            wins=True,
            error="early big gin",
            typed=("big-gin", "b"),
        ),
    }
    endings = Presenter.endings | {
        "knock": Ending("knocked and won", "lost to a knock", ("knock", "win")),
        "gin": Ending("went gin", "lost to gin", ("go gin",)),
        "undercut": Ending("got undercut", "defended in an undercut", ("knock", "are undercut")),
    }

    def move_kinds(self, rules: Rules) -> list[str]:
        may_pass = rules.upcard_offer or not rules.spec.has("wall")  # with no wall, the last discard is offered
        unused = {"pass": not may_pass, "gin": True, "big-gin": rules.big_gin_bonus is None}  # gin is made by knocking
        return [kind for kind in self.kinds if not unused.get(kind)]

    def kind_of(self, action: Action, view: View) -> MoveKind:
        if action.kind != "knock":
            return super().kind_of(action, view)
        is_gin = view._record["ending"] == GIN if view.mover is None else not left_by(view, action)
        return _GIN if is_gin else _KNOCK

    def question(self, view: View, names: Names) -> str:
        if view.phase == "offer":
            return f"Take the up-card, {view.discard_pile[-1]}, or pass."
        if view.phase == "take-or-pass":
            return f"The stock is empty. Take {view.discard_pile[-1]}, or pass."
        kinds = {self.kind_of(action, view): action for action in view.legal_actions()}
        if _GIN in kinds:
            return f"You can go gin: knock with {kinds[_GIN].card}."
        if _KNOCK in kinds:
            return "Discard, or knock."
        return super().question(view, names)

    def facts(self, view: View) -> Iterator[str]:
        if view.rules.spec.has("knock_limit"):
            limit = view.details["knock_limit"]
            yield f"Knock with {limit} or less" if limit else "Gin only"
        if view.details.get("doubled"):
            yield "Scores double"

    def count_text(self, view: View) -> str:
        return f"deadwood {view._arranged().deadwood}"

    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        hand = outcome.hands[seat]
        if hand.laid_off:
            yield names.does(seat, f"lay off {' '.join(hand.laid_off)}")
        yield f"Deadwood: {added_up(card_values(view, hand.unmelded))}."
        yield settlement(outcome, seat, names, view.details.get("doubled", False))


PRESENTER = Knocking()
