"""The reasons why a move is refused."""

from collections import Counter
from itertools import permutations

from rummy_env._base.errors import IllegalAction
from rummy_env._family.multisets import multiset_of
from rummy_env._family.view import BaseView
from rummy_env._games.melding import naming
from rummy_env._games.melding.kernel import requirements, solver
from rummy_env._games.melding.kernel.melds import shortest
from rummy_env._games.melding.kernel.table import DRAFTING
from rummy_env._games.melding.options import is_wild, opening_points
from rummy_env._games.melding.reading import TypedMeld, holds
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import NAMES
from rummy_env._rules.limits import MAX_HELD_MELDING
from rummy_env._rules.options import Rules

STEP_KINDS = ("start-set", "start-run", "add", "end-meld", "layoff-on", "swap-on")
_SWAPS = ("swap", "swap-on")
_KINDS_BY_PHASE = {
    "draw": ("draw", "take", "pass"),
    "discard": ("discard", "lay-down", "meld", "layoff", "swap", *STEP_KINDS),
    "kentucky": ("kentucky", "pass"),
    "may-i": ("may-i", "pass"),
    "answer": ("take", "allow"),
}
_KEEP_ONE = "one card must be kept for the discard"


def has_opened(view: BaseView, seat: int) -> bool:
    return requirements.has_opened(view._record["requirements"][seat])


def owed_card(record: Struct) -> str | None:
    """The discard that the mover took to meld, until it is on the table."""
    return None if record["mover"] == NOBODY else NAMES.get(record["requirements"][record["mover"]]["card"])


def owed_wilds(record: Struct) -> int:
    """How many of the wild cards that the mover swapped must yet be replayed."""
    return 0 if record["mover"] == NOBODY else int(record["requirements"][record["mover"]]["owed_wilds"])


def kinds_of_call(rules: Rules) -> tuple[str, ...]:
    """The kinds of move that only some of these games have, other than swaps."""
    may_pass = rules.may_i_limit or rules.table_call or rules.empty_stock == "take-or-pass"
    return ("pass",) * bool(may_pass) + ("may-i", "allow") * bool(rules.may_i_limit) + ("kentucky",) * rules.table_call


def _first_duty(view: BaseView) -> str:
    if view.contract:
        return "laying the contract"
    return f"opening with melds worth {view.rules.opening}" if view.rules.opening else "laying a meld of one's own"


def check_may_add(view: BaseView, action: Action) -> None:
    """Refuse a lay-off or a swap that comes too soon."""
    record, requirement = view._record, view._record["requirements"][view.seat]
    if action.kind in _SWAPS:
        allowed = requirements.may_swap(requirement)
    else:
        allowed = requirements.may_lay_off(record["rules"], requirement)
    if not allowed and view.rules.lay_off == "next-turn":
        raise IllegalAction(f"adding to the table begins in the turn after {_first_duty(view)}")
    if not allowed and view.rules.lay_off == "any" and action.kind not in _SWAPS:
        raise IllegalAction(f"first finish {_first_duty(view)}")
    if not allowed:
        move = "swapping" if view.rules.lay_off == "any" else "adding to the table"
        raise IllegalAction(f"{move} comes only after {_first_duty(view)}")


def check_timing(view: BaseView, action: Action) -> None:
    """Refuse a kind of move that this game, this mode or this moment does not have."""
    rules, kind = view.rules, action.kind
    if kind in _SWAPS and rules.swaps == "never":
        raise IllegalAction(f"{rules.name} has no joker swaps")
    is_lacking = kind in ("pass", "may-i", "allow", "kentucky") and kind not in kinds_of_call(rules)
    if is_lacking or kind not in ("draw", "pass", "discard", *rules.spec.moves):
        raise IllegalAction(f"{rules.name} has no such move")
    if kind in STEP_KINDS and not view._record["rules"]["manual"]:
        raise IllegalAction("that is a step of melding='manual'; give whole melds, as in 'meld 7H 8H 9H'")
    if kind not in _KINDS_BY_PHASE[view.phase] or (view.phase == "draw" and kind in ("draw", "pass")):
        raise IllegalAction(_why_no_call(view, kind) + _what_is_asked(view))
    aimed_at = naming.aimed_at(view._record)
    drafting = view._record["table"]["aim"] == DRAFTING
    if aimed_at is None and kind in ("add", "end-meld"):
        raise IllegalAction("first start a meld, or name one with layoff-on or swap-on")
    if drafting and kind not in ("add", "end-meld", "lay-down"):
        raise IllegalAction(f"first finish the meld {' '.join(view.table[-1])}")
    if aimed_at is not None and not drafting and kind != "add":
        raise IllegalAction(f"first add a card to meld {aimed_at}")


