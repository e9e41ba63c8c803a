"""The observation of the games with a table, and its meld-aware features."""

import numpy as np

from rummy_env._games.melding.contracts import cards_short, quick_fit
from rummy_env._games.melding.kernel.actions import LAY_DOWN, MAX_MELDS, NO_STEP, SWAP_ON
from rummy_env._games.melding.kernel.melds import LONGEST_RUN, SHORTEST_MELD
from rummy_env._games.melding.kernel.requirements import has_opened, tallied
from rummy_env._games.melding.kernel.state import ANSWERING, DISCARDING, PHASES, TAKE_ANY_DEPTH
from rummy_env._games.melding.kernel.table import DRAFTING, layoffs, swaps, target
from rummy_env._games.melding.measures import feeders, left_by_lay_down, left_once_open, live, outs, own_melds, partners
from rummy_env._kernel.cards import JOKER, NO_CARD, NO_CARDS, count, each, has, index_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import NOBODY, TABLED, ViewStruct, allows, top_of_pile
from rummy_env._kernel.multisets import Multiset, copies, distinct, load, minus, plus, size_of, value_of
from rummy_env._kernel.observing import (
    PLANES,
    STANDING,
    WIDTH,
    Slices,
    alone,
    put,
    put_choice,
    put_mask,
    put_planes,
    put_standing,
    seat_at,
    tally_cards,
)

_PHASES = len(PHASES)
_POINTS_A_CARD = 10  # what the potential counts for each card that a contract lacks

SLICES = Slices(
    lengths={"cards": 53, "phases": _PHASES, "melds": MAX_MELDS},
    plain=PLANES
    | {"table layoffs swaps must_meld in_progress": "cards", "melds": "melds 6", "aim": "3"}
    | STANDING
    | {"opened points_down calls_left caller": "seats", "sets_needed runs_needed": "11"}
    | {"wilds_allowed wilds_in_each points_needed reshuffles_left": "1"},
    features={
        "melded value wild discard_cost partners outs_lost open_partners feeds": "cards",
        "deadwood loose_cards meld_points distance outs lay_down_leaves lay_down_value fewest_cards cards_short": "1",
        "take_melds take_gain take_distance": "1",
    },
    optional=lambda rules: {"pile_depth": "cards"} if rules.take_discard == "deep" else {},
)
_AT = SLICES.feature_starts()


@kernel
def _write_table(view: ViewStruct, out: np.ndarray, at: int) -> int:
    rules, table, aim = view.rules, view.table, view.table.aim
    in_progress, rows = at + 4 * WIDTH, at + 5 * WIDTH
    out[at : rows + 6 * MAX_MELDS] = 0
    put_mask(out, at + WIDTH, layoffs(rules, table))
    put_mask(out, at + 2 * WIDTH, swaps(rules, table))
    if view.mover != NOBODY:
        owed = view.requirements[view.mover]
        put_mask(out, at + 3 * WIDTH, alone(owed.card) | (alone(JOKER) if owed.owed_wilds else NO_CARDS))
    for number in range(table.meld_count + (aim == DRAFTING)):
        meld, row = table.melds[number], rows + 6 * number
        tally_cards(out, at, table.cards[number, : meld.length])
        if aim != NO_STEP and number == target(table):
            tally_cards(out, in_progress, table.cards[number, : meld.length])
        out[row + meld.is_run] = 1
        out[row + 2], out[row + 3] = meld.is_run * (meld.suit + 1) / 4, meld.low / 13
        out[row + 4], out[row + 5] = meld.length / 10, meld.wilds / 4
    kind = -1 if aim == NO_STEP else (aim != DRAFTING) + (aim >= SWAP_ON)
    return put_choice(out, rows + 6 * MAX_MELDS, kind, 3)


@kernel
def _write_requirements(view: ViewStruct, out: np.ndarray, at: int) -> int:
    rules, players, requirement = view.rules, view.rules.players, view.requirements[view.seat]
    for place in range(players):
        seat = seat_at(view, place)
        put(out, at + place, has_opened(view.requirements[seat]))
        put(out, at + players + place, view.laid[seat] / 100)
        put(out, at + 2 * players + place, (rules.may_i_limit - view.calls[seat]) / 3)
        put(out, at + 3 * players + place, view.phase == ANSWERING and view.caller == seat)
    at += 4 * players
    for tally in (requirement.sets, requirement.runs):
        for length in range(SHORTEST_MELD, LONGEST_RUN + 1):
            at = put(out, at, tallied(tally, length))
    at = put(out, at, min(requirement.wilds, 4) / 4)
    at = put(out, at, min(requirement.wilds_in_each, 4) / 4)
    at = put(out, at, max(requirement.points, 0) / 50)
    return put(out, at, min(rules.reshuffles - view.reshuffles, 3))


