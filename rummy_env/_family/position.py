"""What the positions of all games have in common: reading their cards, and counting them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from rummy_env._base.checks import TotalsLike, whole_number
from rummy_env._base.errors import CardError, RummyError, quoted, unknown
from rummy_env._family.multisets import multiset_of
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME, CardsLike, card_words, check_supply, mask_of, parse_cards
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.outcomes import Meld


@dataclass(frozen=True)
class TypedPosition:
    """The fields of a `Position`, which describes them."""

    game: GameLike
    hand: CardsLike
    _: KW_ONLY
    players: int | None = None
    pile: CardsLike = ()
    taken: str | None = None
    known: Mapping[int, CardsLike] = field(default_factory=dict)
    melds: Mapping[int, str] = field(default_factory=dict)
    sizes: Mapping[int, int] = field(default_factory=dict)
    calls: Mapping[int, int] = field(default_factory=dict)
    contract: int | None = None
    phase: str | None = None
    discarder: int | None = None
    caller: int | None = None
    turns: int | None = None
    dealer: int | None = None
    upcard: str | None = None
    stock: int | None = None
    totals: TotalsLike | None = None
    cut: str | None = None
    dropped: Mapping[int, int] = field(default_factory=dict)


def require(condition: object, reason: str) -> None:
    if not condition:
        raise RummyError(f"impossible position: {reason}")


def one_card(name: str, typed: str | None) -> str | None:
    cards = parse_cards(typed or "")
    if len(cards) > 1:
        raise CardError(f"{name} is one card, not {quoted(typed)}")
    return cards[0] if cards else None


def cut_card(rules: Rules, typed: str | None) -> str:
    """The clean name of a typed cut card, which a game that has one must be given; or "" in any other game."""
    cards = parse_cards(typed) if typed else []
    if cards and not rules.spec.has_cut:
        raise CardError(f"{rules.name} has no cut card")
    if rules.spec.has_cut and len(cards) != 1:
        raise CardError(f"{rules.name} needs the one cut card, which names the wild rank: give it as cut, such as 7H")
    return "".join(cards)


def _melds(typed: str) -> tuple[Meld, ...]:
    words = card_words(typed)
    return Action(f"meld {' '.join(words)}").melds if words else ()


class ParsedPosition:
    """A position's cards, read and counted. Lists are by seat."""

    def __init__(self, position: TypedPosition, rules: Rules, phases: tuple[str, ...]) -> None:
        self.typed, self.rules = position, rules
        self.seats = range(self.rules.players)
        self.hand, self.pile = parse_cards(position.hand), parse_cards(position.pile)
        self.takes_deep = rules.take_discard == "deep"
        self.all_taken = parse_cards(position.taken or "")
        self.taken = self.all_taken[0] if self.takes_deep and self.all_taken else one_card("taken", position.taken)
        self.known = [parse_cards(cards) for cards in self._by_seat("known", "")]
        self.melds = [_melds(melds) for melds in self._by_seat("melds", "")]
        self.tabled = [[word.partition("=")[0] for meld in melds for word in meld] for melds in self.melds]
        self._check_options(phases)
        number = whole_number("contract", position.contract, 1, len(rules.contracts)) if rules.contracts else 0
        self.contract = rules.contracts[number - 1] if number else None
        self.dealt = rules._hand_sizes[number - 1]
        self.cut = cut_card(self.rules, position.cut)
        owed = enumerate(self._by_seat("dropped", None))
        self.dropped = {seat: whole_number("dropped", points, 0, 10**6) for seat, points in owed if points is not None}
        self.calls = [whole_number("calls", calls, 0, self.rules.may_i_limit) for calls in self._by_seat("calls", 0)]
        self.known[0] += self.all_taken
        self.placed = [card for cards in (self.hand, self.pile, *self.known[1:], *self.tabled) for card in cards]
        self.placed += self.cut.split()
        check_supply(self.placed, self.rules.pack)
        self.sizes = self._sizes()
        self.has_drawn = self._has_drawn()
        self.stock_size = len(self.rules.pack) - sum(self.sizes) - len(self.pile) - sum(map(len, self.tabled))
        self.stock_size -= self.rules.spec.has_cut
        self.forgotten = self._forgotten()
        self.stock_size -= self.forgotten
        self._check_cards()
        self.turns = self._turns()

    def _by_seat(self, name: str, default: Any) -> list[Any]:
        given = getattr(self.typed, name)
        if not isinstance(given, Mapping):
            raise RummyError(f"{name} must be a mapping by seat, such as {{1: …}}, not {quoted(given)}")
        for seat in given:
            whole_number(f"a seat in {name}", seat, 0, self.seats[-1])
        return [given.get(seat, default) for seat in self.seats]

    def _check_options(self, phases: tuple[str, ...]) -> None:
        rules, typed = self.rules, self.typed
        if typed.phase is not None and typed.phase not in phases:
            raise RummyError(unknown("phase", typed.phase, phases))
        require(rules.spec.has_table or not any(self.melds), f"{rules.name} has no melds on the table")
        require(rules.spec.has("first_drop") or not typed.dropped, f"nobody can drop in {rules.name}")
        require(rules.may_i_limit or rules.contracts or not typed.calls, f"{rules.name} has no May I")
        require(typed.discarder is None or typed.phase in ("kentucky", "may-i"), "only a call has a discarder to name")
        require(typed.caller is None or typed.phase == "answer", "only the phase answer has a caller")
        if typed.upcard is not None and not (rules.oklahoma or rules.spades_double):
            raise RummyError("the first up-card matters only in Oklahoma Gin, or with spades_double")
        if rules.contracts and typed.contract is None:
            raise RummyError(f"say which contract is being played, from 1 to {len(rules.contracts)}")

    def _received(self, seat: int) -> int:
        """The cards that a seat would hold between turns, had it put none down."""
        return self.dealt + 2 * self.calls[seat]

    def _sizes(self) -> list[int]:
        own, *others = self._by_seat("sizes", None)
        require(self.hand, "seat 0 holds no cards")
        require(own in (None, len(self.hand)), f"seat 0's hand has {len(self.hand)} cards, not {quoted(own)}")
        sizes = [len(self.hand)]
        for seat, size in enumerate(others, start=1):
            left = self._received(seat) - len(self.tabled[seat])
            require(size is not None or left > 0, f"seat {seat}'s melds leave it no cards; give the hands' sizes")
            most = self.rules.spec.max_held - 1 if self.takes_deep else self._received(seat)
            sizes.append(left if size is None else whole_number(f"seat {seat}'s size", size, 1, most))
        return sizes

    def _miscount(self, has_drawn: bool) -> str | None:
        """Why the hands and the table do not add up, if they do not."""
        rules, contract, put_down = self.rules, self.contract, 0
        if self.takes_deep and (any(self.melds) or self.typed.phase == "discard" or self.taken):
            most = rules.spec.max_held - (not has_drawn)  # cards from the pile could make up any number
            return f"seat 0 holds {self.sizes[0]} cards, and the limit is {most}" if self.sizes[0] > most else None
        for seat, size in enumerate(self.sizes):
            received = self._received(seat) + (has_drawn and seat == 0)
            melded = sum(contract.sets + contract.runs) if contract else 3 * len(self.melds[seat])
            most = received - melded * bool(self.melds[seat])
            may_have_fewer = self.melds[seat] or (any(self.melds) and rules.lay_off == "any")
            if size > most or (size < most and not may_have_fewer):
                usual = f"{'at most ' * bool(may_have_fewer)}{most}"
                when = f" {'after' if has_drawn else 'before'} drawing" * (seat == 0)
                return f"seat {seat} holds {size} cards, and would hold {usual}{when}"
            put_down += received - size
        tabled = sum(map(len, self.tabled))
        if tabled < put_down or (tabled > put_down and not rules.table_call):  # a Kentucky call tables a discard
            return f"the table has {tabled} cards, and {put_down} have left the hands; check the hands' sizes"
        return None

    def _has_drawn(self) -> bool:
        phase = self.typed.phase
        require(phase in (None, "discard") or not self.taken, "after taking the discard, the phase is discard")
        choices = (phase in (None, "discard"),) if phase or self.taken else (False, True)
        faults = {has_drawn: self._miscount(has_drawn) for has_drawn in choices}
        fitting = [has_drawn for has_drawn, fault in faults.items() if fault is None]
        require(fitting, str(faults.get(self.sizes[0] > self._received(0), faults[choices[0]])))
        if len(fitting) > 1:
            raise RummyError("seat 0 may or may not have drawn, so give the phase: draw or discard")
        return fitting[0]

    def _forgotten(self) -> int:
        """How many of the pile's cards were not typed. The view counts them as unseen, and deals them to nobody."""
        if self.typed.stock is None:
            return 0
        stock = whole_number("stock", self.typed.stock, 0, len(self.rules.pack))
        room = max(self.stock_size, 0)
        require(stock <= room, f"the hands, the table and the pile leave at most {room} cards for the stock")
        require(stock == room or not self.takes_deep, "the whole pile is in view, so give all of it")
        if stock < room and (self.rules.oklahoma or self.rules.spades_double) and not self.typed.upcard:
            sets = "the knock limit" if self.rules.oklahoma else "whether the hand scores double"
            raise RummyError(f"give the first up-card, which sets {sets}, or else all of the pile")
        return room - stock

    def _check_cards(self) -> None:
        for card in Counter(self.known[0]) - Counter(self.hand):
            require(False, f"seat 0 took {card}, and it is not in the hand")
        for seat, known in enumerate(self.known):
            require(len(known) <= self.sizes[seat], f"seat {seat} holds {self.sizes[seat]} cards, not {len(known)}")
        require(self.rules.take_discard != "never" or not self.taken, "these rules never allow taking")
        require(self.stock_size >= 0, f"it has {-self.stock_size} more cards than the pack")
        if self.forgotten:
            require(self.pile or self.has_drawn, "give the pile's top card, on which seat 0 must decide")
        elif self.rules.upcard:
            require(
                self.pile or self.taken or self.takes_deep or any(self.calls),
                "the pile is empty; give its cards, top last, or the size of the stock",
            )

    def _turns(self) -> int:
        """Each turn ends with a discard, which is still in the pile unless somebody has taken it."""
        rules = self.rules
        discards = len(self.pile) + self.forgotten + len(self.all_taken) - rules.upcard + sum(self.calls)
        picked_up = max(sum(map(len, self.known)) - len(self.all_taken) - sum(self.calls), 0)
        turns = estimate = max(max(discards, any(self.melds[1:])) + picked_up, any(self.melds))
        if self.typed.turns is not None:
            turns = whole_number("turns", self.typed.turns, 0, 10**6)
            swapped = sum(cards.count(JOKER_NAME) for cards in self.known) * any(self.melds)  # not from the pile
            fewest = max(discards + max(picked_up - swapped, 0), any(self.melds[1:]))
            require(turns >= fewest, f"it needs at least {fewest} turns, not {turns}")
        require(turns < rules.turn_limit * rules.players, f"the hand is cut off at {rules.turn_limit} turns a player")
        if turns > estimate:
            self._check_draws(turns)
        return turns

    def _check_draws(self, turns: int) -> None:
        """Refuse more turns than the cards that have left the stock can account for."""
        rules = self.rules
        full_stock = len(rules.pack) - rules.players * self.dealt - rules.upcard - rules.spec.has_cut
        if rules.reshuffles and turns >= full_stock:
            return
        draws = full_stock - self.stock_before_the_turn - sum(self.calls)
        fault = f"it has {turns} turns and {draws} draw{'s' * (draws != 1)} from the stock"
        require(rules.take_discard != "never" or turns <= draws, f"{fault}, and these rules never allow taking")
        # A seat that took the discard in its last turn still holds it, unless it could throw it back or meld it.
        held = [len(cards) - len(self.all_taken) * (seat == 0) for seat, cards in enumerate(self.known)]
        last_to_play = [seat for seat in self.seats if seat not in self.dropped][-min(turns, rules.players) :]
        drew = sum(not held[seat] and not self.has_put_down(seat) for seat in last_to_play)
        advice = "give all of the pile or the size of the stock, and the known cards that each seat took from it"
        require(rules.rediscard or draws >= drew, f"{fault}, so a seat must hold a card that it took; {advice}")

    def has_put_down(self, seat: int) -> bool:
        return bool(self.melds[seat]) or self.sizes[seat] < self._received(seat) + (self.has_drawn and seat == 0)

    @property
    def stock_before_the_turn(self) -> int:
        return self.stock_size + (self.has_drawn and not self.taken)

    def write_shared(self, record: Struct) -> None:
        """Write the fields that every family's view record has."""
        players, dealer = self.rules.players, self.typed.dealer
        dealer = (-1 - self.turns) % players if dealer is None else whole_number("dealer", dealer, 0, players - 1)
        record["mover"], record["dealer"], record["turns"] = 0, dealer, self.turns
        record["stock_size"], record["pile_size"] = self.stock_size, len(self.pile)
        record["pile"][: len(self.pile)] = [CODES[card] for card in self.pile]
        record["sizes"][:players] = self.sizes
        record["took"][:players] = [mask_of(cards) for cards in self.known]
        record["taken"] = CODES[self.taken] if self.taken else NO_CARD
        record["drawn"] = CODES[self.taken or self.hand[-1]] if self.has_drawn else NO_CARD

    def write_multisets(self, record: Struct) -> None:
        """Write the hand, and the known and concealed cards, for a family with several packs."""
        concealed = Counter(self.rules.pack) - Counter(self.placed) + (Counter(self.hand) - Counter(self.known[0]))
        record["hand"], record["concealed"] = multiset_of(self.hand), multiset_of(concealed.elements())
        for seat in self.seats:
            record["known"][seat] = multiset_of(self.known[seat])
