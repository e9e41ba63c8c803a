"""The kernel's hands, melds, action ids and log, as text."""

from collections.abc import Iterable, Iterator
from functools import cache

from rummy_env._family.actions import SHARED_TEXTS
from rummy_env._games.melding.kernel import actions as ids
from rummy_env._games.melding.kernel.melds import HIGH, LOW, wanted_by
from rummy_env._games.melding.kernel.state import KENTUCKY_ASKED, OPENED, STANDING_FOR, TAKE_ANY_DEPTH
from rummy_env._games.melding.kernel.table import DRAFTING
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.concealed import RESHUFFLE
from rummy_env._kernel.layout import read_event
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME, NAMES, RANK_LETTERS, SUIT_LETTERS, names_in
from rummy_env._rules.outcomes import Event, Hand, Meld

CARDS = tuple(CODES)  # by index

# The actions whose text never depends on the table.
_FIXED_TEXTS = {
    **dict(enumerate(SHARED_TEXTS)),
    ids.LAY_DOWN: "lay-down",
    ids.MAY_I: "may-i",
    ids.ALLOW: "allow",
    **{ids.START_SET + index: f"start-set {card}" for index, card in enumerate(CARDS[:52])},
    **{ids.START_RUN + index: f"start-run {card}" for index, card in enumerate(CARDS[:52])},
    ids.END_MELD: "end-meld",
    **{ids.LAYOFF_ON + at: f"layoff-on {at}" for at in range(ids.MAX_MELDS)},
    **{ids.SWAP_ON + at: f"swap-on {at}" for at in range(ids.MAX_MELDS)},
}
FIXED_IDS = {text: id for id, text in _FIXED_TEXTS.items()}


@cache
def _fixed(id: int) -> Action:
    return Action(_FIXED_TEXTS[id], id)


def card_at(place: int, suit: int) -> str:
    return RANK_LETTERS[place % 13] + SUIT_LETTERS[suit]


def is_wild_in(view: Struct, card: str) -> bool:
    return bool(view["rules"]["wild_cards"] >> CODES[card] & 1)


def _written(view: Struct, card: str, stands_for: str | None) -> str:
    return f"{card}={stands_for}" if stands_for and is_wild_in(view, card) else card


def _in_set_order(view: Struct, cards: Iterable[str]) -> Meld:
    return tuple(sorted(cards, key=lambda card: (is_wild_in(view, card), CODES[card])))


def meld_at(view: Struct, at: int) -> Meld:
    is_run, suit, low, length, _, _ = view["table"]["melds"][at].item()
    cards = [NAMES[card] for card in view["table"]["cards"][at, :length].tolist()]
    if not is_run:
        return _in_set_order(view, cards)
    return tuple(_written(view, card, card_at(place, suit)) for place, card in enumerate(cards, start=low))


def melds_shown(view: Struct) -> int:
    """The number of melds, with any that is in the making."""
    return view["table"]["meld_count"] + (view["table"]["aim"] == DRAFTING)


def table(view: Struct) -> tuple[Meld, ...]:
    return tuple(meld_at(view, at) for at in range(melds_shown(view)))


def aimed_at(view: Struct) -> int | None:
    """The number of the meld that the next `add` goes to."""
    aim = int(view["table"]["aim"])
    if aim == ids.NO_STEP:
        return None
    return int(view["table"]["meld_count"]) if aim == DRAFTING else (aim - ids.LAYOFF_ON) % ids.MAX_MELDS


def wanted_at(view: Struct, at: int, end: int) -> Hand:
    """The natural cards that fit one end of a meld."""
    return names_in(wanted_by(view["rules"], view["table"]["melds"][at], end))


def _as_played(view: Struct, card: str, at: int | None, end: int) -> str:
    if at is None or not is_wild_in(view, card) or not view["table"]["melds"][at]["is_run"]:
        return card
    return _written(view, card, next(iter(wanted_at(view, at, end)), None))


def action(view: Struct, id: int) -> Action:
    if id in _FIXED_TEXTS:
        return _fixed(id)
    if id >= ids.ADD:
        end, index = divmod(id - ids.ADD, len(CARDS))
        at = aimed_at(view) if view["table"]["aim"] < ids.SWAP_ON else None
        return Action(f"add {_as_played(view, CARDS[index], at, end)}", id)
    takes_deep = view["rules"]["take_discard"] == TAKE_ANY_DEPTH and view["phase"] != KENTUCKY_ASKED
    if takes_deep and id - ids.TAKE_DEEP < len(CARDS):
        return Action(f"take {CARDS[id - ids.TAKE_DEEP]}", id)
    at, end = divmod(id - ids.KENTUCKY, 2)
    card = NAMES[view["pile"][view["pile_size"] - 1]] if view["pile_size"] else JOKER_NAME
    return Action(f"kentucky {_as_played(view, card, at if at < view['table']['meld_count'] else None, end)} {at}", id)


def history(view: Struct) -> Iterator[Event]:
    """The log, with whole melds in place of their steps. Only steps that are not yet whole moves stay as they are."""
    steps: list[Event] = []
    melds: list[list[str]] = []
    in_set = False
    for entry in view["log"][: view["log_size"]].tolist():
        seat, id, code, detail = read_event(entry)
        card = NAMES.get(code)
        played = _written(view, card, NAMES.get((detail & STANDING_FOR) - 1)) if card else ""
        if id < ids.KENTUCKY:
            yield Event(seat, _fixed(id), card)
        elif id < ids.START_SET:
            yield Event(seat, Action(f"kentucky {played} {(id - ids.KENTUCKY) // 2}"), card)
        elif id < ids.ADD:
            melds.append([played])
            in_set = id < ids.START_RUN
            steps.append(Event(seat, _fixed(id), card))
        elif id < ids.END_MELD:
            end = (id - ids.ADD) // len(CARDS)
            melds[-1].insert({LOW: 0, HIGH: len(melds[-1])}[end], played)
            steps.append(Event(seat, Action(f"add {played}"), card))
        elif id == ids.END_MELD:
            steps.append(Event(seat, _fixed(id), None))
            if in_set:
                melds[-1] = list(_in_set_order(view, melds[-1]))
            if detail & OPENED:
                yield Event(seat, Action("meld " + " / ".join(map(" ".join, melds))), None)
                steps, melds = [], []
        elif id < ids.SWAP_ON:
            yield Event(seat, Action(f"layoff {played} {id - ids.LAYOFF_ON}"), card)
        elif id == ids.TOOK_DEEP:
            yield Event(seat, Action(f"take {card}", ids.TAKE_DEEP + CARDS.index(NAMES[code])), card)
        elif id != RESHUFFLE:
            yield Event(seat, Action(f"swap {card} {id - ids.SWAP_ON}"), card)
    yield from steps
    if view["table"]["aim"] >= ids.LAYOFF_ON:
        yield Event(int(view["mover"]), _fixed(int(view["table"]["aim"])), None)