@kernel
def write(view: ViewStruct, planes: np.ndarray, out: np.ndarray) -> int:
    at = _write_table(view, out, put_planes(view, planes))
    at = _write_requirements(view, out, put_standing(view, out, at, _PHASES))
    return _write_depths(view, out, at) if view.rules.take_discard == TAKE_ANY_DEPTH else at


@kernel
def _write_depths(view: ViewStruct, out: np.ndarray, at: int) -> int:
    """For each card in the pile, how many cards would be taken with it."""
    put_mask(out, at, NO_CARDS)
    for place in range(view.pile_size):
        put(out, at + index_of(view.pile[place]), (view.pile_size - place) / 10)
    return at + WIDTH


@kernel
def _wants_contract(view: ViewStruct) -> bool:
    return view.rules.by_contract != 0 and not has_opened(view.requirements[view.seat])


@kernel
def _fit(view: ViewStruct, hand: Multiset) -> tuple[int, Multiset]:
    """How many cards a hand is from its contract or, with none to lay, from being all down; and its loose cards."""
    if _wants_contract(view):
        return quick_fit(view.rules, view.requirements[view.seat], hand)
    at_rest = view.mover != NOBODY and view.table.aim == NO_STEP
    loose = left_once_open(view, hand) if at_rest else own_melds(view.rules, hand)[0]
    return size_of(loose), loose


@kernel
def potential(view: ViewStruct) -> float:
    distance, loose = _fit(view, load(view.hand))
    if _wants_contract(view):
        return -1.0 * _POINTS_A_CARD * distance
    return 1.0 * (view.rules.scoring == TABLED) * view.laid[view.seat] - value_of(view.rules, loose)


@kernel
def _write_cards(view: ViewStruct, distance: int, loose: Multiset, out: np.ndarray, at: int) -> int:
    """How each held card, and the top discard, lies. Return the live outs of the loose cards."""
    rules, hand, unseen, feeding = view.rules, load(view.hand), unseen_cards(view), feeders(view)
    near = (hand.once if _wants_contract(view) else loose.once) & ~rules.wild_cards
    live_outs = live(unseen, outs(rules, near))
    for card in each(distinct(hand) | alone(top_of_pile(view))):
        column = at + index_of(card)
        out[column + _AT.melded] = copies(hand, card) > copies(loose, card)
        put(out, column + _AT.value, rules.values[card] / 10)
        out[column + _AT.wild], out[column + _AT.feeds] = has(rules.wild_cards, card), has(feeding, card)
        if has(view.discardable, card) and not copies(loose, card):
            put(out, column + _AT.discard_cost, (_fit(view, minus(hand, card))[0] - distance) / 2)
        if not has(rules.wild_cards, card):
            others = near if has(loose.twice, card) else near & ~alone(card)
            out[column + _AT.partners] = count(partners(rules, card) & near) / 2
            out[column + _AT.open_partners] = live(unseen, partners(rules, card)) / 10
            lost = live(unseen, outs(rules, near | alone(card))) - live(unseen, outs(rules, others))
            put(out, column + _AT.outs_lost, lost / 4)
    return live_outs


@kernel
def _write_take(view: ViewStruct, distance: int, loose: Multiset, out: np.ndarray, at: int) -> int:
    """What holding the top discard too would change."""
    top = top_of_pile(view)
    if view.mover == view.seat and view.phase != DISCARDING and top != NO_CARD:
        distance_then, loose_then = _fit(view, plus(load(view.hand), top))
        out[at] = copies(loose_then, top) <= copies(loose, top)
        put(out, at + 1, (value_of(view.rules, loose) - value_of(view.rules, loose_then)) / 25)
        put(out, at + 2, (distance - distance_then) / 2)
    return at + 3


@kernel
def write_features(view: ViewStruct, out: np.ndarray, at: int) -> int:
    out[at:] = 0
    rules, hand = view.rules, load(view.hand)
    distance, loose = _fit(view, hand)
    live_outs = _write_cards(view, distance, loose, out, at)
    left = left_by_lay_down(view, hand) if allows(view, LAY_DOWN) else hand
    fewest = size_of(hand)
    for place in range(1, rules.players):
        size = view.sizes[seat_at(view, place)]
        fewest = size if place == 1 else min(fewest, size)
    at += _AT.numbers
    for number in (
        value_of(rules, loose) / 50,
        size_of(loose) / 5,
        own_melds(rules, hand)[1] / 50,
        distance / 5,
        live_outs / 10,
        size_of(left) / 5,
        (value_of(rules, hand) - value_of(rules, left)) / 50,
        fewest / 5,
        max(cards_short(view), 0) / 2,
    ):
        at = put(out, at, number)
    return _write_take(view, distance, loose, out, at)
