"""Playing a record again, checking every action and the score."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RecordError, RummyError
from rummy_env._game.game import Game
from rummy_env._game.hidden import Play, Reconstruction, cards_or_hidden
from rummy_env._game.record import HandRecord, MatchPosition, Record
from rummy_env._game.setup import Setup
from rummy_env._kernel import entry
from rummy_env._rules.cards import CODES, parse_cards
from rummy_env._rules.options import named_rules


@contextmanager
def blaming(where: str) -> Iterator[None]:
    try:
        yield
    except RummyError as error:
        raise RecordError(f"{where}: {error}") from None


def replay(record: Record, hand: int, moves: int | None) -> Game:
    hands = record.hands
    last = whole_number("hand", hand, -len(hands), len(hands) - 1) % len(hands)
    if moves is not None:
        whole_number("moves", moves, 0, len(hands[last].actions))
    first = last
    while first and _same_match(hands[first - 1], hands[first]):
        first -= 1
    wanted = hands[last]
    [(_, game)] = deque(replayed(record, first, last + 1), maxlen=1)  # all is checked, however little is wanted
    if moves is not None and moves < len(wanted.actions):
        before = deque(replayed(record, first, last), maxlen=1)
        game = next(islice(steps(begin(wanted, before[0][1] if before else None), wanted), moves, None))
    game._deals_on = True
    return game


def replayed(record: Record, start: int = 0, stop: int | None = None) -> Iterator[tuple[HandRecord, Game]]:
    """Check some hands of a record, or all. Each is yielded with the game as its last action leaves it.

    A record may begin and end in the middle of a match, but may not skip a hand of one.
    """
    game = None
    for number in range(len(record))[start:stop]:
        hand, line = record.hands[number], f"line {record._lines[number]}, " if record._lines else ""
        with blaming(f"{line}hand {number} of the record"):
            game = begin(hand, game if game and continues(game, record.hands[number - 1], hand) else None)
            deque(steps(game, hand), maxlen=0)
        yield hand, game


def _same_match(earlier: HandRecord, later: HandRecord) -> bool:
    """Whether the hands on two neighbouring lines seem to be of one match, by their numbers or by their table."""
    if earlier.has_hidden_cards or later.has_hidden_cards:  # real players deal and score in their own ways
        return False
    if not (earlier.match and later.match and later.match.hand):
        return False
    same_table = (earlier.game, earlier.rules, earlier.agents) == (later.game, later.rules, later.agents)
    return same_table or earlier.match.hand + 1 == later.match.hand


def continues(game: Game, earlier: HandRecord, later: HandRecord) -> bool:
    """Whether `later` is the next hand of the game that has just played `earlier`. Refuses a gap between them."""
    if not (earlier.match and later.match and _same_match(earlier, later)):
        return False
    before, after = earlier.match.hand, later.match.hand
    if after == before + 1:
        return True
    if game._live["match_over"]:
        return False
    fault = "a hand is missing" if after > before else "a hand is repeated or out of order"
    raise RecordError(f"{fault}: match.hand goes from {before} to {after}")


def _setup_of(hand: HandRecord) -> Setup:
    played = named_rules(hand.game, hand.rules)
    return Setup(played, bool(hand.match), hand.melding, None if hand.match else hand.contract)


def blank_game(setup: Setup, match: MatchPosition | None) -> Game:
    """A game at that point of its match, whose cards are yet to be chosen."""
    game = Game._at(setup, 0, 0, 0)
    game._hands.clear()
    if match:
        if not len(match.totals) == len(match.hands_won) == setup.rules.players:
            raise RecordError(f"the match's totals and hands won are not for {setup.rules.players} players")
        if not match.hand and (any(match.hands_won) or any(match.totals) != match.head_start):
            raise RecordError(
                "it is the first hand of its match, so its totals and hands won must be 0, but for a head_start"
            )
        if setup.rules.pool and sum(total > -setup.rules.pool for total in match.totals) < 2:
            raise RecordError(f"the match is over, as its totals leave nobody to play in a pool of {setup.rules.pool}")
        game._live["hand_number"] = game._state[0]["deal_number"] = match.hand
        game._live["contract"] = match.hand % (len(setup.rules.contracts) or 1)
        game._live["totals"][: setup.rules.players] = match.totals
        game._live["hands_won"][: setup.rules.players] = match.hands_won
    entry.deal_pack(game._state)
    return game


def _with_stand_ins(hand: HandRecord) -> HandRecord:
    return _reconstructed(hand.model_dump_json()) if hand.has_hidden_cards else hand


@lru_cache(maxsize=64)
def _reconstructed(text: str) -> HandRecord:
    """A hand with hidden cards as a whole deal that fits it, and as many of its moves as show no stand-in."""
    hand = HandRecord.model_validate_json(text)
    blank, deal = blank_game(_setup_of(hand), hand.match), hand.deal
    hands = [cards_or_hidden(cards) for cards in deal.hands]
    if tuple(map(len, hands)) != blank._sizes or not hand.known_seats:
        raise RecordError("each hand needs all its cards, hidden or not, and one of them must have none hidden")
    rest = [*parse_cards([deal.upcard or "", deal.cut or ""]), *cards_or_hidden(deal.stock)]
    dealer = whole_number("dealer", deal.dealer, 0, len(hands) - 1)
    table, plays = Reconstruction(blank, dealer, [*chain(*hands), *rest]), []
    for number, action in enumerate(hand.actions):
        with blaming(f"action {number}"):
            plays.append(Play.of(action))
    for number, action in enumerate(hand.actions):
        with blaming(f"action {number}"):
            table.foresee(plays[number:])
            for seat, cards in enumerate((hand.shown or ())[: len(hands)] if number + 1 == len(plays) else ()):
                if cards:
                    table.show(seat, parse_cards(cards), plays[-1])
            reshuffles = table.reshuffles
            table.play(action)
            if table.reshuffles > reshuffles:
                table.stack(cards_or_hidden("".join(hand.reshuffled[reshuffles : reshuffles + 1])))
    if table.has_true_score or not table.is_over:
        _check_result(table.game, hand)
    elif hand.scores and len(hand.scores) != len(hands):
        raise RecordError(f"it gives {len(hand.scores)} scores for {len(hands)} players")
    whole, reshuffled = table.deal(with_stand_ins=True)
    result = {} if table.true_actions == hand.actions else {"ending": None, "scores": None}
    return hand.model_copy(update={"deal": whole, "reshuffled": reshuffled, "actions": table.true_actions, **result})


def begin(hand: HandRecord, after: Game | None = None) -> Game:
    """The game as the hand was dealt: a new one, or the one that has just played the match's previous hand."""
    hand, setup = _with_stand_ins(hand), _setup_of(hand)
    played = setup.rules
    if hand.agents is not None and len(hand.agents) != played.players:
        raise RecordError(f"it names {len(hand.agents)} agents for {played.players} players")
    deal = hand.deal
    if len(parse_cards([*deal.hands, deal.upcard or "", deal.cut or "", deal.stock])) < len(played.pack):
        raise RecordError("the deal is incomplete")
    if after is None:
        game = blank_game(setup, hand.match)
    else:
        game = after
        if game._setup != setup or not game.is_over or game._live["match_over"]:
            raise RecordError("the match cannot go on to this hand from the one before")
        entry.next_hand(game._state)
        if game._position() != hand.match or game._live["dealer"] != deal.dealer:
            raise RecordError("the match's totals or dealer do not follow from the hand before")
    game._deals_on = False
    game._stack(deal)
    game._note_deal()
    return game


