"""Indian Rummy in words."""

from collections.abc import Iterator

from rummy_env._family.view import BaseView
from rummy_env._rules.options import Rules


def points(rules: Rules) -> Iterator[str]:
    yield (
        "One more card is cut, shown and left out of play. Every card of its rank is wild, and so are the jokers. "
        "If the cut card is a joker, aces are wild. A wild card may stand for any card in a meld."
    )
    yield "A set has at most four cards. A run is pure if each card stands for itself, as one of the wild rank may."
    yield "A wild card cannot be taken from the pile, unless it is the first up-card and nobody has yet drawn."
    yield (
        "Nothing is laid down during play. A player may declare, and so win, with a discard that leaves two runs, one "
        "of them pure, and no card outside a meld but spare wild cards."
    )
    yield (
        "An ace or a picture counts 10, a wild card 0, and the rest their number. With no pure run, a hand counts all "
        "its cards. With a pure run alone, it counts all the others. With a second run as well, it counts only the "
        f"cards in no meld. No hand counts more than {rules.max_count}."
    )
    pays, pay = ("scores minus", "score minus") if rules.pool else ("pays the declarer", "pay its winner")
    yield f"Each player still in {pays} their count, or half of it if they have not drawn, and at least 2."
    yield (
        f"In place of drawing, a player may drop out of the hand. They {pay} {rules.first_drop} if they have "
        f"not yet drawn, and otherwise {rules.middle_drop}. The last player left wins."
        + " The winner scores nothing. Nobody may drop if that would put them out of the match."
        * bool(rules.pool)
    )
    times = {0: "never", 1: "once"}.get(rules.reshuffles, f"{rules.reshuffles} times")
    yield f"An empty stock is made again from the discards ({times}). After that, the hand is void and nobody pays."


def moves(rules: Rules) -> Iterator[str]:
    yield "declare CARD: discard that card, show the rest as a valid hand, and win."
    yield "drop: give up this hand in place of drawing, for a fixed number of points."


def position(view: BaseView) -> Iterator[str]:
    rules, details = view.rules, view.details
    yield f"The cut card is {details['cut']}, so jokers and every card of rank {details['wild_rank']} are wild."
    for seat, (dropped, has_drawn) in enumerate(zip(details["dropped"], details["has_drawn"], strict=True)):
        cost = rules.middle_drop if has_drawn else rules.first_drop
        if not view.hand_sizes[seat]:
            yield f"Seat {seat} is out of the match."
        elif dropped:
            yield f"Seat {seat} has dropped, and {'loses' if rules.pool else 'owes the winner'} {cost}."
        elif seat == view.seat:
            yield f"A drop would cost you {cost}."
        elif not has_drawn:
            yield f"Seat {seat} has not yet drawn."
