"""Reasons for and against a move, as facts that its player can check on the cards.

The judge's figures come from a network, which gives no reasons. These are what most often lies behind them.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import combinations
from typing import Protocol

from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Meld
from rummy_experiments._family.narration import points
from rummy_experiments._family.presenter import by_rank, presenter_of

_OUTS_NAMED = 6
_FAULTS_TOLD = 2


class Valued(Protocol):
    """As much of a `MoveValue` as a reason needs."""

    @property
    def action(self) -> Action: ...
    @property
    def points(self) -> float: ...
    @property
    def win_chance(self) -> float: ...
    @property
    def is_exact(self) -> bool: ...


def _counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count != 1)}"


@cache
def _run_order(rules: Rules) -> str:
    may_be_high = rules.spec.ace_may_be_high
    return RANK_LETTERS[may_be_high and rules.ace == "high" :] + "A" * (may_be_high and rules.ace != "low")


@cache
def _pairs_for(card: str, rules: Rules) -> tuple[tuple[str, ...], ...]:
    """Each pair of natural cards with which a card makes three of a kind or three in a row."""
    if card == JOKER_NAME:
        return ()
    (rank, suit), order = (card[0], card[1]), _run_order(rules)
    rows = [order[low : low + 3] for low in range(len(order) - 2)]
    runs = [tuple(other + suit for other in row if other != rank) for row in rows if rank in row]
    return (*combinations([rank + other for other in SUIT_LETTERS if other != suit], 2), *runs)


def _extends(card: str, meld: Meld, rules: Rules) -> bool:
    cards = [word[-2:] for word in meld if word != JOKER_NAME]
    if len({word[1] for word in cards}) > 1 or len(set(cards)) == 1:
        has_room = rules.repeat_suits or (len(meld) < 4 and card not in cards)
        return has_room and card[0] == Counter(word[0] for word in cards).most_common(1)[0][0]
    ranks = "".join(word[0] for word in cards)
    return card[1] == cards[0][1] and any(run in _run_order(rules) for run in (card[0] + ranks, ranks + card[0]))


class _Holding:
    """The view's hand, without any card that a move plays, and with any that it takes."""

    def __init__(self, view: View, without: str | None = None, taken: str | None = None) -> None:
        self._view, self._wild = view, presenter_of(view.rules).wild_cards(view)
        cards = Counter([*view.hand, *filter(None, [taken])]) - Counter([without or ""])
        self.arranged = view._arranged(list(cards.elements()))

    @cached_property
    def unseen(self) -> Counter[str]:
        view = self._view
        theirs = [card for seat, known in enumerate(view.known) if seat != view.seat for card in known]
        tabled = [word[:2] for meld in view.table for word in meld]
        seen = [*view.hand, *view.discard_pile, *theirs, *tabled, view.details.get("cut", "")]
        return Counter(view.rules.pack) - Counter(seen)

    def meld_with(self, card: str) -> Meld:
        """A meld that a natural card would make with two loose cards, or would join."""
        rules, loose = self._view.rules, self.arranged.unmelded
        pairs = [pair for pair in _pairs_for(card, rules) if pair[0] in loose and pair[1] in loose]
        if wild := next((each for each in loose if each in self._wild), None):
            pairs += [
                (each, wild) for pair in _pairs_for(card, rules) for each in pair if each in loose and each != wild
            ]
        melds = [*pairs, *(meld for meld in self.arranged.melds if _extends(card, meld, rules))]
        return by_rank([card, *(word[:2] for word in melds[0])]) if melds else ()

    @cached_property
    def outs(self) -> list[str]:
        """The unseen natural cards that would go straight into a meld, each as often as it may still come."""
        found = (card for card in by_rank(self.unseen) if card not in self._wild and self.meld_with(card))
        return [card for card in found for _ in range(self.unseen[card])]

    @property
    def outs_text(self) -> str:
        named = dict.fromkeys(self.outs)
        return _counted(len(self.outs), "out") + f" ({' '.join(named)})" * (0 < len(named) <= _OUTS_NAMED)

    @property
    def shortfall(self) -> int:
        return self.arranged.deadwood if self.arranged.distance is None else self.arranged.distance

    @property
    def standing(self) -> str:
        if self.arranged.distance is None:
            return f"{self.arranged.deadwood} deadwood"
        return f"{_counted(self.arranged.distance, 'card')} to replace"


def _on_table(card: str, view: View) -> str:
    return next((" ".join(meld) for meld in view.table if card != JOKER_NAME and _extends(card, meld, view.rules)), "")


def _use_of(card: str, view: View) -> str:
    if card in presenter_of(view.rules).wild_cards(view):
        return f"{card} is wild"
    if meld := _Holding(view).meld_with(card):
        return f"{card} makes {' '.join(meld)}"
    return f"{card} can be laid off on {tabled}" if (tabled := _on_table(card, view)) else f"{card} makes no meld"


