"""The solvers' answers for a hand of Indian Rummy, as cards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy_env._family.multisets import multiset_of
from rummy_env._games.indian.kernel import count, distance
from rummy_env._games.indian.kernel.melds import FROM_PURE, HIGH_ACE, LENGTH, NOT_A_RUN, wild_cards_for
from rummy_env._rules.cards import CODES, JOKER_NAME, RANK_LETTERS, SUIT_LETTERS, names_in
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Meld


class _Draft(NamedTuple):
    """A meld before its wild cards are chosen: the card that belongs at each place, and those that are there."""

    is_run: bool
    places: list[str]
    naturals: set[str]


def wilds(cut: str) -> tuple[str, ...]:
    """The cards that a cut card makes wild, with the printed joker last."""
    return names_in(wild_cards_for(CODES[cut]))


def _run_from(start: int, length: int) -> list[str]:
    """The cards of a run that begins at a bit of a mask, or lower if it would pass the high ace."""
    suit, low = divmod(start, 16)
    low = min(low, HIGH_ACE + 1 - length)
    return [RANK_LETTERS[place % 13] + SUIT_LETTERS[suit] for place in range(low, low + length)]


def _draft(shape: int, mask: int, wild: Sequence[str], left: list[str]) -> _Draft:
    """A meld of the solver's. Its natural cards are taken out of `left`."""
    bits, is_run = [bit for bit in range(64) if mask >> bit & 1], bool(FROM_PURE[shape] != NOT_A_RUN)
    held = [RANK_LETTERS[bit % 16 % 13] + SUIT_LETTERS[bit // 16] for bit in bits]
    naturals = {card for card in held if card in left}
    if not naturals:  # it is all wild cards, and another run has the one that the solver let stand for itself
        naturals = {card := next(card for card in left if card in wild and card != JOKER_NAME)}
        bits = [CODES[card]]
    for card in naturals:
        left.remove(card)
    length = int(LENGTH[shape])
    return _Draft(
        is_run, _run_from(bits[0], length) if is_run else held + [JOKER_NAME] * (length - len(held)), naturals
    )


def _filled(draft: _Draft, spare: list[str]) -> Meld:
    """The meld, with wild cards from `spare` in its gaps."""
    cards = [card if card in draft.naturals else spare.pop() for card in draft.places]
    pairs = zip(cards, draft.places, strict=True)
    return tuple(f"{card}={place}" if draft.is_run and card != place else card for card, place in pairs)


def arranged(rules: Rules, cards: Sequence[str], cut: str) -> Arrangement:
    """The arrangement that counts least: a pure run first, then the other runs, then the sets."""
    wild_cards, hand, layout = wild_cards_for(CODES[cut]), multiset_of(cards), np.zeros(1, count.LAYOUT)[0]
    least = count.arrange(wild_cards, hand, layout)
    wild, left = wilds(cut), sorted(cards, key=CODES.__getitem__)
    found = zip(layout["shapes"][: layout["size"]].tolist(), layout["melds"].tolist(), strict=False)
    drafts = [_draft(shape, mask, wild, left) for shape, mask in sorted(found, key=lambda meld: FROM_PURE[meld[0]])]
    spare = [card for card in left if card in wild]
    melds = tuple(_filled(draft, spare) for draft in drafts)
    to_replace = (
        distance.distance(wild_cards, hand, rules.hand_size) if len(cards) - rules.hand_size in (0, 1) else None
    )
    unmelded = (*(card for card in left if card not in wild), *spare)
    return Arrangement(melds, unmelded, min(least, rules.max_count), distance=to_replace)
