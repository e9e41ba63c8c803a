"""The melds, lay-offs and swaps that a player could make by hand. Each is tried on the engine, which alone decides."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from rummy_env._base.errors import IllegalAction
from rummy_env._game.view import View
from rummy_env._games.melding.kernel.melds import HIGH, LOW
from rummy_env._games.melding.naming import card_at, wanted_at
from rummy_env._games.melding.options import is_wild, run_ranks
from rummy_env._games.melding.reading import read_meld
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Meld


def refusal(view: View, action: str) -> str | None:
    """Why the view's seat may not make a move, if it may not."""
    try:
        view.sample(0).play(action)
    except IllegalAction as reason:
        return str(reason)
    return None


def additions(view: View) -> list[Action]:
    """Every legal lay-off and swap, each wild card on a run with the end that it goes to."""
    tried = dict.fromkeys(text for at in range(len(view.table)) for text in _fitting(view, at))
    return [Action(text) for text in tried if not refusal(view, text)]


def _fitting(view: View, at: int) -> Iterator[str]:
    meld = view.table[at]
    fits = [card for end in (LOW, HIGH) for card in wanted_at(view._record, at, end)]
    is_run = view._record["table"]["melds"][at]["is_run"]
    for card in view.hand:
        if is_wild(view.rules, card):
            yield from (f"layoff {card}={fit} {at}" if is_run else f"layoff {card} {at}" for fit in fits)
        elif card in fits:
            yield f"layoff {card} {at}"
        if not view.contract and any(word.startswith(JOKER_NAME) for word in meld):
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
        raise IllegalAction(f"{' '.join(cards)} is not a run, whatever is wild in it")
    read_meld(rules, (*naturals, *wilds))
    raise AssertionError(f"{cards} is a meld with no layout")


def _layouts(rules: Rules, naturals: list[str], wilds: list[str]) -> Iterable[Meld]:
    """The cards as a set, and as a run from each place at which the natural ones lie within it."""
    length = len(naturals) + len(wilds)
    if len({card[0] for card in naturals}) == 1:
        yield (*naturals, *wilds)
    for low in run_ranks(rules)[: max(0, len(run_ranks(rules)) - length + 1)] if naturals else ():
        run = [card_at(place, SUIT_LETTERS.index(naturals[0][1])) for place in range(low, low + length)]
        if sum(card in naturals for card in run) == len(naturals):
            spare = iter(wilds)
            yield tuple(card if card in naturals else f"{next(spare)}={card}" for card in run)


def meld_action(melds: Iterable[Sequence[str]]) -> Action:
    return Action(f"meld {' / '.join(map(' '.join, melds))}")