def _effect(value: Valued, view: View) -> str:
    action, pile = value.action, view.discard_pile
    if value.win_chance in (0, 1):
        return f"it {'wins' if value.win_chance else 'loses'} the match for certain"
    if value.is_exact:
        return f"it {'scores' if value.points >= 0 else 'costs'} {points(abs(value.points))} for certain"
    if action.kind == "lay-down":
        return f"it leaves {_counted(len(left_by_lay_down(view)), 'card')} in the hand"
    if view.phase == "discard":
        left = _Holding(view, action.card)
        if action.kind != "discard":
            return f"it ends the hand with {left.arranged.deadwood or 'no'} deadwood"
        return f"it plays on with {left.standing} and {left.outs_text}"
    if action.kind == "draw":
        held = _Holding(view)
        return f"the hand has {held.standing}, and {held.outs_text} among {held.unseen.total()} unseen cards"
    if action.kind == "take" and action.card:
        return f"it brings {pile[::-1].index(action.card) + 1} cards, and {action.card} must reach the table"
    if action == presenter_of(view.rules).leaving:
        return f"it gives up a hand with {_Holding(view).standing}"
    if action.kind == "take" and not view.rules.spec.has_table:
        after = min((_Holding(view, card, pile[-1]) for card in view.hand), key=lambda held: held.shortfall)
        return f"{_use_of(pile[-1], view)}, and the hand can then have {after.standing}"
    return _use_of(pile[-1], view) + ", and it is let go" * (action.kind in ("pass", "allow"))


def effect_of(value: Valued, view: View) -> str:
    """What a move does for its player, as a sentence."""
    effect = _effect(value, view)
    return f"{effect[0].upper()}{effect[1:]}."


def labelled_effect(value: Valued, view: View) -> str:
    return f"{presenter_of(view.rules).label(value.action, view)}: {_effect(value, view)}."


def explained(view: View, played: Valued, best: Valued) -> tuple[str, str]:
    """The kind of error that `played` is, and the reason."""
    presenter = presenter_of(view.rules)
    kind = f"wrong {played.action.kind}"
    if played.action.kind == best.action.kind == "discard":
        if faults := list(_faults(view, str(played.action.card), str(best.action.card)))[:_FAULTS_TOLD]:
            return faults[0][0], " ".join(reason for _, reason in faults)
        kind = "other discard"
    made, missed = presenter.kind_of(played.action, view), presenter.kind_of(best.action, view)
    for each in presenter.kinds.values():
        if each.error and (each is made) != (each is missed):
            kind = each.error if each is made else f"missed {each.error.partition(' ')[2]}"
    return kind, f"{labelled_effect(played, view)} {labelled_effect(best, view)}"


def _faults(view: View, thrown: str, better: str) -> Iterator[tuple[str, str]]:
    """Each way in which one discard is worse than another, the gravest first: its kind, and the facts."""
    rules, wild, whole = view.rules, presenter_of(view.rules).wild_cards(view), view._arranged()
    left, kept = _Holding(view, thrown), _Holding(view, better)
    if thrown in wild and better not in wild:
        yield "discard of a wild card", f"{thrown} is wild."
    if thrown not in whole.unmelded and len(left.arranged.unmelded) > len(kept.arranged.unmelded):
        for meld in [meld for meld in whole.melds if any(word[:2] == thrown for word in meld)][:1]:
            yield "discard from a meld", f"{thrown} comes out of the meld {' '.join(meld)}."
    if (tabled := _on_table(thrown, view)) and not _on_table(better, view):
        yield "discard that fits the table", f"{thrown} can be laid off on {tabled}."
    taken = {card for seat, known in enumerate(view.known) if seat != view.seat for card in known}
    live = taken | left.unseen.keys()
    if (fed := _live_pairs(thrown, live, rules, taken)) and not _live_pairs(better, live, rules, taken):
        partners = " ".join(by_rank(taken.intersection(card for pair in fed for card in pair)))
        yield "discard that suits an opponent", f"{thrown} goes with {partners}, which an opponent took."
    if (left.arranged.distance or 0) > (kept.arranged.distance or 0):
        yield "discard from a near-meld", f"Throwing {better} leaves {kept.standing}, and {thrown} {left.standing}."
    elif len(kept.outs) > len(left.outs):
        lost = " ".join(dict.fromkeys(card for card in kept.outs if card not in left.outs))
        counts = (
            f"Throwing {better} keeps {_counted(len(kept.outs), 'out')}, and {thrown} keeps {len(left.outs) or 'none'}"
        )
        yield "discard from a near-meld", f"{counts}, losing {lost}."
    if kept.arranged.deadwood < left.arranged.deadwood:
        counts = f"{kept.arranged.deadwood} deadwood, and {thrown} leaves {left.arranged.deadwood}"
        yield "discard that keeps a higher card", f"Throwing {better} leaves {counts}."
    risk, least = (len(_live_pairs(card, live, rules)) for card in (thrown, better))
    if risk > least:
        ways = f"{thrown} in {_counted(risk, 'way')}, and {better} in {least or 'none'}"
        yield "unsafe discard", f"An opponent could meld {ways}."


def _live_pairs(card: str, live: Collection[str], rules: Rules, among: Collection[str] | None = None) -> list[Meld]:
    """The pairs that meld with a card and that an opponent could hold; with `among`, only those with one of these."""
    pairs = (pair for pair in _pairs_for(card, rules) if pair[0] in live and pair[1] in live)
    return [pair for pair in pairs if among is None or pair[0] in among or pair[1] in among]


def left_by_lay_down(view: View) -> tuple[str, ...]:
    (game := view.sample(0))._deals_on = False
    game.play("lay-down")
    return game.view(view.seat).hand
