"""Words for a move: how bad it was, and what kind of error."""

from bisect import bisect_right
from collections.abc import Iterable

from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS
from rummy_env._rules.options import Rules
from rummy_experiments._family.presenter import presenter_of

LABELS = ("good", "inaccuracy", "mistake", "blunder")
_LEAST_LOSSES = (0.04, 0.08, 0.16)  # of each label after the first, as shares of the game's usual score

NO_ERROR = "best move"


def least_losses(rules: Rules) -> list[float]:
    """The points that a move must lose to be an inaccuracy, a mistake and a blunder."""
    return [share * rules.spec.usual_score for share in _LEAST_LOSSES]


def scale_text(rules: Rules) -> str:
    inaccuracy, mistake, blunder = (f"{least:g}" for least in least_losses(rules))
    losses = f"an inaccuracy loses {inaccuracy} or more points, a mistake {mistake} and a blunder {blunder}"
    return f"In {rules.name}, {losses}."


def label_of(loss: float, rules: Rules) -> str:
    return LABELS[bisect_right(least_losses(rules), loss)]


def kind_of_error(view: View, played: Action, best: Action) -> str:
    """What was wrong with `played`. Any melding counts as `lay-down`."""
    presenter = presenter_of(view.rules)
    made, missed = presenter.kind_of(played, view), presenter.kind_of(best, view)
    if played.kind == best.kind == "discard":
        return _kind_of_discard(view, played, best)
    for kind in reversed(list(presenter.kinds.values())):
        if kind.error and (kind is made) != (kind is missed):
            return kind.error if kind is made else f"missed {kind.error.partition(' ')[2]}"
    return f"wrong {played.kind}"


def _kind_of_discard(view: View, played: Action, best: Action) -> str:
    """The first fault that the played card has and the best one lacks."""
    loose = view._arranged().unmelded
    theirs = [card for seat, known in enumerate(view.known) if seat != view.seat for card in known]

    def faults(card: str) -> dict[str, bool]:
        return {
            "discard from a meld": card not in loose,
            "discard from a near-meld": _has_partner(card, set(loose) - {card}),
            "discard that suits an opponent": _has_partner(card, theirs),
        }

    found, excused = faults(str(played.card)), faults(str(best.card))
    return next((fault for fault in found if found[fault] and not excused[fault]), "other discard")


def _has_partner(card: str, others: Iterable[str]) -> bool:
    """Whether one of the other cards has its rank, or is within two ranks of it in its suit."""
    return card != JOKER_NAME and any(
        other[0] == card[0]
        or (other[1] == card[1] and abs(RANK_LETTERS.index(other[0]) - RANK_LETTERS.index(card[0])) <= 2)
        for other in others
        if other != JOKER_NAME
    )