def _why_no_call(view: BaseView, kind: str) -> str:
    if view.phase == "discard":
        return ""
    if kind == "kentucky" and not has_opened(view, view.seat) and view.rules.lay_off != "any":
        return f"only a player who has {'laid the contract' if view.contract else 'opened'} may call Kentucky; "
    if kind == "may-i" and view._record["calls"][view.seat] == view.rules.may_i_limit:
        return f"a player has {view.rules.may_i_limit} May I calls a hand; "
    return ""


def _what_is_asked(view: BaseView) -> str:
    if view.phase == "draw":
        first = "a turn begins with draw" if view.stock_size else "the stock is empty, so a turn begins with pass"
        return first + " or take" * bool(view._record["pile_on_offer"])
    if view.phase == "discard":
        return "you have drawn, so meld or discard"
    card = view.discard_pile[-1]
    if view.phase == "answer":
        return f"seat {view._record['caller']} has called May I on {card}, so take it or allow the call"
    return f"you are asked whether to call {'Kentucky' if view.phase == 'kentucky' else 'May I'} on {card}, or pass"


def _opening_so_far(view: BaseView) -> int:
    return opening_points(view.rules) - int(view._record["requirements"][view.seat]["points"])


def _why_not_taken(view: BaseView, card: str) -> str:
    if view.rules.take_discard == "never":
        return "with these rules the discard is never taken"
    if not view._record["pile_on_offer"]:
        return "the discard has been claimed, so draw from the stock" if view.turns else "there is no up-card"
    opening = f"an opening of {view.rules.opening}" if view.rules.opening else "the contract"
    needs = [f"with {opening}"] * (not has_opened(view, view.seat) and bool(view.rules.opening or view.contract))
    needs += ["with a card left to discard"] * view.rules.last_discard
    return f"{card} may be taken only if it can reach the table in this turn{', ' * bool(needs)}{' and '.join(needs)}"


def why_not_deep(view: BaseView, card: str) -> str:
    """For a take that names a card other than the top one."""
    if view.rules.take_discard in ("free", "to-meld") or view.phase != "draw":
        return "only the top discard can be taken"
    if card not in view.discard_pile:
        return f"{card} is not in the discard pile"
    if (held := len(view.hand) + view.discard_pile[::-1].index(card) + 1) > MAX_HELD_MELDING:
        return f"that would bring your hand to {held} cards, and the limit is {MAX_HELD_MELDING}"
    return _why_not_taken(view, card)


def why_not_simple(view: BaseView, action: Action) -> str:
    """For a `take`, `discard` or `lay-down` that comes at the right time."""
    rules = view.rules
    if action.kind == "take":
        return _why_not_taken(view, "".join(view.discard_pile[-1:]))
    if action.kind == "discard":
        if owed := owed_card(view._record):
            return f"{owed} was taken to meld, and must reach the table first"
        if owed_wilds(view._record):
            return "the wild card that you swapped must reach the table first"
        if not view._record["discardable"]:
            return f"the {'contract' if view.contract else 'opening'} that you began must be completed in this turn"
        return "it is identical to the card taken from the discard pile in this turn"
    if has_opened(view, view.seat) or not (view.contract or rules.opening):
        if view._record["requirements"][view.seat]["waiting"] and has_opened(view, view.seat):
            return "nothing more melds, and lay-offs begin in your next turn"
        if len(view.hand) <= 3 and rules.last_discard:
            return f"nothing can be put down to advantage, as {_KEEP_ONE}"
        return "nothing melds or lays off"
    if view.contract:
        discard = " and a card to discard" * (rules.last_discard and not view.contract.whole_hand)
        return f"the hand does not hold the contract ({view.contract}){discard}"
    most = solver.max_meld_value(view._record["rules"], multiset_of(view.hand))
    if most >= rules.opening:
        return f"opening would take every card, and {_KEEP_ONE}"
    return f"the hand's melds total at most {most}, and opening needs {rules.opening}"


