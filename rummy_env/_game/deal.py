"""A deal chosen by hand, in whole or in part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pydantic import BaseModel, ConfigDict, Field

from rummy_env._base.errors import CardError
from rummy_env._rules.cards import CardsLike, check_supply, parse_cards
from rummy_env._rules.options import Rules


@dataclass(frozen=True)
class Deal:
    """The cards of a hand to be played. Whatever is left out, the seed fills in.

    Attributes:
        hands: one for each seat; None leaves that seat's to the seed.
        stock: its top cards, top first.
        cut: the card that names the wild rank, in Indian Rummy.
    """

    dealer: int | None = None
    hands: Sequence[CardsLike | None] | None = None
    upcard: str | None = None
    stock: CardsLike = ()
    cut: str | None = None


class WholeDeal(BaseModel):
    """A deal as it is recorded, with every card in its place."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    dealer: int
    hands: tuple[str, ...]
    upcard: str | None
    stock: str
    cut: str | None = Field(default=None, exclude_if=lambda cut: cut is None)


def stacked(deal: Deal | WholeDeal, rules: Rules, sizes: Sequence[int], shuffled: Sequence[str]) -> list[str]:
    """The pack in dealing order: the deal's cards in their places, and the others as they come in `shuffled`."""
    hands = [None] * rules.players if deal.hands is None else deal.hands
    if isinstance(hands, str) or len(hands) != rules.players:
        raise CardError(f"the deal needs a list of {rules.players} hands, one for each player")
    places: list[str | None] = []
    for seat, (hand, size) in enumerate(zip(hands, sizes, strict=True)):
        cards = parse_cards(hand or "")
        if cards and len(cards) != size:
            raise CardError(f"seat {seat} is dealt {len(cards)} cards, and needs {size}")
        places += cards or [None] * size
    for name, typed, wanted in (
        ("up-card", deal.upcard, rules.upcard),
        ("cut card", deal.cut, rules.spec.has_cut),
    ):
        shown = parse_cards(typed) if typed else []
        if len(shown) > wanted:
            raise CardError(f"{rules.name} has {'one' if wanted else 'no'} {name}")
        places += shown or [None] * wanted
    stock = parse_cards(deal.stock)
    named = [card for card in places + stock if card]
    check_supply(named, rules.pack)
    if len(stock) > (room := len(rules.pack) - len(places)):
        raise CardError(f"the stock is given {len(stock)} cards, and the deal leaves only {room}")
    places += stock + [None] * (room - len(stock))

    owed, spare = Counter(named), []
    for card in reversed(shuffled):
        owed[card] -= 1
        if owed[card] < 0:
            spare.append(card)
    return [card or spare.pop() for card in places]


def unstacked(rules: Rules, dealer: int, sizes: Sequence[int], pack: Sequence[str]) -> WholeDeal:
    """The whole deal that a pack in dealing order makes."""
    dealt = sum(sizes)
    stock = dealt + rules.upcard + rules.spec.has_cut
    return WholeDeal(
        dealer=dealer,
        hands=tuple(" ".join(pack[start:end]) for start, end in pairwise(accumulate(sizes, initial=0))),
        upcard=pack[dealt] if rules.upcard else None,
        cut=pack[stock - 1] if rules.spec.has_cut else None,
        stock=" ".join(pack[stock:]),
    )
