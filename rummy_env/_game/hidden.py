"""Playing a hand of which some cards were never seen.

The engine needs a whole deal, so each hidden card has a stand-in. When a move shows a card, it changes places with one
of its player's stand-ins, and the hand is played again up to there. What a seat with no hidden cards sees is then just
what it saw at the real table.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rummy_env._base.errors import CardError, IllegalAction, RecordError
from rummy_env._game.deal import WholeDeal, unstacked
from rummy_env._game.game import Game
from rummy_env._game.record import HIDDEN
from rummy_env._kernel import entry
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME, NAMES, card_name, check_supply, words


class Place(NamedTuple):
    """Where a card lay: in the pack as it was dealt, which is pile 0, or in a later reshuffled stock."""

    pile: int
    depth: int


class Play(NamedTuple):
    """A kind of move, and the cards that it names."""

    kind: str
    cards: Sequence[str]

    @classmethod
    def of(cls, text: str) -> "Play":
        if text.endswith(HIDDEN):
            return cls(text.removesuffix(HIDDEN).strip(), ())
        action = Action(text)
        return cls(action.kind, [action.card] if action.card else [word[:2] for meld in action.melds for word in meld])


def cards_or_hidden(text: str) -> list[str]:
    return [word if word == HIDDEN else card_name(word) for word in words(text)]


class Reconstruction:
    """A deal that fits all that has been seen of a hand so far.

    Args:
        blank: the game at the deal, with any cards.
        cards: the pack in dealing order, with `HIDDEN` for each card that is not known.

    Attributes:
        game: the hand so far. Of what depends on hidden cards, nothing in it is true.
        actions: the moves that were made in it.
        ending: any last move that cannot be checked or shown, as it lays out or throws a hidden card.
    """

    def __init__(self, blank: Game, dealer: int, cards: Sequence[str]) -> None:
        pack, named = blank.rules.pack, [card for card in cards if card != HIDDEN]
        check_supply(named, pack)
        if len(cards) != len(pack):
            raise RecordError(f"the deal has {len(cards)} cards, hidden ones included, and the pack has {len(pack)}")
        spare = list((Counter(pack) - Counter(named)).elements())
        self._blank, self._dealer = blank, dealer
        self._piles = [[spare.pop() if card == HIDDEN else card for card in cards]]
        self._stand_ins = {Place(0, depth) for depth, card in enumerate(cards) if card == HIDDEN}
        self._unseen = set(self._stand_ins)  # a card that is shown later may have come from any of its player's places
        self.actions: list[str] = []
        self.ending: str | None = None
        self._shown_by_mover: Sequence[str] = ()
        self._play_again()
        self._sizes = self.game._hands[-1].sizes
        seats = [seat for seat, size in enumerate(self._sizes) for _ in range(size)]
        self._holders = {Place(0, depth): seat for depth, seat in enumerate(seats)}
        self._hidden_seats = {seat for place, seat in self._holders.items() if place in self._stand_ins}

    def _play_again(self) -> None:
        self.game = game = self._blank.copy()
        game._deals_on, game._live["dealer"] = False, self._dealer
        game._pack[:] = [CODES[card] for card in self._piles[0]]
        entry.deal_pack(game._state)
        game._note_deal()
        for action in self.actions:
            pile = self.reshuffles
            game.play(action)
            if self.reshuffles > pile:
                game._stock[:] = [CODES[card] for card in self._piles[self.reshuffles]]

    @property
    def reshuffles(self) -> int:
        return int(self.game._live["reshuffles"])

    @property
    def _top(self) -> Place:
        return Place(self.reshuffles, len(self._piles[self.reshuffles]) - len(self.game._stock))

    def _at(self, place: Place) -> str:
        return self._piles[place.pile][place.depth]

    def _stand_ins_of(self, seat: int) -> list[Place]:
        return [place for place, holder in self._holders.items() if holder == seat and place in self._stand_ins]

    def _put(self, card: str, places: Iterable[Place]) -> Place | None:
        """Bring a card to the first of these places that could have had it, if any could."""
        sources = {place.pile: place for place in sorted(self._stand_ins) if self._at(place) == card}
        for place in places:
            if (source := sources.get(place.pile)) is not None:
                pile = self._piles[place.pile]
                pile[source.depth], pile[place.depth] = pile[place.depth], card
                self._stand_ins.remove(place)
                return place
        return None

    def _elsewhere(self, card: str) -> str:
        return "it has been seen elsewhere" if card in self.game.rules.pack else "it is not in this game's pack"

    def stack(self, cards: Sequence[str]) -> None:
        """Learn the top cards of the stock, of which some may stay `HIDDEN`."""
        pile, top = self._top
        for depth, card in enumerate(cards[: len(self.game._stock)], top):
            if card != HIDDEN and not self._put(card, [Place(pile, depth)]):
                raise CardError(f"{card} cannot be in the stock: {self._elsewhere(card)}")
            self._unseen -= {Place(pile, depth)} - self._stand_ins
        if cards:
            self._play_again()

    def _known_in(self, seat: int) -> Counter[str]:
        return Counter(self.game.view(seat).hand) - Counter(map(self._at, self._stand_ins_of(seat)))

    def _reveal(self, seat: int, cards: Counter[str]) -> None:
        if not (lacking := cards - self._known_in(seat)):
            return
        try:
            for card in lacking.elements():
                if not (places := self._stand_ins_of(seat)):
                    raise CardError(f"{card} is not in that hand, all of whose cards are known")
                if not self._put(card, places):
                    raise CardError(f"{card} cannot be in that hand: {self._elsewhere(card)}")
        finally:
            self._play_again()

    def foresee(self, plays: Iterable[Play]) -> None:
        """Give the mover the cards of its next move, and those for the rest of its turn, on which that may depend."""
        view, gained, needed = self.game.view(), Counter[str](), Counter[str]()
        if view.seat not in self._hidden_seats:
            return
        for number, (kind, cards) in enumerate(plays):
            if kind == "take" and not number:
                pile = view.discard_pile[::-1]
                gained += Counter(pile[: pile.index(cards[0]) + 1 if cards and cards[0] in pile else 1])
                continue
            if not number and view.phase != "discard":
                return
            needed, gained = needed + (Counter(cards) - gained), gained - Counter(cards)
            gained[JOKER_NAME] += kind == "swap"
            with suppress(*[CardError] * bool(number)):  # a later move is refused when it comes
                self._reveal(view.seat, needed)
            if kind == "discard":
                return

    def show(self, seat: int, cards: Sequence[str], last: Play) -> None:
        """Learn, just before the hand's last move, the cards that a seat will be left with."""
        view = self.game.view()
        played = last.cards if seat == view.seat and view.phase == "discard" else ()
        is_face_down = seat == view.seat and self._is_face_down(last.kind, played)
        if len(cards) != (left := view.hand_sizes[seat] - len(played) - is_face_down):
            raise CardError(f"{len(cards)} cards are shown, and that hand has {left}: give all of them, or none")
        self._reveal(seat, Counter([*cards, *played]))
        self._shown_by_mover = cards if seat == view.seat else self._shown_by_mover

    def _lays_out_hand(self, kind: str) -> bool:
        """Whether a move now, such as a knock, ends the hand by showing all of the mover's cards."""
        spec = self.game.rules.spec
        return not spec.has_table and kind in spec.moves and self.game.view().phase == "discard"

    def _is_face_down(self, kind: str, cards: Sequence[str]) -> bool:
        return self._lays_out_hand(kind) and bool(self.game.rules.spec.moves[kind]) and not cards

    def play(self, text: str) -> None:
        """Make a move that has been foreseen. One that lays out a hidden hand may throw a `HIDDEN` card."""
        if self.is_over:
            raise IllegalAction(f"cannot {text}: the hand is over")
        seat, (kind, cards) = self.game.view().seat, Play.of(text)
        if seat in self._hidden_seats and self._lays_out_hand(kind):
            is_face_down = self._is_face_down(kind, cards)
            if is_face_down and self._shown_by_mover:
                [thrown] = Counter(self.game.view().hand) - Counter(self._shown_by_mover)
                self.ending, text = text, f"{kind} {thrown}"
                self._stand_ins -= {*self._stand_ins_of(seat)}  # at most the one that is thrown
            elif is_face_down or self._stand_ins_of(seat):
                self.ending = text
                return
        sizes, top, stock = self.game._sizes, self._top, len(self.game._stock)
        self.game.play(text)
        self.actions.append(text)
        if self.reshuffles > top.pile:
            self._piles.append([NAMES[card] for card in self.game._stock.tolist()])
            new = {Place(self.reshuffles, depth) for depth in range(len(self._piles[-1]))}
            self._stand_ins, self._unseen = self._stand_ins | new, self._unseen | new
        elif len(self.game._stock) < stock:
            self._holders[top] = next(seat for seat, size in enumerate(self.game._sizes) if size > sizes[seat])
            if self._holders[top] not in self._hidden_seats and top in self._stand_ins:
                raise CardError("the card that came from the stock is not given")

    @property
    def is_over(self) -> bool:
        return self.game.is_over or self.ending is not None

    @property
    def _open_seats(self) -> list[bool]:
        """For each seat of a finished hand, whether its cards are known or are never shown."""
        hands = self.game.outcomes[-1].hands
        return [hand.dropped or not self._stand_ins_of(seat) for seat, hand in enumerate(hands)]

    @property
    def has_true_score(self) -> bool:
        """Whether the hand has ended with a score that no stand-in has any part in."""
        if not self.game.is_over:
            return False
        outcome = self.game.outcomes[-1]
        all_left = all(hand.dropped for seat, hand in enumerate(outcome.hands) if seat not in outcome.winners)
        return outcome.ending in ("void", "truncated") or all_left or all(self._open_seats)

    @property
    def true_actions(self) -> tuple[str, ...]:
        """The moves that can be played with no stand-in coming to light: all, or all but the last."""
        comes_to_light = self.game.is_over and (self.ending is not None or not all(self._open_seats))
        return tuple(self.actions[: len(self.actions) - comes_to_light])

    def deal(self, *, with_stand_ins: bool) -> tuple[WholeDeal, tuple[str, ...]]:
        """The deal, and each reshuffled stock."""
        first, *later = (
            [
                card if with_stand_ins or Place(pile, depth) not in self._unseen else HIDDEN
                for depth, card in enumerate(cards)
            ]
            for pile, cards in enumerate(self._piles)
        )
        return unstacked(self.game.rules, self._dealer, self._sizes, first), tuple(map(" ".join, later))
