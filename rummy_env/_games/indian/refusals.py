"""Why a move of Indian Rummy is not allowed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rummy_env._families.multisets import multiset_of
from rummy_env._games.indian.arranging import arranged
from rummy_env._games.indian.kernel.melds import has_pure_run
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import mask_of
from rummy_env._rules.options import Rules

if TYPE_CHECKING:
    from rummy_env._game.view import View


def fault_in(rules: Rules, cards: Sequence[str], cut: str) -> str | None:
    """What keeps a hand from being declared, if anything does."""
    best = arranged(rules, cards, cut)
    if not best.distance:
        return None
    if not has_pure_run(multiset_of(cards)):
        return "has no pure run"
    return "has no second run" if len(best.melds) < 2 else f"leaves {' '.join(best.unmelded)} outside its melds"


def why_not(view: "View", action: Action) -> str:
    if action.kind not in ("draw", "take", "drop", "discard", "declare"):
        return f"cannot {action}: {view.rules.name} has no such move"
    if view.phase == "draw":
        if action == "take":
            return f"cannot take {view.discard_pile[-1]}: a wild card may be taken only as the first up-card"
        return f"cannot {action}: a turn begins with draw, take or drop"
    if action.card is None:
        return f"cannot {action}: you have drawn, so discard or declare"
    move = f"declare with {action.card}" if action.kind == "declare" else action
    if action.card not in view.hand:
        return f"cannot {move}: it is not in your hand"
    if not view._record["discardable"] & mask_of([action.card]):
        return f"cannot {move}: it was taken from the discard pile in this turn"
    rest = list(view.hand)
    rest.remove(action.card)
    return f"cannot {move}: the rest of the hand {fault_in(view.rules, rest, view.details['cut'])}"
