"""Traditional Rummy, Kalooki and Kentucky Rummy, put to a person."""

from collections.abc import Iterator
from types import MappingProxyType

from rummy_env._game.view import View
from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import read_meld
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Outcome
from rummy_experiments._play.contract_melds import contract_melds
from rummy_experiments._play.manual_melds import additions
from rummy_experiments._play.narration import Names, points
from rummy_experiments._play.presenter import (
    PASS,
    SHARED_KINDS,
    MoveKind,
    Presenter,
    added_up,
    by_rank,
    card_values,
    settlement,
)


class Melding(Presenter):
    kinds = SHARED_KINDS | {
        "pass": PASS,
        "meld": MoveKind("M", "Meld the picked cards, or set them aside"),
        "lay-down": MoveKind("L", "Lay down the most that the rules allow", "play {action}", "Lay down", wins=True),
        "layoff": MoveKind(
            "O", "Lay off the picked card", "lay off {played} on meld {place}", mark="You can lay it off"
        ),
        "swap": MoveKind(
            "S",
            "Swap the picked card for a joker",
            "swap {card} for a joker in meld {place}",
            mark="You can swap it for a joker",
        ),
        "may-i": MoveKind("M", "Ask May I?", "call May I? on {card}", "May I?"),
        "allow": MoveKind("A", "Allow a call of May I?", "allow it", "Allow"),
        "kentucky": MoveKind("K", "Call Kentucky", "call Kentucky with {played} on meld {place}", wins=True),
    }
    ending_deeds = MappingProxyType({"out": ("go out",), "one-turn": ("go out in one turn",)})
    ending_labels = MappingProxyType(
        {
            "out:own": "went out",
            "out:other": "saw another go out",
            "one-turn:own": "went out in one turn",
            "one-turn:other": "saw another go out in one turn",
        }
    )
    typing_help = (
        "lay-down                     l: puts down the most that the rules allow",
        "meld 7H 8H JK / KS KD KC     m 7h 8h jk / ks kd kc: an opening or a contract goes down in one move",
        "layoff 6H 2, swap 9H 2       l 6h, s 9h: add the meld's number if the card fits several",
        "may-i, allow, kentucky 6H 2  m, a, k",
    )

    def move_kinds(self, rules: Rules) -> list[str]:
        kinds = ["draw", *["take"] * (rules.take_discard != "never"), "discard", "meld", "lay-down", "layoff"]
        if rules.contracts:
            return [*kinds, "may-i", "allow", "kentucky", "pass"]
        return kinds + ["swap"] * (JOKER_NAME in rules.pack)

    def legal_moves(self, view: View) -> list[Action]:
        """The engine's actions, and each lay-off and swap that could be made by hand."""
        may_add = view.mover == view.seat and view.phase == "discard"
        return view.legal_actions() + (additions(view) if may_add else [])

    def question(self, view: View, names: Names) -> str:
        top = "".join(view.discard_pile[-1:])
        if view.phase == "answer":
            return f"{names[view.details['caller']]} asks “May I?” for {top}. Take it yourself, or allow the call."
        if view.phase == "kentucky":
            return f"{top} fits the table. Call Kentucky, or pass."
        if view.phase == "may-i":
            return f"May I? Ask for {top}, with a card from the stock, or pass."
        if view.phase == "discard" and (owed := view.details.get("must_meld")):
            return f"You took {owed}, so put it on the table."
        if "lay-down" in view.legal_actions():
            return "You can lay cards down. Then discard."
        return super().question(view, names)

    def facts(self, view: View, in_replay: bool = False) -> Iterator[str]:
        yield from super().facts(view, in_replay)
        if view.contract:
            yield f"Contract: {view.contract}"
        if view.rules.opening:
            yield f"Open with {view.rules.opening}"

    def standing(self, view: View, seat: int) -> Iterator[str]:
        yield from super().standing(view, seat)
        details = view.details
        if view.contract:
            if details["opened"][seat]:
                yield f"{details['points_down'][seat]} down"
            yield f"May I? ×{details['calls_left'][seat]}"
        elif view.rules.opening and details["opened"][seat]:
            yield "open"

    def wild_cards(self, view: View) -> Hand:
        return tuple(card for card in CODES if is_wild(view.rules, card))

    def has_opened(self, view: View) -> bool:
        return "opened" not in view.details or bool(view.details["opened"][view.seat])

    def grouped(self, view: View) -> Arrangement:
        """In Kentucky only melds of the contract are of use. Loose cards go by suit while a run is still wanted."""
        if not view.contract:
            return super().grouped(view)
        if self.has_opened(view):  # there are no further melds after the contract
            return Arrangement((), by_rank(view.hand), sum(card_values(view, view.hand)))
        melds, rest = contract_melds(view.rules, view.contract, view.hand)
        needs_a_run = sum(read_meld(view.rules, meld).is_run for meld in melds) < len(view.contract.runs)
        loose = tuple(sorted(rest, key=CODES.__getitem__)) if needs_a_run else by_rank(rest)
        return Arrangement(melds, loose, sum(card_values(view, loose)))

    def count_text(self, view: View) -> str:
        """Melds that are still held are charged like any other cards."""
        return f"{sum(card_values(view, view.hand))} points in hand"

    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        hand = outcome.hands[seat]
        yield f"Left in hand: {added_up(card_values(view, hand.unmelded))}."
        if view.contract:
            down, score = view.details["points_down"][seat], points(outcome.scores[seat])
            yield names.does(seat, f"score {down} on the table − {hand.deadwood} in hand = {score}")
        else:
            yield settlement(outcome, seat, names)


PRESENTER = Melding()
