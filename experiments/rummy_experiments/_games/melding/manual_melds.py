"""The melds, lay-offs and swaps that a player could make by hand.

Each move is tried on the engine, which alone decides.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from rummy_env._base.errors import IllegalAction
from rummy_env._game.view import View
from rummy_env._games.melding.kernel.melds import HIGH, LOW, swappable
from rummy_env._games.melding.naming import card_at, wanted_at
from rummy_env._games.melding.options import is_wild, run_ranks
from rummy_env._games.melding.reading import read_meld
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import RANK_LETTERS, SUIT_LETTERS, names_in
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Meld


def refusal(view: View, action: str) -> str | None:
    """Why the view's seat may not make a move, if it may not."""
    try:
        view.sample(0).play(action)
    except IllegalAction as reason:
        return str(reason)
    return None


def fitting(view: View) -> list[Action]:
    """The lay-offs and swaps that may fit the table, whether or not the seat may make them now."""
    return list(dict.fromkeys(Action(text) for at in range(len(view.table)) for text in _fitting(view, at)))


def _fitting(view: View, at: int) -> Iterator[str]:
    meld = view._record["table"]["melds"][at]
    fits = [card for end in (LOW, HIGH) for card in wanted_at(view._record, at, end)]
    is_run, swaps = meld["is_run"], names_in(swappable(view._record["rules"], meld))
    for card in view.hand:
        if is_wild(view.rules, card):
            yield from (f"layoff {card}={fit} {at}" if is_run else f"layoff {card} {at}" for fit in fits)
        elif card in fits:
            yield f"layoff {card} {at}"
        if view.rules.swaps != "never" and card in swaps:
            yield f"swap {card} {at}"


def readings(rules: Rules, cards: Sequence[str]) -> list[Meld]:
    """Each meld that exactly these cards could be, in whatever order they come.

    Raises:
        IllegalAction: with the reason, if they are none.
    """
    wilds = [card for card in cards if is_wild(rules, card)]
    naturals = sorted((card for card in cards if card not in wilds), key=lambda card: RANK_LETTERS.index(card[0]))
    found = []
    for meld in dict.fromkeys(_layouts(rules, naturals, wilds)):
        with suppress(IllegalAction):
            read_meld(rules, meld)
            found.append(meld)
    if found:
        return found
    if wilds and len({card[1] for card in naturals}) == 1 < len(set(naturals)):
        least = f" of {rules.min_run} or more" * (len(cards) < rules.min_run)
        raise IllegalAction(f"{' '.join(cards)} is not a run{least}, whatever is wild in it")
    read_meld(rules, (*naturals, *wilds))
    raise AssertionError(f"{cards} is a meld with no layout")


def _layouts(rules: Rules, naturals: list[str], wilds: list[str]) -> Iterable[Meld]:
    """The cards as a set, and as a run from each place at which the natural ones lie within it."""
    if len({card[0] for card in naturals}) == 1:
        yield (*naturals, *wilds)
    for run in runs(rules, naturals[0][1], len(naturals) + len(wilds)) if naturals else ():
        if sum(card in naturals for card in run) == len(naturals):
            yield filled(run, naturals, wilds)


def runs(rules: Rules, suit: str, length: int) -> Iterator[Meld]:
    """Every run of so many natural cards in a suit."""
    for low in run_ranks(rules)[: max(0, len(run_ranks(rules)) - length + 1)]:
        yield tuple(card_at(place, SUIT_LETTERS.index(suit)) for place in range(low, low + length))


def filled(run: Meld, naturals: Sequence[str], wilds: Sequence[str]) -> Meld:
    """A run with a wild card in place of each that is not among the natural ones."""
    spare = iter(wilds)
    return tuple(card if card in naturals else f"{next(spare)}={card}" for card in run)


def typed_meld(rules: Rules, typed: Meld) -> Meld:
    """Wild cards need no `=` where they can lie in only one way, or in the order typed."""
    found = [typed] if any("=" in word for word in typed) else readings(rules, typed)
    as_typed = [each for each in found if tuple(word[:2] for word in each) == typed]
    if len(found) > 1 and not as_typed:
        raise IllegalAction(f"say which: {', '.join(map(' '.join, found))}")
    return (as_typed or found)[0]


def meld_action(melds: Iterable[Sequence[str]]) -> Action:
    return Action(f"meld {' / '.join(map(' '.join, melds))}")
