"""Scoring typed hands and tables."""

from collections.abc import Sequence

import numpy as np

from rummy_env._base.errors import CardError, RummyError
from rummy_env._family.interface import Showdown
from rummy_env._family.multisets import multiset_of
from rummy_env._games.melding.kernel.scoring import score
from rummy_env._games.melding.options import card_value
from rummy_env._kernel.layout import NOBODY, ONE_TURN, OUT, STOCK
from rummy_env._rules.cards import CardsLike, card_name, card_words, check_supply
from rummy_env._rules.options import Rules


def _tabled(cards: CardsLike) -> list[str]:
    """The cards of typed melds, which may have slashes between them and wild cards written as `JK=8H`."""
    words = " ".join(card_words(cards)).replace("/", " ").split()
    return [[card_name(name) for name in word.split("=", 1)][0] for word in words]  # noqa: RUF015


def _who_went_out(hands: Sequence[Sequence[str]], named: int | None) -> int:
    empty = [seat for seat, hand in enumerate(hands) if not hand]
    if len(empty) > 1:
        raise CardError(f"seats {empty[0]} and {empty[1]} both have no cards, and only one player can go out")
    if named is not None and named not in empty:
        raise CardError(f"seat {named} cannot have gone out: it still holds {' '.join(hands[named])}")
    return empty[0] if empty else NOBODY


def show_down(rules: Rules, state: np.ndarray, typed: Showdown) -> None:
    hands, knocker, table, one_turn, _ = typed
    went_out = _who_went_out(hands, knocker)
    if one_turn and (rules.contracts or went_out == NOBODY):
        raise RummyError(
            f"{rules.name} has no one-turn bonus" if rules.contracts else "one_turn needs a player who went out"
        )
    tabled = [_tabled(cards) for cards in ([table] if isinstance(table, str) else table or [])]
    if rules.contracts and len(tabled) != rules.players:
        raise CardError(
            f"{rules.name} scores the table too: give the cards that each of the {rules.players} seats put on it"
        )
    check_supply([card for cards in (*hands, *tabled) for card in cards], rules.pack)
    most = rules.hand_size + 2 * rules.may_i_limit
    for seat, hand in enumerate(hands):
        if len(hand) > most:
            raise CardError(f"seat {seat} has {len(hand)} cards, and can end with at most {most}")
        state[0]["hands"][seat] = multiset_of(hand)
        if rules.contracts:
            state[0]["live_view"]["laid"][seat] = sum(card_value(rules, card) for card in tabled[seat])
    score(state[0], STOCK if went_out == NOBODY else ONE_TURN if one_turn else OUT, went_out)
