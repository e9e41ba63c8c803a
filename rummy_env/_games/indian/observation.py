"""The observation of Indian Rummy, and its meld-aware features."""

import numpy as np

from rummy_env._games.indian.kernel.count import LAYOUT, arrange
from rummy_env._games.indian.kernel.distance import SURVEY, distance, survey
from rummy_env._games.indian.kernel.melds import has_pure_run, value, wilds_in
from rummy_env._games.indian.kernel.scoring import capped_count
from rummy_env._games.indian.kernel.state import PHASES
from rummy_env._games.indian.measures import live
from rummy_env._kernel.cards import NO_CARDS, each, has, index_of, only
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import TAKE, ViewStruct, allows, top_of_pile
from rummy_env._kernel.multisets import distinct, load, minus, plus
from rummy_env._kernel.observing import PLANES, STANDING, Slices, put, put_mask, put_planes, put_standing, seat_at

_PHASES = len(PHASES)
_POINTS_A_CARD = 5  # what the potential counts for each card to be replaced

SLICES = Slices(
    lengths={"cards": 53, "phases": _PHASES},
    plain=PLANES | {"cut wild": "cards"} | STANDING | {"dropped has_drawn": "seats", "reshuffles_left": "1"},
    features={
        "melded value spare improves outs_left count_left": "cards",
        "deadwood distance pure_run wilds outs take_gain take_distance": "1",
    },
)
_AT = SLICES.feature_starts()


@kernel
def write(view: ViewStruct, planes: np.ndarray, out: np.ndarray) -> int:
    players = view.rules.players
    at = put_mask(out, put_planes(view, planes), only(view.cut))
    at = put_standing(view, out, put_mask(out, at, view.wild_cards), _PHASES)
    for place in range(players):
        put(out, at + place, view.dropped[seat_at(view, place)])
        put(out, at + players + place, view.has_drawn[seat_at(view, place)])
    return put(out, at + 2 * players, min(view.rules.reshuffles - view.reshuffles, 3))


@kernel
def potential(view: ViewStruct) -> float:
    hand = load(view.hand)
    return -0.5 * capped_count(view, hand) - _POINTS_A_CARD * distance(view.wild_cards, hand, view.rules.hand_size)


@kernel
def write_features(view: ViewStruct, out: np.ndarray, at: int) -> int:
    out[at:] = 0
    hand, wild_cards, size, unseen = load(view.hand), view.wild_cards, view.rules.hand_size, unseen_cards(view)
    layout, found = scratch(LAYOUT), scratch(SURVEY)
    points = min(arrange(wild_cards, hand, layout), view.rules.max_count)
    to_replace = survey(wild_cards, hand, size, found)
    put_mask(out, at + _AT.melded, hand.once & ~wild_cards & ~layout.loose)
    put_mask(out, at + _AT.spare, found.spare)
    put_mask(out, at + _AT.improves, found.outs)
    for card in each((distinct(hand) | (only(top_of_pile(view)) if view.pile_size else NO_CARDS)) & ~wild_cards):
        out[at + _AT.value + index_of(card)] = value(only(card)) / 10
    for card in each(view.discardable):
        put(out, at + _AT.count_left + index_of(card), capped_count(view, minus(hand, card)) / 50)
        if has(found.spare, card):
            out[at + _AT.outs_left + index_of(card)] = live(unseen, found.outs_without[card]) / 20
    at = put(out, at + _AT.numbers, points / 50)
    at = put(out, at, to_replace / 5)
    at = put(out, at, has_pure_run(hand))
    at = put(out, at, wilds_in(wild_cards, hand) / 4)
    at = put(out, at, live(unseen, found.outs) / 20)
    if allows(view, TAKE):
        put(out, at, (points - capped_count(view, plus(hand, top_of_pile(view)))) / 25)
        out[at + 1] = has(found.outs, top_of_pile(view))
    return at + 2
