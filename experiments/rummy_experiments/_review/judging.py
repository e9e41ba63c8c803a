"""Judging the moves of one recorded hand: how bad each was, and what kind of error.

The judge is shown the mover's view and nothing else.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from rummy_agents._core.agent import Agent
from rummy_agents._core.seating import blaming
from rummy_agents._registry.make import make
from rummy_agents._search.agent import Search
from rummy_env._game.game import Game
from rummy_env._game.record import HandRecord
from rummy_env._game.replay import begin, steps
from rummy_env._game.view import View
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS
from rummy_env._rules.options import Rules
from rummy_experiments._family.presenter import presenter_of

LABELS = ("good", "inaccuracy", "mistake", "blunder")
_LEAST_LOSSES = (0.04, 0.08, 0.16)  # of each label after the first, as shares of the game's usual score

NO_ERROR = "best move"

_LAY_DOWN = Action("lay-down")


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


class Verdict(NamedTuple):
    """`move` is the action's place in the hand's record. `value` is the points that the mover can expect after it."""

    move: int
    seat: int
    action: str
    best: str
    value: float
    best_value: float
    loss: float
    label: str
    kind: str


class Decision(NamedTuple):
    move: int
    view: View
    action: Action


def judge_for(rules: Rules, chosen: Agent | None) -> Agent:
    """The chosen agent, or the champion. If it has no values of its own, it gets them by playing hands out."""
    agent = chosen or make("champion")
    with closing(agent.bind(rules, seed=0)) as player:
        return agent if player.has_values else Search(agent)._labelled(f"search over {agent.name}")


def judged(hand: HandRecord, judge: Agent, seats: Collection[int]) -> tuple[list[Verdict], Game]:
    """A verdict on each move of these seats that had an alternative, and the game as the record leaves it."""
    game, verdicts = begin(hand), list[Verdict]()
    with ExitStack() as stack:
        players = {seat: stack.enter_context(closing(judge.bind(game.rules, seat, seed=0))) for seat in seats}
        for decisions in _grouped(game, hand, seats):
            seat = decisions[0].view.seat
            verdicts += _verdicts(decisions, partial(blaming, judge, seat, players[seat]._utilities))
    return verdicts, game


def _grouped(game: Game, hand: HandRecord, seats: Collection[int]) -> Iterator[list[Decision]]:
    """Each move alone, but for a turn's melding, whose first move comes with the discard that ends the turn."""
    melding: list[Decision] = []
    for move, _ in enumerate(steps(game, hand)):
        if move == len(hand.actions) or game.seat not in seats:
            continue
        action, view = Action(hand.actions[move]), game.view()
        if not (view.rules.spec.has_table and view.phase == "discard" and action.kind != "discard"):
            yield [*melding, Decision(move, view, action)]
            melding = []
        elif not melding:
            melding = [Decision(move, view, action)]


def _verdicts(decisions: list[Decision], values_in: Callable[[View], dict[Action, float]]) -> Iterator[Verdict]:
    *melding, last = decisions
    if not melding and len(last.view.legal_actions()) == 1:
        return
    values = values_in(last.view)
    for first in melding:
        values = {action: value for action, value in values.items() if action.kind == "discard"}
        before = values_in(first.view)
        if _LAY_DOWN in before and _left_by_lay_down(first.view) == last.view.hand:
            yield _verdict(first, _LAY_DOWN, before[_LAY_DOWN], before)
        elif values and before:  # melding of the player's own is worth the best discard after it
            yield _verdict(first, _LAY_DOWN, max(values.values()), before)
    if len(values) > 1 and last.action in values:
        yield _verdict(last, last.action, values[last.action], values)


def _left_by_lay_down(view: View) -> tuple[str, ...]:
    (game := view.sample(0)).play(_LAY_DOWN)
    return game.view(view.seat).hand


def _verdict(decision: Decision, played: Action, value: float, values: Mapping[Action, float]) -> Verdict:
    move, view, action = decision
    best = max(values, key=values.__getitem__)
    loss = round(values[best] - value, 6)
    if loss <= 0:
        return Verdict(move, view.seat, str(action), str(action), value, value, 0.0, label_of(0, view.rules), NO_ERROR)
    label, kind = label_of(loss, view.rules), kind_of_error(view, played, best)
    return Verdict(move, view.seat, str(action), str(best), value, values[best], loss, label, kind)
