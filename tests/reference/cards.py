"""Cards are strings such as "AS" and "JK". Several cards are a sorted tuple, in which twins appear twice."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
JOKER = "JK"
PACK = tuple(rank + suit for rank in RANKS for suit in SUITS)

# The places in a run are numbered from the low ace to the high one.
LOW_ACE, HIGH_ACE = 1, 14


def rank_at(place):
    return RANKS[(place - 1) % 13]


def number(card):
    """Ace 1 to king 13."""
    return RANKS.index(card[0]) + 1


def all_cards(rules):
    pack = tuple(card for card in PACK if card[0] in RANKS[: rules.ranks] and card[1] in SUITS[: rules.suits])
    return pack * rules.packs + (JOKER,) * rules.jokers


def is_wild(card, rules):
    return card == JOKER or (rules.wild_deuces and card[0] == "2")


def value(card, rules):
    """What a card counts in the hand."""
    if is_wild(card, rules):
        return rules.joker_penalty
    if card[0] == "A":
        return rules.ace_value
    return 10 if card[0] in "TJQK" else rules.low_value or number(card)


def total(cards, rules):
    return sum(value(card, rules) for card in cards)


def holds(hand, cards):
    return all(hand.count(card) >= cards.count(card) for card in cards)


def plus(hand, *cards):
    return tuple(sorted((*hand, *cards)))


def minus(hand, *cards):
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def distinct(cards):
    return sorted(set(cards))
