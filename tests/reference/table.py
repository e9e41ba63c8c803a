"""The middle of a turn in a game with a table: every meld, lay-off and swap, and all that they can lead to."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations

from .cards import distinct, holds, is_wild, minus, plus
from .melds import Run, Set, arrangements, melds_in, read_meld, replaced, write_melds
from .options import Contract, Options

WILD = "any wild card"


@dataclass(frozen=True)
class Turn:
    rules: Options
    hand: tuple
    table: tuple
    opened: bool  # has laid melds of their own
    contract: Contract | None = None
    owed: tuple = ()  # what must yet reach the table: a card taken from the pile, and a WILD for each swap
    just_opened: bool = False

    def after(self, action):
        """The turn after a `meld`, `layoff` or `swap`, or None if that is illegal."""
        verb, _, text = action.partition(" ")
        if verb != "meld":
            turn = dict(self.additions()).get(action)
        else:
            melds = tuple(read_meld(part, self.rules) for part in text.split("/"))
            turn = self.melding(melds) if all(melds) and self.may_meld(melds) else None
        return turn if turn and turn.can_finish() else None

    @property
    def whole_hand(self):
        return bool(self.contract and self.contract.whole_hand)

    @property
    def keeps_a_discard(self):
        """Whether a card is left, if one must be."""
        return bool(self.hand) or not self.rules.last_discard or self.whole_hand

    @lru_cache(maxsize=10_000)  # noqa: B019
    def can_finish(self):
        """Whether plays can put every card that is owed on the table."""
        if not self.owed or not self.keeps_a_discard:
            return self.keeps_a_discard
        return any(turn.can_finish() for turn in self.toward_the_debt())

    def toward_the_debt(self):
        """The turn after each play that could help. The pile is too large to try the others."""
        naturals = [card for card in self.owed if card != WILD and not is_wild(card, self.rules)]
        for action, turn in self.additions():
            meld = self.table[int(action.split()[-1])]
            leads_there = isinstance(meld, Run) and any(card[1] == meld.suit for card in naturals)
            if leads_there or turn.owed != self.owed or action.startswith("swap"):
                yield turn
        if not self.opened:
            if self.whole_hand or replace(self, opened=True, contract=None).can_finish():  # or no opening will do
                yield from (self.melding(melds) for melds in self.new_melds() if self.may_meld(melds))
        elif not self.contract:
            akin = self.hand
            if list(self.owed) == naturals:
                akin = tuple(card for card in akin if is_wild(card, self.rules) or set(card) & set(naturals[0]))
            turns = (self.melding((meld,)) for meld in melds_in(akin, self.rules))
            yield from (turn for turn in turns if turn.owed != self.owed)

    def futures(self, seen=None):
        """Every position that plays can reach, debts aside, each once, and plays that lead to it."""
        seen = {self} if seen is None else seen
        for action, turn in self.plays():
            if turn.keeps_a_discard and turn not in seen:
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
        """The melds worth trying: any number at once toward an opening, and otherwise one at a time."""
        if self.opened and self.contract:
            return []
        melds = melds_in(self.hand, self.rules)
        if self.contract:
            shapes = [(Run, size) for size in self.contract.runs] + [(Set, size) for size in self.contract.sets]
            return self.filling(shapes, self.hand, [meld for meld in melds if self.within_wild_limits([meld])])
        if self.opened or not self.rules.opening:
            return [(meld,) for meld in melds]
        return (chosen for chosen, _ in arrangements(self.hand, melds) if chosen)

    def filling(self, shapes, hand, candidates):
        """Every way to make, from one hand, a meld of each kind and size."""
        if not shapes:
            yield ()
            return
        candidates = [meld for meld in candidates if holds(hand, meld.cards)]
        for meld in candidates:
            if self.has_shape(meld, *shapes[0]):
                for others in self.filling(shapes[1:], minus(hand, *meld.cards), candidates):
                    yield (meld, *others)

    def has_shape(self, meld, kind, size):
        return isinstance(meld, kind) and (len(meld.cards) >= size if self.whole_hand else len(meld.cards) == size)

    def may_meld(self, melds):
        if not holds(self.hand, cards_of(melds)):
            return False
        if self.contract:
            return not self.opened and self.is_the_contract(melds)
        return self.opened or sum(meld.value() for meld in melds) >= self.rules.opening

    def is_the_contract(self, melds):
        shapes = [(Run, size) for size in sorted(self.contract.runs)] + [
            (Set, size) for size in sorted(self.contract.sets)
        ]
        in_order = sorted(melds, key=lambda meld: (isinstance(meld, Set), len(meld.cards)))
        runs = [meld for meld in melds if isinstance(meld, Run)]
        touching = any(
            one.suit == other.suit and one.places[-1] + 1 == other.low for one, other in permutations(runs, 2)
        )
        return (
            len(melds) == len(shapes)
            and all(self.has_shape(meld, *shape) for meld, shape in zip(in_order, shapes, strict=True))
            and self.within_wild_limits(melds)
            and (self.rules.runs_may_touch or not touching)
            and (not self.whole_hand or len(cards_of(melds)) == len(self.hand))
        )

    def within_wild_limits(self, melds):
        wilds = [sum(is_wild(card, self.rules) for card in meld.cards) for meld in melds]
        return sum(wilds) <= self.contract.wilds_in_all and max(wilds) <= self.contract.wilds_in_each

    def melding(self, melds):
        turn = self.laying(cards_of(melds), self.table + melds)
        return turn if self.opened else replace(turn, opened=True, just_opened=True)

    @property
    def may_lay_off(self):
        when = {"any": True, "opened": self.opened, "next-turn": self.opened and not self.just_opened}
        return when[self.rules.lay_off]

    @property
    def may_swap(self):
        return self.rules.swaps != "never" and (self.opened or not (self.contract or self.rules.opening))

    def additions(self):
        """Lay-offs and swaps, as text and the turn after."""
        for card in distinct(self.hand) if self.may_lay_off else ():
            for text, table in layoffs(card, self.table, self.rules).items():
                yield f"layoff {text}", self.laying([card], table)
            for at, meld in enumerate(self.table if self.may_swap else ()):
                if not is_wild(card, self.rules) and (swapped := meld.swap(card, self.rules)):
                    turn = self.laying([card], replaced(self.table, at, swapped))
                    owed = plus(turn.owed, WILD) if self.rules.swaps == "replay" else turn.owed
                    yield (
                        f"swap {card} {at}",
                        replace(turn, hand=plus(turn.hand, *minus(plus(meld.cards, card), *swapped.cards)), owed=owed),
                    )

    def laying(self, cards, table):
        owed = self.owed
        for card in cards:
            if card in owed:
                owed = minus(owed, card)
            elif WILD in owed and is_wild(card, self.rules):
                owed = minus(owed, WILD)
        return replace(self, hand=minus(self.hand, *cards), table=table, owed=owed)


def cards_of(melds):
    return [card for meld in melds for card in meld.cards]


def layoffs(card, table, rules):
    """Each place for a card on the table: its text, such as "JK=5H 2", and the table after."""
    return {
        f"{word} {at}": replaced(table, at, longer)
        for at, meld in enumerate(table)
        for word, longer in meld.layoffs(card, rules).items()
    }
