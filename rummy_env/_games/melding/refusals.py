"""The reasons why a move is refused."""

from collections import Counter

from rummy_env._base.errors import IllegalAction
from rummy_env._family.multisets import multiset_of
from rummy_env._family.view import BaseView
from rummy_env._games.melding import naming
from rummy_env._games.melding.kernel import requirements, solver
from rummy_env._games.melding.kernel.melds import SHORTEST_MELD
from rummy_env._games.melding.kernel.table import DRAFTING
from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import TypedMeld
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import NAMES

STEP_KINDS = ("start-set", "start-run", "add", "end-meld", "layoff-on", "swap-on")
_CALLS = ("pass", "may-i", "allow", "kentucky")
_SWAPS = ("swap", "swap-on")
_KINDS_BY_PHASE = {
    "draw": ("draw", "take"),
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


def check_timing(view: BaseView, action: Action) -> None:
    """Refuse a kind of move that this game, this mode or this moment does not have."""
    rules, kind = view.rules, action.kind
    if kind in _SWAPS and rules.game != "kalooki":
        raise IllegalAction(f"{rules.name} has no joker swaps")
    if kind not in ("draw", "take", "pass", "discard", *rules.spec.moves) or (kind in _CALLS and not rules.contracts):
        raise IllegalAction(f"{rules.name} has no such move")
    if kind in STEP_KINDS and not view._record["rules"]["manual"]:
        raise IllegalAction("that is a step of melding='manual'; give whole melds, as in 'meld 7H 8H 9H'")
    if kind not in _KINDS_BY_PHASE[view.phase]:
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
    if kind == "kentucky" and not has_opened(view, view.seat):
        return "only a player who has laid the contract may call Kentucky; "
    if kind == "may-i" and view._record["calls"][view.seat] == view.rules.may_i_limit:
        return f"a player has {view.rules.may_i_limit} May I calls a hand; "
    return ""


def _what_is_asked(view: BaseView) -> str:
    if view.phase == "draw":
        return "a turn begins with draw" + " or take" * bool(view._record["pile_on_offer"])
    if view.phase == "discard":
        return "you have drawn, so meld or discard"
    card = view.discard_pile[-1]
    if view.phase == "answer":
        return f"seat {view._record['caller']} has called May I on {card}, so take it or allow the call"
    return f"you are asked whether to call {'Kentucky' if view.phase == 'kentucky' else 'May I'} on {card}, or pass"


def _opening_so_far(view: BaseView) -> int:
    return view.rules.opening - int(view._record["requirements"][view.seat]["points"])


def why_not_simple(view: BaseView, action: Action) -> str:
    """For a `take`, `discard` or `lay-down` that comes at the right time."""
    rules = view.rules
    if action.kind == "take":
        if rules.take_discard == "never":
            return "with these rules the discard is never taken"
        if not view._record["pile_on_offer"]:
            return "the discard has been claimed, so draw from the stock" if view.turns else "there is no up-card"
        opening = "" if has_opened(view, view.seat) else f" with an opening of {rules.opening} and"
        return (
            f"{view.discard_pile[-1]} may be taken only if it can reach the table in this turn,"
            f"{opening} with a card left to discard"
        )
    if action.kind == "discard":
        if owed := owed_card(view._record):
            return f"{owed} was taken to meld, and must reach the table first"
        if not view._record["discardable"]:
            return f"the {'contract' if view.contract else 'opening'} that you began must be completed in this turn"
        return "it is identical to the card taken from the discard pile in this turn"
    if has_opened(view, view.seat):
        return (
            f"nothing can be put down to advantage, as {_KEEP_ONE}"
            if len(view.hand) <= 3
            else "nothing melds or lays off"
        )
    if view.contract:
        return f"the hand does not hold the contract ({view.contract}) and a card to discard"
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
    if (tallies[False], tallies[True]) != (requirement["sets"], requirement["runs"]):
        return f"the contract is {contract}, laid whole and at exactly those sizes"
    wilds = [meld.wilds for meld in melds]
    if sum(wilds) > requirement["wilds"] or max(wilds) > requirement["wilds_in_each"]:
        return f"that is too many wild cards for the contract: {contract}"
    return None


def why_stuck(view: BaseView, played: int) -> str:
    """For a play of so many cards that fits the table, but after which the turn could not end."""
    if played < len(view.hand) and (owed := owed_card(view._record)):
        return f"{owed} was taken to meld, and could then no longer reach the table with a card left to discard"
    return _KEEP_ONE


def why_not_step(view: BaseView, action: Action) -> str:
    opened = has_opened(view, view.seat)
    if action.kind.startswith("start") and action.card and is_wild(view.rules, action.card):
        return "a meld starts with a natural card"
    if action.kind.startswith("start") and view.contract and opened:
        return "there are no further melds after the contract, only lay-offs"
    if action.kind == "end-meld" and len(view.table[-1]) < SHORTEST_MELD:
        return f"a meld has at least {SHORTEST_MELD} cards"
    goals = []
    if not opened:
        goals.append(f"make the contract ({view.contract})" if view.contract else f"open with {view.rules.opening}")
    elif action.kind.startswith("start") or view._record["table"]["aim"] == DRAFTING:
        goals.append("complete the meld")
    elif action.kind == "layoff-on":
        goals.append("lay off there")
    if owed := owed_card(view._record):
        goals.append(f"put {owed} on the table")
    return f"you could not then {' and '.join([*goals, 'keep a card for the discard'])}"