def why_not_melds(view: BaseView, melds: list[TypedMeld]) -> str | None:
    """How melds that are each legal and held fall short of the opening or the contract, if they do."""
    contract, requirement = view.contract, view._record["requirements"][view.seat]
    if contract is None:
        total = _opening_so_far(view) + sum(meld.points for meld in melds)
        return (
            f"these melds total {total}, and opening needs {view.rules.opening}" if total < view.rules.opening else None
        )
    if has_opened(view, view.seat):
        return "there are no further melds after the contract, only lay-offs"
    tallies: Counter[bool] = Counter()
    for meld in melds:
        tallies[meld.is_run] += 1 << 4 * len(meld.cards)
    if contract.whole_hand:
        if sum(len(meld.cards) for meld in melds) < len(view.hand) or not holds(contract, melds):
            return f"the contract is {contract}"
    elif (tallies[False], tallies[True]) != (requirement["sets"], requirement["runs"]):
        return f"the contract is {contract}, laid whole and at exactly those sizes"
    wilds = [meld.wilds for meld in melds]
    if sum(wilds) > requirement["wilds"] or max(wilds) > requirement["wilds_in_each"]:
        return f"that is too many wild cards for the contract: {contract}"
    return why_runs_touch(view.rules, melds)


def why_runs_touch(rules: Rules, melds: list[TypedMeld]) -> str | None:
    """The refusal for melds of a contract among which two runs touch, where they may not."""
    runs = [meld for meld in melds if meld.is_run and not rules.runs_may_touch]
    if any(
        lower.suit == upper.suit and lower.low + len(lower.cards) == upper.low for lower, upper in permutations(runs, 2)
    ):
        return "two runs of a contract in one suit may overlap or leave a gap, and may not touch"
    return None


def why_stuck(view: BaseView, played: int, swapped: bool = False) -> str:
    """For a play of so many cards that fits the table, but after which the turn could not end."""
    discard = " with a card left to discard" * view.rules.last_discard
    if played < len(view.hand) and (owed := owed_card(view._record)):
        return f"{owed} was taken to meld, and could then no longer reach the table{discard}"
    if played < len(view.hand) and (swapped or owed_wilds(view._record)):
        return f"a swapped wild card must be replayed, and could then not reach the table{discard}"
    return _KEEP_ONE


def why_not_step(view: BaseView, action: Action) -> str:
    opened = has_opened(view, view.seat)
    if action.kind.startswith("start") and action.card and is_wild(view.rules, action.card):
        return "a meld starts with a natural card"
    if action.kind.startswith("start") and view.contract and opened:
        return "there are no further melds after the contract, only lay-offs"
    if action.kind == "end-meld":
        meld = view._record["table"]["melds"][len(view.table) - 1]
        if meld["length"] < (least := shortest(view._record["rules"], meld)):
            return f"a {'meld' if least == 3 else 'run'} has at least {least} cards"
    goals = []
    if not opened and action.kind != "layoff-on" and (view.contract or view.rules.opening):
        goals.append(f"make the contract ({view.contract})" if view.contract else f"open with {view.rules.opening}")
    elif action.kind.startswith("start") or view._record["table"]["aim"] == DRAFTING:
        goals.append("complete the meld")
    elif action.kind == "layoff-on":
        goals.append("lay off there")
    if owed := owed_card(view._record):
        goals.append(f"put {owed} on the table")
    if owed_wilds(view._record) or (view.rules.swaps == "replay" and action.kind in ("swap-on", "add")):
        goals.append("replay any wild card swapped")
    goals += ["keep a card for the discard"] * view.rules.last_discard
    return f"you could not then {' and '.join(goals) or 'finish the turn'}"
