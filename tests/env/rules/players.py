"""Ways to deal and to play that reach the corners of the rules, which random play seldom does."""

from itertools import islice

import rummy_agents
import rummy_env
from tests import reference
from tests.reference.cards import JOKER, PACK, RANKS, SUITS, all_cards, is_wild, number
from tests.reference.melds import Run, melds_in, write_melds

LENIENT = {wild: reference.options("kentucky", wild_deuces=wild) for wild in (False, True)}


def at_random(view, rng):
    return rng.choice(view.legal_actions())


def sensibly(view, rng):
    """Collect cards that go together, and usually knock, declare, lay down or call when that is allowed."""
    kinds = {}
    for action in view.legal_actions():
        kinds.setdefault(action.kind, []).append(action)
    for kind, keenness in (("big-gin", 1), ("declare", 0.8), ("drop", 0.02), ("lay-down", 0.8), ("kentucky", 0.7)):
        if kind in kinds and rng.random() < keenness:
            return rng.choice(kinds[kind])
    kinds.pop("drop", None)
    if "discard" in kinds:
        knocks = "knock" in kinds and rng.random() < (0.2 if view.rules.game == "knock" else 0.5)
        return min(kinds["knock" if knocks else "discard"], key=lambda action: use(action.card, view) + rng.random())
    deep_takes = [action for action in kinds.get("take", []) if action.card]
    if deep_takes and rng.random() < 0.6:
        return rng.choice(deep_takes)
    claims = kinds.pop("take", []) + kinds.pop("may-i", [])
    if claims and (not kinds or use(view.discard_pile[-1], view) + 2 * rng.random() > 4):
        return claims[0]
    return rng.choice(rng.choice(list(kinds.values())))


def use(card, view):
    """How well a card goes with the rest of a hand."""
    if is_wild(card, view.rules) or card[0] == view.details.get("wild_rank"):
        return 20
    others = {other for other in view.hand if other != card and not is_wild(other, view.rules)}
    in_sets = sum(2 for other in others if other[0] == card[0])
    in_runs = sum(max(0, 3 - abs(number(other) - number(card))) for other in others if other[1] == card[1])
    return in_sets + in_runs


def built_in(name, rules):
    """One of the shipped agents, in every seat."""
    seats = [rummy_agents.make(name).bind(rules, seat=seat, seed=seat) for seat in range(rules.players)]
    return lambda view, rng: seats[view.seat].act(view)


def meld_heavy_deal(rules, rng, contract=None):
    """Each hand comes mostly from a few neighbouring ranks or from one suit, and the first are rich in jokers."""
    spare, hands = list(all_cards(rules)), []
    size = rules.cards_dealt(rules.contract((contract or 1) - 1))
    low = rng.randrange(13)
    for _ in range(rules.players):
        suits, ranks = rng.choice([(4, 4), (3, 5), (2, 7), (1, 13)])
        suits, ranks = rng.sample(SUITS, suits), (RANKS * 3)[(start := low + rng.randrange(3)) : start + ranks]
        favoured = {card for card in spare if card == JOKER or (card[0] in ranks and card[1] in suits)}
        spare.sort(key=lambda card, favoured=favoured: rng.random() * (1 if card in favoured else 25))
        hands.append(spare[:size])
        del spare[:size]
    return rummy_env.Deal(hands=hands)


def proposals(turn, rng):
    """Plays that are legal or nearly so, made without regard to the opening, the ace, a debt or the last card."""
    plays = []
    lenient = LENIENT[turn.rules.wild_deuces]
    if melds := melds_in(turn.hand, lenient):
        plays += [f"meld {write_melds(rng.choices(melds, k=many), lenient)}" for many in (1, 1, 2, 3)]
    for at, meld in enumerate(turn.table):
        card = rng.choice(turn.hand)
        plays.append(f"swap {card} {at}")
        if isinstance(meld, Run) and is_wild(card, turn.rules):
            card += "=" + rng.choice([other for other in PACK if other[1] == meld.suit])
        plays.append(f"layoff {card} {at}")
    likely = [text for text, _ in islice(turn.plays(), 20)]
    return [play for some in (plays, likely) for play in rng.sample(some, min(len(some), 2))]


def try_typed_plays(lockstep, rng):
    """Both engines make, or both refuse, each of a few plays."""
    hand = lockstep.hand
    for play in proposals(hand.turn(), rng):
        if not hand.outcome:
            (lockstep.play if hand.turn().after(play) else lockstep.refuses)(play)


def play_out(lockstep, player, rng):
    while not lockstep.game.is_over:
        lockstep.play(player(lockstep.game.view(), rng))
    return lockstep
