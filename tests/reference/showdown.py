"""Who wins a hand of Gin or Knock Rummy, and who pays what."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from .cards import all_cards, minus, number, plus, total
from .melds import arrangements, deadwood, melds_in, replaced


@dataclass(frozen=True)
class Outcome:
    ending: str
    scores: list
    winners: list


def settle(ending, winners, owed):
    """Every loser pays what they owe, and the winners share it evenly."""
    pot = sum(points for seat, points in enumerate(owed) if seat not in winners)
    scores = [Fraction(pot, len(winners)) if seat in winners else -points for seat, points in enumerate(owed)]
    return Outcome(ending, scores, winners)


def lowest_wins(counts):
    """The end of a hand whose stock ran out: the lowest count wins the differences."""
    lowest = min(counts)
    winners = [seat for seat, count in enumerate(counts) if count == lowest]
    return settle("stock", winners, [count - lowest for count in counts])


def knockers_layout(hand, rules):
    """Least deadwood; then fewest outside cards that could be laid off directly; then the lowest melds."""

    def preference(arrangement):
        melds, _ = arrangement
        fitting = [card for card in minus(all_cards(rules), *hand) if any(meld.layoffs(card, rules) for meld in melds)]
        spelled = sorted(sorted((number(card), card[1]) for card in meld.cards) for meld in melds)
        return len(fitting), spelled

    least = deadwood(hand, rules)
    best = [(melds, rest) for melds, rest in arrangements(hand, melds_in(hand, rules)) if total(rest, rules) == least]
    return min(best, key=preference)[0]


@lru_cache(maxsize=10_000)
def deadwood_after_layoffs(hand, table, rules):
    least = deadwood(hand, rules)
    for card in hand:
        for at, meld in enumerate(table):
            for longer in meld.layoffs(card, rules).values():
                least = min(least, deadwood_after_layoffs(minus(hand, card), replaced(table, at, longer), rules))
    return least


def gin_showdown(hands, knocker, rules):
    knocked = deadwood(hands[knocker], rules)
    if knocked == 0:
        bonus = rules.big_gin_bonus if len(hands[knocker]) > rules.hand_size else rules.gin_bonus
        return settle("gin", [knocker], [deadwood(hand, rules) + bonus for hand in hands])

    table = knockers_layout(hands[knocker], rules)
    counts = [
        knocked if seat == knocker else deadwood_after_layoffs(hand, table, rules) for seat, hand in enumerate(hands)
    ]
    opponents = [(knocker + step) % len(hands) for step in range(1, len(hands))]
    rival = min(opponents, key=lambda seat: counts[seat])
    if counts[rival] > knocked or (counts[rival] == knocked and not rules.tie_undercuts):
        return settle("knock", [knocker], [count - knocked for count in counts])

    owed = [count - counts[rival] for count in counts]
    owed[knocker] += rules.undercut_bonus
    return settle("undercut", [rival], owed)


def knock_showdown(hands, knocker, rules):
    counts = [deadwood(hand, rules) for hand in hands]
    if knocker is None:
        return lowest_wins(counts)

    owed = [count - min(counts) for count in counts]
    rivals = [seat for seat, count in enumerate(counts) if count == min(counts) and seat != knocker]
    if counts[knocker] == 0:
        return settle("gin", [knocker], [points + rules.gin_bonus for points in owed])
    if not rivals:
        return settle("knock", [knocker], [points + rules.knock_bonus for points in owed])
    if owed[knocker]:
        owed[knocker] += rules.undercut_bonus
    return settle("undercut", rivals, owed)


def showdown(hands, knocker, rules):
    """The outcome, from the hands after the knocker's discard."""
    return (gin_showdown if rules.game == "gin" else knock_showdown)([plus(hand) for hand in hands], knocker, rules)
