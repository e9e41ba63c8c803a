"""Playing a record again, checking every action and the score."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import numpy as np

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import RecordError, RummyError
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord, Record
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
            game = begin(hand, game if game and _continues(game, record.hands[number - 1], hand) else None)
            deque(steps(game, hand), maxlen=0)
        yield hand, game


def _same_match(earlier: HandRecord, later: HandRecord) -> bool:
    """Whether the hands on two neighbouring lines seem to be of one match, by their numbers or by their table."""
    if not (earlier.match and later.match and later.match.hand):
        return False
    same_table = (earlier.game, earlier.rules, earlier.agents) == (later.game, later.rules, later.agents)
    return same_table or earlier.match.hand + 1 == later.match.hand


def _continues(game: Game, earlier: HandRecord, later: HandRecord) -> bool:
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


def begin(hand: HandRecord, after: Game | None = None) -> Game:
    """The game as the hand was dealt: a new one, or the one that has just played the match's previous hand."""
    played = named_rules(hand.game, hand.rules)
    setup = Setup(played, bool(hand.match), hand.melding, None if hand.match else hand.contract)
    if hand.agents is not None and len(hand.agents) != played.players:
        raise RecordError(f"it names {len(hand.agents)} agents for {played.players} players")
    deal = hand.deal
    if len(parse_cards([*deal.hands, deal.upcard or "", deal.cut or "", deal.stock])) < len(played.pack):
        raise RecordError("the deal is incomplete")
    if after is None:
        game = Game._at(setup, 0, 0, 0)
        game._hands.clear()
        if hand.match:
            if not len(hand.match.totals) == len(hand.match.hands_won) == played.players:
                raise RecordError(f"the match's totals and hands won are not for {played.players} players")
            if not hand.match.hand and (any(hand.match.hands_won) or any(hand.match.totals) != hand.match.head_start):
                raise RecordError(
                    "it is the first hand of its match, so its totals and hands won must be 0, but for a head_start"
                )
            if played.pool and sum(total > -played.pool for total in hand.match.totals) < 2:
                raise RecordError(f"the match is over, as its totals leave nobody to play in a pool of {played.pool}")
            game._live["hand_number"] = game._state[0]["deal_number"] = hand.match.hand
            game._live["contract"] = hand.match.hand % (len(played.contracts) or 1)
            game._live["totals"][: played.players] = hand.match.totals
            game._live["hands_won"][: played.players] = hand.match.hands_won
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
    for number, action in enumerate(hand.actions):
        yield game
        reshuffles = len(game._hands[-1].reshuffled)
        with blaming(f"action {number}"):
            game.play(action)
        if len(game._hands[-1].reshuffled) > reshuffles:
            _restock(game, hand.reshuffled[: reshuffles + 1], reshuffles)
    _check_end(game, hand)
    yield game


def _restock(game: Game, stocks: tuple[str, ...], number: int) -> None:
    stock = [CODES[card] for card in parse_cards(stocks[number:])]
    if sorted(stock) != sorted(game._stock.tolist()):
        raise RecordError(f"reshuffled stock {number} is not made of the discards")
    game._stock[:] = stock
    game._hands[-1] = replace(game._hands[-1], reshuffled=stocks)


def _check_end(game: Game, hand: HandRecord) -> None:
    outcome = game._hands[-1].outcome
    if len(hand.reshuffled) != len(game._hands[-1].reshuffled):
        raise RecordError("it has a reshuffled stock that play never reaches")
    if outcome is None:
        if hand.scores is not None or hand.ending is not None:
            raise RecordError("it has a result, but its actions stop before the hand ends")
    elif hand.scores is None:
        raise RecordError("its actions end the hand, but it has no scores")
    elif len(hand.scores) != len(outcome.scores) or not np.allclose(hand.scores, outcome.scores, rtol=0, atol=1e-6):
        raise RecordError(f"it gives the scores {list(hand.scores)}, and its actions score {list(outcome.scores)}")
    elif hand.ending not in (None, outcome.ending):
        raise RecordError(f"it gives the ending {hand.ending!r}, and its actions end in {outcome.ending!r}")
