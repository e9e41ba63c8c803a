"""Scoring typed hands and tables."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rummy_env._base.errors import CardError, IllegalAction, RummyError
from rummy_env._family.interface import Showdown
from rummy_env._family.multisets import multiset_of
from rummy_env._games.melding.kernel.scoring import score
from rummy_env._games.melding.options import card_value
from rummy_env._games.melding.reading import read_meld, value_on_table
from rummy_env._kernel.layout import NOBODY, ONE_TURN, OUT, STOCK
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CardsLike, card_name, card_words, check_supply, with_slashes
from rummy_env._rules.options import Rules


def _tabled(cards: CardsLike) -> list[str]:
    """The cards of typed melds, which may have slashes between them and wild cards written as `JK=8H`."""
    words = " ".join(card_words(cards)).replace("/", " ").split()
    return [[card_name(name) for name in word.split("=", 1)][0] for word in words]  # noqa: RUF015


def _value(rules: Rules, cards: CardsLike) -> int:
    """What a seat's tabled cards score. An ace is low only where it is written in a run that shows so."""
    total = 0
    for part in with_slashes(cards if isinstance(cards, str) else " ".join(cards)).split("/"):
        value = sum(card_value(rules, card) for card in _tabled(part))
        with suppress(IllegalAction):  # lay-offs, or several melds together
            value = value_on_table(rules, read_meld(rules, Action(f"meld {part}").melds[0]))
        total += value
    return total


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
    if one_turn and rules.contracts and not (rules.one_turn_bonus or rules.one_turn_doubles):
        raise RummyError(f"{rules.name} has no one-turn bonus")
    if one_turn and went_out == NOBODY:
        raise RummyError("one_turn needs a player who went out")
    table = [table] if isinstance(table, str) else table or []
    tabled = [_tabled(cards) for cards in table]
    if rules.scoring == "tabled" and len(tabled) != rules.players:
        raise CardError(
            f"{rules.name} scores the table too: give the cards that each of the {rules.players} seats put on it"
        )
    check_supply([card for cards in (*hands, *tabled) for card in cards], rules.pack)
    most = rules.spec.max_held - 1 if rules.take_discard == "deep" else max(rules._hand_sizes) + 2 * rules.may_i_limit
    for seat, hand in enumerate(hands):
        if len(hand) > most:
            raise CardError(f"seat {seat} has {len(hand)} cards, and can end with at most {most}")
        state[0]["hands"][seat] = multiset_of(hand)
        if rules.scoring == "tabled":
            state[0]["live_view"]["laid"][seat] = _value(rules, table[seat])
    score(state[0], STOCK if went_out == NOBODY else ONE_TURN if one_turn else OUT, went_out)
