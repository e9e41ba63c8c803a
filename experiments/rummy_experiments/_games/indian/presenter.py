"""Indian Rummy, put to a person."""

from collections.abc import Iterator
from dataclasses import replace

from rummy_env._game.view import View
from rummy_env._games.indian.arranging import wilds
from rummy_env._games.indian.kernel.state import DROP
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, RANK_LETTERS
from rummy_env._rules.outcomes import Arrangement, Hand, Meld, Outcome
from rummy_env.render._text import count_text
from rummy_experiments._family.narration import Names, points
from rummy_experiments._family.presenter import Ending, MoveKind, Presenter, added_up, by_rank, card_values

_RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_WHY_IT_COUNTS = ("With no pure run, every card counts.", "With no second run, all but the pure run counts.")


def _drop_cost(view: View, seat: int) -> int:
    return view.rules.middle_drop if view.details["has_drawn"][seat] else view.rules.first_drop


def _owes(view: View) -> str:
    """In a pool nobody collects a loser's points."""
    return "lose" if view.rules.pool else "pay"


class Indian(Presenter):
    kinds = Presenter.kinds | {
        "drop": MoveKind("O", "Drop out of the hand", error="early drop", typed=("drop", "dro")),
        "declare": MoveKind(
            "K",
            "Declare with the picked card",
            "declare with {card}",
            wins=True,
            error="early declaration",
            typed=("declare 7H", "de 7h: throws that card and shows the rest"),
        ),
    }
    endings = Presenter.endings | {
        "declare": Ending("declared", "saw another declare", ("declare",)),
        "drop": Ending("dropped", "saw all the others drop", ("drop", "leave one player, who wins")),
        "void": Ending("", "void", "The stock has run out for the last time, so the hand is void."),
    }
    leaving = Action("drop", DROP)

    def question(self, view: View, names: Names) -> str:
        moves = view.legal_actions()
        if view.phase == "discard":
            return "You can declare." if any(move.kind == "declare" for move in moves) else "Discard a card."
        top, choices = view.discard_pile[-1], ["Draw from the stock"]
        choices += [f"take {top}"] * ("take" in moves)
        choices += [f"drop out and {_owes(view)} {_drop_cost(view, view.seat)}"] * ("drop" in moves)
        choices[-1] = "or " * (len(choices) > 1) + choices[-1]
        wild = f"{top} is wild and cannot be taken. " * ("take" not in moves)
        return f"{wild}{', '.join(choices)}." + " A drop would put you out, so is not allowed." * ("drop" not in moves)

    def facts(self, view: View) -> Iterator[str]:
        rank = view.details["wild_rank"]
        yield f"Cut {view.details['cut']}: {_RANK_NAMES.get(rank, rank)}s and jokers are wild"

    def standing(self, view: View, seat: int) -> Iterator[str]:
        yield from super().standing(view, seat)
        if self.is_out(view, seat):
            yield f"dropped for {_drop_cost(view, seat)}" if view.hand_sizes[seat] else self.absence(view, seat)

    def is_out(self, view: View, seat: int) -> bool:
        return view.details["dropped"][seat]

    def absence(self, view: View, seat: int) -> str:
        return super().absence(view, seat) if view.hand_sizes[seat] else "out of the match"

    def wild_cards(self, view: View) -> Hand:
        return wilds(view.details["cut"])

    def in_order(self, hand: Arrangement, view: View) -> Arrangement:
        """Loose cards go by suit while a run is still wanted, and wild cards go last."""
        loose = sorted(hand.unmelded, key=CODES.__getitem__) if len(hand.melds) < 2 else by_rank(hand.unmelded)
        wild = self.wild_cards(view)
        return replace(hand, unmelded=tuple(sorted(loose, key=lambda card: card in wild)))

    def meld_name(self, meld: Meld) -> str:
        if any("=" in word for word in meld):
            return "run"
        ranks, suits = "".join(card[0] for card in meld), {card[1] for card in meld}
        return "pure run" if len(suits) == 1 and ranks in f"{RANK_LETTERS}A" else "set"

    def count_text(self, view: View) -> str:
        return count_text(view._arranged())

    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        hand, has_drawn, paid = outcome.hands[seat], view.details["has_drawn"][seat], -outcome.scores[seat]
        owed = f"{_owes(view)} {points(paid)}"
        if seat in outcome.winners:
            yield names.does(seat, "lose nothing" if view.rules.pool else f"collect {points(-paid)}")
        elif not hand.dropped:
            values = [value for value in card_values(view, hand.unmelded) if value]
            yield from _WHY_IT_COUNTS[len(hand.melds) :][:1]
            yield f"Count: {added_up(values)}{f', capped at {hand.deadwood}' * (sum(values) > hand.deadwood)}."
            if paid > hand.deadwood // (1 if has_drawn else 2):
                yield names.does(seat, f"{owed}, the least that anybody {_owes(view)}s")
            else:
                yield names.does(seat, owed + ", half of that, having had no turn" * (not has_drawn))
        elif view.hand_sizes[seat]:
            yield names.does(seat, f"{owed} for a {'middle' if has_drawn else 'first'} drop")


PRESENTER = Indian()
