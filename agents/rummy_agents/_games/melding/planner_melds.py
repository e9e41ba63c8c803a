"""The planner in a game with no contracts, where a hand may make any melds."""

from typing import Any

from rummy_agents._games.melding.deep_takes import best_deep_take
from rummy_agents._games.melding.greedy import could_ever_meld
from rummy_env._games.melding.kernel.melds import SHORTEST_MELD, top_points
from rummy_env._games.melding.kernel.state import NEVER, TAKE_ANY_DEPTH
from rummy_env._games.melding.kernel.table import layoffs, swaps
from rummy_env._games.melding.measures import (
    danger,
    feeders,
    left_by_lay_down,
    left_once_open,
    live,
    nearly_fitting,
    outs,
    own_melds,
    partners,
    turns_to_spare,
)
from rummy_env._kernel.cards import NO_CARD, Card, Cards, count, each, has, rank_of
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.concealed import unseen_cards
from rummy_env._kernel.layout import PENALTY, TABLED, ViewStruct, left_of
from rummy_env._kernel.multisets import Multiset, copies, load, minus, plus, size_of, with_cards

# Weights for rating a hand. The unit is one out: an unseen card that would complete a meld.
OPENING_POINT = 0.1  # added to an out for each point that its meld would count toward the opening
PARTNER = 0.2  # an unseen card that would make a pair
FITTING = 6.0  # a card in hand that can be laid off
NEARLY_FITTING = 1.5  # one that could be after one more lay-off
POINT_AT_RISK = 0.5  # shedding a point when the hand is about to end
NOT_FEEDING = 4.0  # the penalty for a discard that another player could put down
FEEDING_A_POINT = 0.3  # and for each of its points, where tabled cards score

# Where tabled cards score, a card in the hand is a chance to score while the hand has long to run, and a loss after.
BURDEN, BURDEN_IN_DANGER = -0.5, 2.0


@kernel
def holds_back(view: ViewStruct, params: Any) -> bool:
    """Whether to keep melds in the hand, in the hope of going out in one turn."""
    rules = view.rules
    if rules.scoring == TABLED or view.first_laid[view.seat] != NEVER or view.turns // rules.players >= params.hold:
        return False
    if rules.take_discard == TAKE_ANY_DEPTH or view.requirements[view.seat].waiting:
        return False
    if turns_to_spare(view) <= params.alarm:
        return False
    left = size_of(left_by_lay_down(view, load(view.hand)))
    # A penalty is paid to nobody, so a larger table adds to the risk of holding back and not to its reward.
    return left > 1 and (rules.scoring != PENALTY or left <= 16 - 3 * rules.players)


@kernel
def takes(view: ViewStruct, card: Card) -> bool:
    """Whether the discard brings the opening nearer or, once that is in hand, going out."""
    hand, needed = load(view.hand), view.requirements[view.seat].points
    taken = plus(hand, card)
    if needed > 0:
        loose, points = own_melds(view.rules, hand)
        if points < needed:
            then_loose, then_points = own_melds(view.rules, taken)
            return then_points >= needed or (then_points > points and size_of(then_loose) <= size_of(loose))
    left = left_once_open(view, taken)
    return copies(left, card) == 0 and size_of(left) <= size_of(left_once_open(view, hand))


@kernel
def calls_may_i(view: ViewStruct, params: Any, card: Card) -> bool:
    """Two more cards put off going out, so it calls only to open, or where tabled cards score."""
    if params.call in (0, 1):
        return params.call == 1
    pays = view.rules.scoring == TABLED or view.requirements[view.seat].points > 1
    return pays and takes(view, card)


@kernel
def deep_take(view: ViewStruct, params: Any) -> Card:
    """The card down to which to take the pile, or NO_CARD."""
    if view.rules.scoring == TABLED:
        return best_deep_take(view, BURDEN + params.caution * BURDEN_IN_DANGER * danger(view))
    return best_deep_take(view, BURDEN_IN_DANGER)


@kernel
def _feeding(view: ViewStruct) -> Cards:
    """As `feeders`. Where the pile may be taken to any depth, its cards are as good as in the next player's hand."""
    if view.rules.take_discard != TAKE_ANY_DEPTH:
        return feeders(view)
    theirs = with_cards(load(view.known[left_of(view, view.seat)]), view.pile[: view.pile_size])
    return feeders(view) | outs(view.rules, theirs.once)


@kernel
def meld_outlook(rules: Struct, loose: Cards, unseen: Multiset, shortfall: int) -> float:
    """The weighted outs and partners of some unmelded cards. `shortfall` is the points that the opening still needs."""
    worth = 0.0
    for out in each(outs(rules, loose)):
        points = min(SHORTEST_MELD * top_points(rank_of(out)), shortfall)
        worth += copies(unseen, out) * (1 + OPENING_POINT * points)
    for card in each(loose):
        worth += PARTNER * live(unseen, partners(rules, card))
    return worth


@kernel
def best_discard(view: ViewStruct, params: Any, choices: Cards) -> Card:
    """The loose card whose loss leaves the best outlook."""
    rules, hand, unseen = view.rules, load(view.hand), unseen_cards(view)
    loose, points = own_melds(rules, hand)
    shortfall = max(view.requirements[view.seat].points - points, 0)
    if not shortfall:
        loose = left_once_open(view, hand)
    if not choices & loose.once:
        return _least_missed(view, choices)
    fitting, feeding = layoffs(rules, view.table) | swaps(rules, view.table), _feeding(view)
    near, risk = nearly_fitting(view, unseen, loose.once), params.caution * POINT_AT_RISK * danger(view)
    best, most = NO_CARD, -1e9
    for card in each(choices & loose.once):
        rest = minus(loose, card).once
        worth = FITTING * count(rest & fitting) + NEARLY_FITTING * count(rest & near)
        if could_ever_meld(rules, size_of(hand)):
            worth += meld_outlook(rules, rest, unseen, shortfall)
        gift = NOT_FEEDING + FEEDING_A_POINT * rules.values[card] * (rules.scoring == TABLED)
        worth += risk * rules.values[card] - params.safety * gift * has(feeding, card)
        if worth > most:
            best, most = card, worth
    return best


@kernel
def _least_missed(view: ViewStruct, choices: Cards) -> Card:
    """For a hand with nothing loose: the discard that leaves most melded."""
    best, most = NO_CARD, -1
    for card in each(choices):
        points = own_melds(view.rules, minus(load(view.hand), card))[1]
        if points > most:
            best, most = card, points
    return best