def steps(game: Game, hand: HandRecord) -> Iterator[Game]:
    """Play a hand that has just begun, yielding the game before each action and after the last."""
    hand = _with_stand_ins(hand)
    for number, action in enumerate(hand.actions):
        yield game
        reshuffles = len(game._hands[-1].reshuffled)
        with blaming(f"action {number}"):
            game.play(action)
        if len(game._hands[-1].reshuffled) > reshuffles:
            _restock(game, hand.reshuffled[: reshuffles + 1], reshuffles)
    if len(hand.reshuffled) != len(game._hands[-1].reshuffled):
        raise RecordError("it has a reshuffled stock that play never reaches")
    _check_result(game, hand)
    yield game


def _restock(game: Game, stocks: tuple[str, ...], number: int) -> None:
    stock = [CODES[card] for card in parse_cards(stocks[number:])]
    if sorted(stock) != sorted(game._stock.tolist()):
        raise RecordError(f"reshuffled stock {number} is not made of the discards")
    game._stock[:] = stock
    game._hands[-1] = replace(game._hands[-1], reshuffled=stocks)


def _check_result(game: Game, hand: HandRecord) -> None:
    outcome = game._hands[-1].outcome
    if outcome is None:
        if hand.scores is not None or hand.ending is not None:
            raise RecordError("it has a result, but its actions stop before the hand ends")
    elif hand.scores is None:
        raise RecordError("its actions end the hand, but it has no scores")
    elif len(hand.scores) != len(outcome.scores) or not np.allclose(hand.scores, outcome.scores, rtol=0, atol=1e-6):
        raise RecordError(f"it gives the scores {list(hand.scores)}, and its actions score {list(outcome.scores)}")
    elif hand.ending not in (None, outcome.ending):
        raise RecordError(f"it gives the ending {hand.ending!r}, and its actions end in {outcome.ending!r}")
