"""`greedy` in the games with a table: lay down at once, and keep what is melded or nearly so."""

from typing import Any

from rummy_agents._core.policy import Policy
from rummy_agents._games.melding.deep_takes import best_deep_take
from rummy_agents._games.melding.prospects import contract_to_make
from rummy_env._games.melding.contracts import cards_short, quick_fit
from rummy_env._games.melding.kernel.actions import ALLOW, LAY_DOWN, MAY_I, take_deep
from rummy_env._games.melding.kernel.melds import SHORTEST_MELD, is_wild
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, has_opened
from rummy_env._games.melding.kernel.solver import melds_in
from rummy_env._games.melding.kernel.state import ANSWERING, DISCARDING, KENTUCKY_ASKED, MAY_I_ASKED, TAKE_TO_MELD
from rummy_env._games.melding.kernel.table import layoffs
from rummy_env._games.melding.measures import dearest, left_once_open, own_melds, paired
from rummy_env._kernel.cards import NO_CARD, NO_CARDS, Card, Cards, each, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, scratch
from rummy_env._kernel.layout import DRAW, PASS, TAKE, ViewStruct, allows, discard, top_of_pile
from rummy_env._kernel.multisets import copies, load, minus, plus, size_of, value_of
from rummy_env._kernel.rng import Rng


@kernel
def leave_it(view: ViewStruct) -> int:
    """The move that is not taking from the pile."""
    return ALLOW if view.phase == ANSWERING else DRAW if allows(view, DRAW) else PASS


@kernel
def could_ever_meld(rules: Struct, size: int) -> bool:
    """Whether a hand of this size, once it has drawn, has enough cards for a meld and any discard that it needs."""
    return size >= SHORTEST_MELD + rules.last_discard


@kernel
def is_stalemate(view: ViewStruct) -> bool:
    """Whether players who hold only wild cards, with nowhere to lay them, could pass another round for ever."""
    rules = view.rules
    if view.hand.once & ~rules.wild_cards or layoffs(rules, view.table):
        return False
    return rules.wild_deuces or rules.jokers > view.hand.jokers + 1


@kernel
def _fits(view: ViewStruct, card: Card) -> bool:
    rules, requirement, hand = view.rules, view.requirements[view.seat], load(view.hand)
    if rules.take_discard == TAKE_TO_MELD:
        return True
    if is_wild(rules, card):
        return not is_stalemate(view)
    if has_opened(requirement):
        return copies(left_once_open(view, plus(hand, card)), card) == 0
    if rules.by_contract:
        contract = contract_to_make(requirement, size_of(hand) + 1, scratch(REQUIREMENT))
        return quick_fit(rules, contract, plus(hand, card))[0] < quick_fit(rules, contract, hand)[0]
    return melds_in(rules, hand, card)


@kernel
def _least_missed(view: ViewStruct, requirement: Struct, choices: Cards) -> Cards:
    """The discards that do least harm to a hand with nothing loose."""
    rules, best, least = view.rules, NO_CARDS, 1 << 30
    for card in each(choices):
        rest = minus(load(view.hand), card)
        harm = (
            quick_fit(rules, requirement, rest)[0] if rules.by_contract else value_of(rules, own_melds(rules, rest)[0])
        )
        if harm <= least:
            best, least = only(card) | (best if harm == least else NO_CARDS), harm
    return best


@kernel
def _discard(view: ViewStruct) -> Card:
    rules, loose, near_melds = view.rules, load(view.hand), NO_CARDS
    requirement = contract_to_make(view.requirements[view.seat], size_of(loose), scratch(REQUIREMENT))
    if not rules.by_contract:
        loose = own_melds(rules, loose)[0]
        if could_ever_meld(rules, view.sizes[view.seat]):
            near_melds = paired(rules, loose.once) & ~loose.twice
    elif not has_opened(requirement):
        loose = quick_fit(rules, requirement, loose)[1]
        near_melds = layoffs(rules, view.table)
    if requirement.waiting:
        near_melds |= layoffs(rules, view.table)
    naturals = view.discardable & ~rules.wild_cards or view.discardable
    spare = naturals & loose.once
    return dearest(rules, spare & ~near_melds or spare or _least_missed(view, requirement, naturals))


@kernel
def play(view: ViewStruct, params: Any, memory: Any, rng: Rng) -> int:
    if view.phase == DISCARDING:
        if allows(view, LAY_DOWN):
            return LAY_DOWN
        return discard(_discard(view)) if view.discardable else view.legal[0]
    if view.phase == KENTUCKY_ASKED:
        return view.legal[1]
    if view.phase == MAY_I_ASKED:
        return MAY_I if cards_short(view) > 0 or _fits(view, top_of_pile(view)) else PASS
    deepest = best_deep_take(view, 1.0)
    if deepest != NO_CARD:
        return take_deep(deepest)
    return TAKE if allows(view, TAKE) and _fits(view, top_of_pile(view)) else leave_it(view)


GREEDY = Policy(play, games=("melding",), microseconds=25)
