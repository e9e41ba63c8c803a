"""Where a score came from in a game with a table, under each way of scoring."""

from collections.abc import Iterator

from rummy_env._game.view import View
from rummy_env._games.melding.options import card_value
from rummy_env._games.melding.reading import read_meld, value_on_table
from rummy_env._rules.outcomes import Outcome
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import added_up, settlement, worked


def score_lines(view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
    rules, hand, score = view.rules, outcome.hands[seat], outcome.scores[seat]
    yield f"Left in hand: {added_up(card_value(rules, card) for card in hand.unmelded)}."
    is_caught = outcome.ending == "one-turn" and seat != outcome.knocker
    count = "2 × " * (is_caught and rules.one_turn_doubles) + str(hand.deadwood)
    bonus = [f"{rules.one_turn_bonus} one-turn bonus"] * bool(is_caught and rules.one_turn_bonus)
    if rules.scoring == "tabled":
        yield from _put_down(view, seat)
        terms = [f"{view.details['points_down'][seat]} on the table", f"{count} in hand", *bonus]
        yield names.does(seat, f"score {worked(' − '.join(terms), score)}")
    elif rules.scoring == "penalty":
        yield names.does(seat, f"lose {worked(' + '.join([count, *bonus]), -score) if score else 'nothing'}")
    elif is_caught:
        yield names.does(seat, f"pay {worked(' + '.join([count, *bonus]), -score)}")
    else:
        yield settlement(outcome, seat, names)


def _put_down(view: View, seat: int) -> Iterator[str]:
    """The seat's melds as they were laid, each with its value, and what it added to any meld."""
    rules, down = view.rules, view.details["points_down"][seat]
    moves = [event.action for event in view.history if event.seat == seat]
    melds = [value_on_table(rules, read_meld(rules, meld)) for move in moves for meld in move.melds]
    terms = [f"{' + '.join(map(str, melds))} melded"] * bool(melds)
    if added := down - sum(melds):
        how = "laid off or swapped" if any(move.kind == "swap" for move in moves) else "laid off"
        terms.append(f"{'−' if added < 0 else '+' * bool(melds)} {abs(added)} {how}".strip())
    if len(melds) + bool(added) > 1:
        yield f"On the table: {worked(' '.join(terms), down)}."
