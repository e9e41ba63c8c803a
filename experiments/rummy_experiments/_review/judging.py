"""Verdicts on the moves of one recorded hand: how bad each was, what kind of error, and why."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord
from rummy_env._game.replay import begin, steps
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules
from rummy_experiments._play.judge import ERRORS_IN_A_MARGIN, Judge, MoveValue
from rummy_experiments._play.reasons import explained, labelled_effect, left_by_lay_down

LABELS = ("good", "inaccuracy", "mistake", "blunder")
NO_ERROR = "best move"
POINTS, PER_CENT = "points", "per cent"  # the units of a loss: in a lone hand, and of the chance of winning a match

# What a move must lose for each label after the first: as shares of the game's usual score, and in a match.
_LEAST_SHARES = (0.04, 0.08, 0.16)
_LEAST_PER_CENTS = (0.5, 1.0, 2.0)

_LAY_DOWN = Action("lay-down")


def least_losses(rules: Rules, unit: str) -> Sequence[float]:
    """What a move must lose to be an inaccuracy, a mistake and a blunder."""
    return _LEAST_PER_CENTS if unit == PER_CENT else [share * rules.spec.usual_score for share in _LEAST_SHARES]


def scale_text(rules: Rules, unit: str) -> str:
    inaccuracy, mistake, blunder = (f"{least:g}{'%' * (unit == PER_CENT)}" for least in least_losses(rules, unit))
    where, what = ("a match", "of the chance of winning it") if unit == PER_CENT else (rules.name, "or more points")
    losses = f"an inaccuracy loses {inaccuracy} {what}, a mistake {mistake} and a blunder {blunder}"
    return f"In {where}, {losses}. A loss within the judge's own error counts as good."


class Verdict(NamedTuple):
    """One move, beside the best.

    Attributes:
        move: its place in the hand's record.
        value, win_chance: the points that the mover can expect after it, and in a match the chance of winning.
        loss: in a match, the per cent of that chance that it gave up, and otherwise the points.
    """

    move: int
    seat: int
    action: str
    best: str
    value: float
    best_value: float
    win_chance: float
    best_win_chance: float
    loss: float
    label: str
    kind: str
    reason: str


class Decision(NamedTuple):
    move: int
    view: View
    action: Action


def verdict_on(decision: Decision, played: MoveValue, best: MoveValue) -> Verdict:
    move, view, action = decision
    loss, label = round(best.worth - played.worth, 1), LABELS[0]
    if loss <= 0:
        reason = "No move is more likely to win the match." if best.in_match else "No move is better."
        loss, best, kind = 0.0, played._replace(action=action), NO_ERROR
    else:
        kind, reason = explained(view, played, best)
        grade = bisect_right(least_losses(view.rules, PER_CENT if best.in_match else POINTS), loss + 1e-9)
        if best.win_chance == 1:  # the rules say that a certain win is better, however well the other move is guessed
            label = LABELS[max(grade, 1)]
        elif best.utility - played.utility > ERRORS_IN_A_MARGIN * (played.error or best.error):
            label = LABELS[grade]
    figures = played.points, best.points, played.win_chance, best.win_chance
    return Verdict(move, view.seat, str(action), str(best.action), *figures, loss, label, kind, reason)


def judged(
    hand: HandRecord, judge: Judge, seats: Collection[int], after: Game | None = None
) -> tuple[list[Verdict], Game]:
    """A verdict on each move of these seats that had an alternative, and the game as the record leaves it.

    Args:
        after: the game that has just played the hand before, in the same match.
    """
    game, verdicts, melding = begin(hand, after), list[Verdict](), list[Decision]()
    for move, _ in enumerate(steps(game, hand)):
        if move == len(hand.actions) or game.seat not in seats:
            continue
        melding.append(decision := Decision(move, game.view(), Action(hand.actions[move])))
        is_melding = (
            game.rules.spec.has_table and decision.view.phase == "discard" and decision.action.kind != "discard"
        )
        if not is_melding:
            verdicts += _verdicts(melding, judge)
            melding = []
    return verdicts, game


def _verdicts(decisions: list[Decision], judge: Judge) -> Iterator[Verdict]:
    """On a move, and on any melding that led up to it.

    Melding that leaves the hand as `lay-down` would is that move. Any other is worth the best discard after it.
    """
    last, at = decisions[-1], 0
    values = judge.values(last.view) if len(decisions) > 1 or len(last.view.legal_actions()) > 1 else []
    while (first := decisions[at]) is not last:
        before = judge.values(first.view)
        laying = next((value for value in before if value.action == _LAY_DOWN), None)
        left = left_by_lay_down(first.view) if laying else None
        at = next((later for later in range(at + 1, len(decisions)) if decisions[later].view.hand == left), 0)
        if laying and at:
            yield from [verdict_on(first, laying, before[0])] * (len(before) > 1)
            continue
        if (values := [value for value in values if value.action.kind == "discard"]) and before:
            yield _on_own_melds(first, last.view, values[0], before[0])
        break
    for value in values if len(values) > 1 else ():
        if value.action == last.action:
            yield verdict_on(last, value, values[0])


def _on_own_melds(first: Decision, after: View, discard: MoveValue, best: MoveValue) -> Verdict:
    verdict = verdict_on(first, discard._replace(action=best.action), best)
    if verdict.kind == NO_ERROR:
        return verdict
    reason = f"The melding leaves {' '.join(after.hand)} in the hand. {labelled_effect(best, first.view)}"
    return verdict._replace(kind="wrong melds" if best.action == _LAY_DOWN else "early lay-down", reason=reason)
