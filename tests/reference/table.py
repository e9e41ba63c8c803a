"""The middle of a turn in a game with a table: every meld, lay-off and swap, and all that they can lead to."""

from dataclasses import dataclass, replace

from .cards import JOKER, distinct, holds, is_wild, minus, plus
from .melds import Run, Set, arrangements, melds_in, read_meld, replaced, write_melds
from .options import Contract, Options


@dataclass(frozen=True)
class Turn:
    rules: Options
    hand: tuple
    table: tuple
    opened: bool
    contract: Contract | None = None
    owed: str | None = None  # a discard taken "to-meld" that has yet to reach the table

    def after(self, action):
        """The turn after a `meld`, `layoff` or `swap`, or None if that is illegal."""
        verb, _, text = action.partition(" ")
        if verb != "meld":
            turn = dict(self.additions()).get(action)
        else:
            melds = tuple(read_meld(part, self.rules) for part in text.split("/"))
            turn = self.melding(melds) if all(melds) and self.may_meld(melds) else None
        return turn if turn and turn.hand and turn.can_finish() else None

    def can_finish(self):
        return not self.owed or any(not turn.owed for _, turn in self.futures())

    def futures(self, seen=None):
        """Every position that plays can reach with a card kept to discard, each once, and plays that lead to it."""
        seen = {self} if seen is None else seen
        for action, turn in self.plays():
            if turn.hand and turn not in seen:
                seen.add(turn)
                yield [action], turn
                for actions, later in turn.futures(seen):
                    yield [action, *actions], later

    def plays(self):
        yield from self.additions()
        for melds in self.new_melds():
            if self.may_meld(melds):
                yield f"meld {write_melds(melds, self.rules)}", self.melding(melds)

    def new_melds(self):
        """The melds worth trying: one at a time once open, and any number at once before."""
        melds = melds_in(self.hand, self.rules)
        if self.opened:
            return [] if self.contract else [(meld,) for meld in melds]
        if self.contract:
            shapes = [(Run, size) for size in self.contract.runs] + [(Set, size) for size in self.contract.sets]
            return filling(shapes, self.hand, [meld for meld in melds if self.within_wild_limits([meld])])
        return (chosen for chosen, _ in arrangements(self.hand, melds) if chosen)

    def may_meld(self, melds):
        if not holds(self.hand, cards_of(melds)):
            return False
        if not self.contract:
            return self.opened or sum(meld.value() for meld in melds) >= self.rules.opening
        return (
            not self.opened
            and sorted(len(meld.cards) for meld in melds if isinstance(meld, Set)) == sorted(self.contract.sets)
            and sorted(len(meld.cards) for meld in melds if isinstance(meld, Run)) == sorted(self.contract.runs)
            and self.within_wild_limits(melds)
        )

    def within_wild_limits(self, melds):
        wilds = [sum(is_wild(card, self.rules) for card in meld.cards) for meld in melds]
        return sum(wilds) <= self.contract.wilds_in_all and max(wilds) <= self.contract.wilds_in_each

    def melding(self, melds):
        return self.laying(cards_of(melds), self.table + melds)

    def additions(self):
        """Lay-offs and swaps, as text and the turn after."""
        for card in distinct(self.hand) if self.opened else ():
            for text, table in layoffs(card, self.table, self.rules).items():
                yield f"layoff {text}", self.laying([card], table)
            for at, meld in enumerate(self.table):
                if card != JOKER and not self.contract and (swapped := meld.swap(card)):
                    turn = self.laying([card], replaced(self.table, at, swapped))
                    yield f"swap {card} {at}", replace(turn, hand=plus(turn.hand, JOKER))

    def laying(self, cards, table):
        owed = None if self.owed in cards else self.owed
        return replace(self, hand=minus(self.hand, *cards), table=table, opened=True, owed=owed)


def cards_of(melds):
    return [card for meld in melds for card in meld.cards]


def layoffs(card, table, rules):
    """Each place for a card on the table: its text, such as "JK=5H 2", and the table after."""
    return {
        f"{word} {at}": replaced(table, at, longer)
        for at, meld in enumerate(table)
        for word, longer in meld.layoffs(card, rules).items()
    }


def filling(shapes, hand, candidates):
    """Every way to make, from one hand, a meld of each kind and size."""
    if not shapes:
        yield ()
        return
    for meld in candidates:
        if (type(meld), len(meld.cards)) == shapes[0] and holds(hand, meld.cards):
            for others in filling(shapes[1:], minus(hand, *meld.cards), candidates):
                yield (meld, *others)
