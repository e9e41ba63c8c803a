"""What another player probably holds, judged from the discards that they took and made."""

from typing import Any, NamedTuple

from rummy_env._games.knocking.kernel.hidden import unseen_cards
from rummy_env._kernel.cards import PACK, Card, Cards, count, each, has, neighbours, of_rank, rank_of, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct


class Reading(NamedTuple):
    known: Cards
    unseen: Cards
    wanted: Cards  # the `neighbours` of the cards that the player took
    shunned: Cards  # the `neighbours` of those that they threw
    chance: float  # the prior probability that they hold any one unseen card


@kernel
def read(view: ViewStruct, seat: int) -> Reading:
    known, unseen = view.known[seat], unseen_cards(view)
    even_chance = (view.sizes[seat] - count(known)) / max(1, count(unseen))
    return Reading(known, unseen, neighbours(known), neighbours(view.thrown[seat]), even_chance)


@kernel
def chance_held(reading: Reading, params: Any, card: Card) -> float:
    """The chance that the player holds a card. It is 0 for a code just past either end of a suit."""
    card &= 63
    chance = reading.chance * (params.wanted if has(reading.wanted, card) else 1.0)
    chance *= params.shunned if has(reading.shunned, card) else 1.0
    return min(chance, 1.0) * has(reading.unseen, card) + has(reading.known, card)


@kernel
def danger(reading: Reading, params: Any, card: Card) -> float:
    """The expected number of three-card melds that a discard would complete for the player."""
    below, above = chance_held(reading, params, card - 1), chance_held(reading, params, card + 1)
    melds = below * (chance_held(reading, params, card - 2) + above) + above * chance_held(reading, params, card + 2)
    of_its_rank = 0.0
    for other in each(without(of_rank(PACK, rank_of(card)), card)):
        chance = chance_held(reading, params, other)
        melds += chance * of_its_rank
        of_its_rank += chance
    return melds
