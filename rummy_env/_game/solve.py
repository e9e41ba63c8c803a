"""Questions about typed cards, outside any game."""

from collections.abc import Sequence

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import CardError
from rummy_env._families import family_of
from rummy_env._game.outcome import outcome_of
from rummy_env._game.setup import Setup
from rummy_env._kernel.match import share_kitty
from rummy_env._rules.cards import CardsLike, check_supply, parse_cards
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env._rules.outcomes import Arrangement, Outcome


def _supplied(played: Rules, cards: CardsLike) -> list[str]:
    names = parse_cards(cards)
    check_supply(names, played.pack)
    return names


def arrange(game: GameLike, cards: CardsLike) -> Arrangement:
    """The melds that leave least value in the hand. No card is kept back for a discard."""
    played = rules(game)
    return family_of(played).arrange(played, _supplied(played, cards))


def max_meld_value(game: GameLike, cards: CardsLike) -> int:
    """The most that these cards count in melds, as toward an opening."""
    played = rules(game)
    return family_of(played).max_meld_value(played, _supplied(played, cards))


def showdown(
    game: GameLike,
    hands: Sequence[CardsLike],
    knocker: int | None = None,
    *,
    table: Sequence[CardsLike] | None = None,
    one_turn: bool = False,
) -> Outcome:
    """Score the hands left at the end, one for each seat.

    Args:
        knocker: the seat that knocked or went out; None if the stock ran out.
        table: in games with a table, the cards that each seat put on it. Kentucky scores them.
        one_turn: whether the player went out in one turn, in Traditional Rummy and Kalooki.
    """
    if isinstance(hands, str):
        raise CardError("hands must be a list with a hand for each seat, not one string")
    played = rules(game)
    if "players" not in played.chosen:
        played = rules(played, players=len(hands))
    if len(hands) != played.players:
        raise CardError(f"these rules are for {played.players} players, and there are {len(hands)} hands")
    if knocker is not None:
        knocker = whole_number("knocker", knocker, 0, played.players - 1)
    held = [parse_cards(hand) for hand in hands]
    check_supply([card for hand in held for card in hand], played.pack)
    setup = Setup(played)
    state = setup.states(1, seed=0)
    setup.family.show_down(played, state, held, knocker, table, one_turn)
    share_kitty(state[0]["live_view"])
    return outcome_of(played, state)
