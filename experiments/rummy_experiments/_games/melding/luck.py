"""What `trace` declares, for the games with a table."""

import numpy as np

from rummy_agents._td.features.table import write_features
from rummy_env._games.melding.contracts import quick_fit
from rummy_env._games.melding.kernel.actions import (
    ALLOW,
    LAYOFF_ON,
    START_SET,
    SWAP_ON,
    TOOK_DEEP,
    add_action,
    take_deep,
)
from rummy_env._games.melding.kernel.hands import play_step
from rummy_env._games.melding.kernel.melds import HIGH, LOW
from rummy_env._games.melding.kernel.requirements import cards_in, has_opened
from rummy_env._games.melding.kernel.solver import STEPS, best_turn
from rummy_env._games.melding.kernel.state import STANDING_FOR, TAKE_ANY_DEPTH, TAKE_FREELY, TAKE_NEVER
from rummy_env._games.melding.kernel.table import layoffs, swaps
from rummy_env._games.melding.measures import dearest, live, outs
from rummy_env._kernel.cards import (
    ACES,
    JOKER,
    NO_CARD,
    NO_CARDS,
    PACK,
    Card,
    Cards,
    card_at,
    count,
    has,
    ranks_in,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct, scratch
from rummy_env._kernel.layout import DRAW, NOBODY, TABLED, State, ViewStruct, left_of, read_event, top_of_pile
from rummy_env._kernel.multisets import (
    Multiset,
    load,
    minus,
    minus_each,
    plus,
    size_of,
    value_of,
    wilds_as_jokers,
    with_cards,
)
from rummy_env._kernel.play import step
from rummy_experiments._games.melding.rough_melds import partners, roughly_loose
from rummy_experiments._luck.events import flag, seat_block

# The notes: the cards that fit the table or free a joker there, and the next player's outs and distance from going out.
_FITTING, _SWAPPING, _THEIR_OUTS, _THEIR_DISTANCE = range(4)


@kernel
def redo(state: State, entry: int) -> None:
    _, action, card, detail = read_event(entry)
    if action < START_SET:
        step(state, action)
    elif action == TOOK_DEEP:
        step(state, take_deep(card))
    elif action < LAYOFF_ON:
        play_step(state, action)
    else:  # the entry has the step that named the meld, and not the one that added the card
        end = HIGH
        if action < SWAP_ON:
            meld = state.live_view.table.melds[action - LAYOFF_ON]
            is_above = detail & STANDING_FOR == card_at((meld.low + meld.length) % 13, meld.suit) + 1
            is_above &= meld.low + meld.length <= state.live_view.rules.highest_place
            end = LOW if meld.is_run and not is_above else HIGH
        play_step(state, action)
        play_step(state, add_action(card, end))


@kernel
def drawer(view: ViewStruct, action: int) -> int:
    return view.mover if action == DRAW else view.caller if action == ALLOW else NOBODY


@kernel
def _places(rules: Struct) -> int:
    return ((2 << rules.highest_place) - (1 << rules.lowest_place)) * ACES


@kernel
def _outs(rules: Struct, cards: Multiset) -> Cards:
    """Where a set may repeat a suit, any pair of a rank will do."""
    found = outs(rules, cards.once)
    return found | ACES * ranks_in(cards.twice | partners(cards.once, 0) & cards.once) if rules.repeat_suits else found


@kernel
def _describe_hand(
    view: ViewStruct,
    seat: int,
    hand: Multiset,
    stock: Multiset,
    fitting: Cards,
    discards: bool,
    row: np.ndarray,
    at: int,
) -> tuple[int, bool, Cards, Cards, Card]:
    """Write 15 features of a hand, after its likely discard if it `discards`.

    Returns the cards that it must still get rid of, whether it may be able to open, its loose cards, its outs, and
    that discard.
    """
    rules, requirement, places = view.rules, view.requirements[seat], _places(view.rules)
    naturals, opened, lacking = wilds_as_jokers(rules, hand), has_opened(view.requirements[seat]), 0
    wilds, loose = naturals.jokers, Multiset(naturals.once, naturals.twice, naturals.thrice, 0)
    if not rules.by_contract:
        loose = roughly_loose(loose, places)
    elif not opened:
        lacking, loose = quick_fit(rules, requirement, hand)
    points = value_of(rules, hand) - value_of(rules, loose) - wilds * rules.values[JOKER]
    loose, thrown = minus_each(loose, fitting), NO_CARD
    paired = NO_CARDS if rules.by_contract else loose.once & partners(loose.once, places)
    if discards and loose.once:
        thrown = dearest(rules, loose.twice or loose.once & ~paired or loose.once)
        loose, hand = minus(loose, thrown), minus(hand, thrown)
        paired &= loose.once & partners(loose.once, places)
    mended = min(wilds, count(paired) // 2)
    left = max(size_of(loose) - 2 * mended - (0 if rules.by_contract else (wilds - mended) // 2), 0)
    points += wilds * (3 * rules.values[dearest(rules, paired)] if mended else 8)
    wanted = fitting if rules.by_contract and opened else _outs(rules, naturals) & ~naturals.once | _outs(rules, loose)
    short = lacking / 3 if rules.by_contract else max(requirement.points - points, 0) / 25
    chance = 4 / max(size_of(stock), 1)
    at = write_features(
        row, at, (left / 4, flag(left == 0), flag(left <= 1), flag(left <= 2), flag(left <= 4), 1.0 * wilds)
    )
    at = write_features(row, at, (value_of(rules, loose) / 30, value_of(rules, hand) / 60, count(paired) / 4))
    at = write_features(row, at, (short, flag(short == 0), flag(short < 0.4), flag(short < 0.7)))
    write_features(row, at, (chance * live(stock, wanted | fitting), chance * live(stock, _outs(rules, loose))))
    return left, not opened and short < (0.1 if rules.by_contract else 0.4), loose.once, wanted, thrown


@kernel
def describe_situation(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, notes: np.ndarray, row: np.ndarray
) -> tuple[Cards, Cards]:
    rules, contract = view.rules, view.rules.requirements[view.contract]
    turns_left = view.stock_size / rules.players if view.reshuffles == rules.reshuffles else 30.0
    at = write_features(
        row, 2, (min(turns_left, 30) / 15, max(1 - turns_left / 4, 0.0), min(view.turns / rules.players / 10, 3))
    )
    at = write_features(row, at, (flag(rules.take_discard == TAKE_NEVER), flag(rules.take_discard == TAKE_FREELY)))
    at = write_features(row, at, (contract.points / 50, cards_in(contract.sets) / 6, cards_in(contract.runs) / 6))
    fitting, top = layoffs(rules, view.table) & PACK, top_of_pile(view)
    at = write_features(row, at, (min(contract.wilds, 4) / 2, flag(seat != view.mover), count(fitting) / 8))
    write_features(row, at, (min(view.table.meld_count / 4, 3), 10 * stock.jokers / max(view.stock_size, 1)))
    is_tabled = rules.scoring == TABLED
    notes[_FITTING], notes[_SWAPPING] = fitting, swaps(rules, view.table)
    of_use, company = fitting | notes[_SWAPPING] | rules.wild_cards, NO_CARDS
    for offset in range(rules.players):
        other, at = (seat + offset) % rules.players, seat_block(offset)
        hand, opened = load(hands[other]), has_opened(view.requirements[other])
        left, _, loose, wanted, _ = _describe_hand(view, other, hand, stock, fitting, False, row, at)
        extra = view.laid[other] / 60 if is_tabled else flag(top != NO_CARD and has(wanted | fitting, top))
        calls_left = (rules.may_i_limit - view.calls[other]) / 3
        write_features(row, at + 15, (1.0, flag(opened), view.sizes[other] / 8, extra, calls_left))
        if offset == 0 and rules.take_discard == TAKE_ANY_DEPTH:
            of_use |= _outs(rules, with_cards(hand, view.pile[: view.pile_size]))
        if offset == 0:
            company = NO_CARDS if rules.by_contract else partners(loose, _places(rules))
            of_use |= wanted | (partners(hand.once, _places(rules)) if rules.by_contract and not opened else NO_CARDS)
        elif offset == 1:
            notes[_THEIR_OUTS], notes[_THEIR_DISTANCE] = _outs(rules, Multiset(loose, 0, 0, 0)), left
            of_use |= notes[_THEIR_OUTS] if left <= 4 and rules.take_discard != TAKE_NEVER else NO_CARDS
    return PACK & ~of_use & ~company, company & ~of_use


@kernel
def describe_outcome(
    view: ViewStruct, hands: np.ndarray, stock: Multiset, seat: int, card: Card, notes: np.ndarray, row: np.ndarray
) -> None:
    rules, hand, requirement = view.rules, plus(load(hands[seat]), card), view.requirements[seat]
    frees_a_joker = has(notes[_SWAPPING], card) and has_opened(requirement)
    described = plus(load(hands[seat]), JOKER) if frees_a_joker else hand
    left, may_open, loose, _, thrown = _describe_hand(view, seat, described, stock, notes[_FITTING], True, row, 0)
    feeds = thrown != NO_CARD and has(notes[_THEIR_OUTS], thrown)
    at = write_features(row, 15, (flag(feeds), flag(feeds and notes[_THEIR_DISTANCE] <= 3), flag(thrown == card)))
    at = write_features(
        row, at, (flag(has(rules.wild_cards, card)), flag(has(notes[_FITTING], card)), flag(has(loose, card)))
    )
    at = write_features(row, at, (flag(has(notes[_SWAPPING], card)), rules.values[card] / 10))
    if rules.take_discard == TAKE_ANY_DEPTH:
        with_pile = _outs(rules, with_cards(load(hands[seat]), view.pile[: view.pile_size]))
        write_features(row, 29, (flag(has(with_pile, card)), has(with_pile, card) * rules.values[card] / 10))
    if may_open or (left <= 1 and has_opened(requirement)):  # here a guess will not do
        kept = best_turn(rules, view.table, requirement, hand, scratch(STEPS))
        lays, goes_out = size_of(kept) < size_of(hand), size_of(kept) <= 1
        theirs = value_of(rules, load(hands[left_of(view, seat)])) / 60
        at = write_features(
            row, at, (flag(lays and may_open), flag(goes_out), goes_out * theirs, flag(goes_out and may_open))
        )
        write_features(row, at, (lays * size_of(kept) / 4, (value_of(rules, hand) - value_of(rules, kept)) / 60))
