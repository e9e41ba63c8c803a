"""The best response to a policy in a tiny hand for two, by playing out every deal and every move.

A seat's *recall* is all that it has seen: the up-card, each move, and its own hand before the first and after each.
"""

from collections import defaultdict
from copy import copy
from itertools import combinations, permutations

from .cards import all_cards, minus
from .hand import Deal
from .knocking import KnockingHand


def every_deal(rules, upcard):
    """Those in which seat 0 plays first."""
    cards = minus(all_cards(rules), upcard)
    for first in combinations(cards, rules.hand_size):
        for second in combinations(minus(cards, *first), rules.hand_size):
            for stock in permutations(minus(cards, *first, *second)):
                yield Deal(1, [first, second], upcard, list(stock))


def after(hand, action):
    later = copy(hand)
    later.hands, later.stock, later.pile = list(hand.hands), list(hand.stock), list(hand.pile)
    later.play(action)
    later.moves, later.movers = (*hand.moves, action), (*hand.movers, hand.seat)
    later.recall = [(*seen, action, held) for seen, held in zip(hand.recall, later.hands, strict=True)]
    return later


def best_response_points(rules, policy, responder, upcards):
    """The responder's points a hand. `policy(hand)` gives the chance of each of the other seat's moves."""
    chances = {}

    def points(worlds):
        """The sum over these hands, each with its chance, when the responder does the best for each recall."""
        total, to_choose = 0, defaultdict(list)
        while worlds:
            hand, chance = worlds.pop()
            recall = hand.recall[hand.seat]
            if hand.outcome:
                total += chance * hand.outcome.scores[responder]
            elif hand.seat == responder:
                to_choose[recall].append((hand, chance))
            else:
                if recall not in chances:
                    chances[recall] = policy(hand)
                worlds += [(after(hand, action), chance * share) for action, share in chances[recall].items()]
        for alike in to_choose.values():
            actions = alike[0][0].legal_actions()
            total += max(points([(after(hand, action), chance) for hand, chance in alike]) for action in actions)
        return total

    hands = [KnockingHand(rules, deal) for upcard in upcards for deal in every_deal(rules, upcard)]
    for hand in hands:
        hand.moves = hand.movers = ()
        hand.recall = [(hand.deal.upcard, held) for held in hand.hands]
    return points([(hand, 1 / len(hands)) for hand in hands])
