"""Questions about typed cards, outside any game."""

from collections.abc import Sequence

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import CardError
from rummy_env._family.interface import Showdown, family_of
from rummy_env._family.position import cut_card
from rummy_env._game.outcome import outcome_of
from rummy_env._game.setup import Setup
from rummy_env._kernel.match import share_kitty
from rummy_env._rules.cards import CardsLike, check_supply, parse_cards
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env._rules.outcomes import Arrangement, Outcome


def _supplied(played: Rules, cards: CardsLike, cut: str | None) -> tuple[list[str], str]:
    """The clean names of the cards and of any cut card, if the pack has them all."""
    names, cut = parse_cards(cards), cut_card(played, cut)
    check_supply(names + cut.split(), played.pack)
    return names, cut


def _to_arrange(played: Rules, cards: CardsLike, cut: str | None, most: int) -> tuple[Sequence[str], str]:
    try:  # bots call this in every turn, with a view's own hand
        if type(cards) is tuple and not cut and len(played._needing_no_check.intersection(cards)) == len(cards) <= most:
            return cards, ""
    except TypeError:
        pass
    names, cut = _supplied(played, cards, cut)
    if len(names) > most:
        raise CardError(f"cannot arrange {len(names)} cards: the limit is {most}")
    return names, cut


def arrange(game: GameLike, cards: CardsLike, *, cut: str | None = None) -> Arrangement:
    """The melds that leave least value in the hand. No card is kept back for a discard.

    Args:
        cut: in Indian Rummy, the cut card, which names the wild rank.
    """
    family = family_of(played := rules(game))
    return family.arrange(played, *_to_arrange(played, cards, cut, family.most_arranged))


def max_meld_value(game: GameLike, cards: CardsLike, *, cut: str | None = None) -> int:
    """The most that these cards count in melds, as toward an opening."""
    family = family_of(played := rules(game))
    return family.max_meld_value(played, *_to_arrange(played, cards, cut, family.most_arranged))


def showdown(
    game: GameLike,
    hands: Sequence[CardsLike],
    knocker: int | None = None,
    *,
    table: Sequence[CardsLike] | None = None,
    one_turn: bool = False,
    cut: str | None = None,
) -> Outcome:
    """Score the hands left at the end, one for each seat.

    Args:
        knocker: the seat that knocked, went out or declared; None if the stock ran out.
        table: in games with a table, the cards that each seat put on it. They score where `scoring` is `tabled`.
        one_turn: whether the player went out in one turn, in a game that rewards it.
        cut: in Indian Rummy, the cut card. Every seat is taken to have drawn, and none to have dropped.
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
    _, cut = _supplied(played, [card for hand in held for card in hand], cut)
    setup = Setup(played)
    state = setup.states(1, seed=0)
    setup.family.show_down(played, state, Showdown(held, knocker, table, one_turn, cut))
    share_kitty(state[0]["live_view"])
    return outcome_of(played, state)
