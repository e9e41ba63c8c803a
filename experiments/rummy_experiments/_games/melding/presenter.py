"""The games with a table, put to a person."""

from collections.abc import Iterator, Sequence
from typing import Any

from rummy_env._base.errors import IllegalAction
from rummy_env._game.view import View
from rummy_env._games.melding.options import card_value, has_wilds, is_wild, opening_points
from rummy_env._games.melding.reading import read_meld
from rummy_env._games.melding.refusals import has_opened, kinds_of_call
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Outcome
from rummy_experiments._family.narration import Names, listed
from rummy_experiments._family.presenter import Ending, MoveKind, Presenter, by_rank
from rummy_experiments._games.melding.contract_melds import contract_melds, why_not_toward
from rummy_experiments._games.melding.manual_melds import (
    fitting,
    meld_action,
    readings,
    refusal,
    typed_meld,
)
from rummy_experiments._games.melding.score_lines import score_lines

_DEEP_TAKES_NAMED = 6

_DEEP_TAKE = MoveKind(
    "T",
    "Take the pile down to a card",
    "take the pile down to {card}",
    error="bad deep take",
    typed=("take 7H", "t 7h: takes the pile down to that card, which you must then put on the table"),
)
_LAST_PASS = MoveKind("P", "Pass", "pass, which ends the hand", "Pass, and end the hand")


def _held(view: View) -> int:
    return sum(card_value(view.rules, card) for card in view.hand)


def _drawing_question(view: View) -> str:
    moves, top = view.legal_actions(), "".join(view.discard_pile[-1:])
    if view.stock_size:
        question = "Draw from the stock" + f", or take {top}" * ("take" in moves)
    else:
        question = f"The stock is empty. {f'Take {top}, or pass' if 'take' in moves else 'Pass'} to end the hand"
    deeper = [card for card in dict.fromkeys(reversed(view.discard_pile)) if f"take {card}" in moves]
    if not deeper:
        return f"{question}."
    named = listed(deeper, "or") if len(deeper) <= _DEEP_TAKES_NAMED else "any card that you can meld"
    return f"{question}. Or take the pile down to {named}."


def _melding_question(view: View) -> str:
    if owed := view.details.get("must_meld"):
        return f"You took {owed}, so put it on the table."
    if "must_replay" in view.details:
        return "Put the wild card that you swapped back on the table."
    if "lay-down" not in view.legal_actions():
        return "Discard a card."
    (game := view.sample(0)).play("lay-down")
    return "You can lay all your cards down, and go out." if game.is_over else "You can lay cards down. Then discard."


class Melding(Presenter):
    kinds = Presenter.kinds | {
        "deep-take": _DEEP_TAKE,
        "pass": MoveKind("P", "Pass", answer="no", is_news=False, typed=("pass", "p")),  # most only decline a call
        "meld": MoveKind(
            "M",
            "Meld the picked cards, or set them aside",
            typed=("meld 7H 8H JK / KS KD KC", "m 7h 8h jk / ks kd kc: an opening or a contract goes down in one move"),
        ),
        "lay-down": MoveKind(
            "L",
            "Lay down all that you may",
            "play {action}",
            "Lay down",
            wins=True,
            error="early lay-down",
            typed=("lay-down", "l: puts down the most that the rules allow"),
        ),
        "layoff": MoveKind(
            "O",
            "Lay off the picked card",
            "lay off {played} on meld {place}",
            typed=("layoff 6H 2", "l 6h: add the meld's number if the card fits several"),
        ),
        "swap": MoveKind(
            "S",
            "Swap the picked card for a wild one",
            "swap {card} for a wild card in meld {place}",
            typed=("swap 9H 2", "s 9h"),
        ),
        "may-i": MoveKind(
            "M", "Ask May I?", "call May I? on {card}", "May I?", answer="yes", error="bad May I", typed=("may-i", "m")
        ),
        "allow": MoveKind("A", "Allow a call of May I?", "allow it", "Allow", answer="yes", typed=("allow", "a")),
        "kentucky": MoveKind(
            "K",
            "Call Kentucky",
            "call Kentucky with {played} on meld {place}",
            wins=True,
            answer="yes",
            error="bad Kentucky call",
            typed=("kentucky 6H 2", "k"),
        ),
    }
    endings = Presenter.endings | {
        "out": Ending("went out", "saw another go out", ("go out",)),
        "one-turn": Ending("went out in one turn", "saw another go out in one turn", ("go out in one turn",)),
        "stock": Ending("", "the stock ran out", "The stock runs out."),
    }

    def move_kinds(self, rules: Rules) -> list[str]:
        kinds = ["draw", *["take"] * (rules.take_discard != "never"), "discard", "meld", "lay-down", "layoff"]
        return [*kinds, *["swap"] * (rules.swaps != "never" and has_wilds(rules)), *kinds_of_call(rules)]

    def typing_help(self, rules: Rules) -> list[tuple[str, ...]]:
        return super().typing_help(rules) + [_DEEP_TAKE.typed] * (rules.take_discard == "deep")

    def kind_of(self, action: Action, view: View) -> MoveKind:
        """With no calls to decline, a pass is the one that ends the hand."""
        if action.kind == "take" and action.card:
            return _DEEP_TAKE
        is_last_pass = action == "pass" and kinds_of_call(view.rules) == ("pass",)
        return _LAST_PASS if is_last_pass else super().kind_of(action, view)

    def legal_moves(self, view: View) -> list[Action]:
        """The engine's actions, and each lay-off and swap that could be made by hand."""
        tried = fitting(view) if view.mover == view.seat and view.phase == "discard" else []
        return view.legal_actions() + [move for move in tried if not refusal(view, move)]

    def spelled_out(self, kind: str, words: Sequence[str], view: View) -> str:
        """A lay-off or a swap that names no meld is aimed at one that the card fits."""
        typed = " ".join([kind, *words])
        if kind == "meld" and view.phase == "discard":
            return meld_action(typed_meld(view.rules, meld) for meld in Action(typed).melds)
        if kind not in ("layoff", "swap") or len(words) != 1 or words[0] not in CODES:
            return typed
        fits = [move for move in fitting(view) if (move.kind, move.card) == (kind, words[0])]
        if not fits and view.phase == "discard" and has_opened(view, view.seat) and words[0] in view.hand:
            raise IllegalAction(f"cannot {typed}: no meld on the table allows it")
        return fits[0] if fits else f"{typed} 0"

    def meld_choices(self, view: View, cards: Hand, aside: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
        choices, opened = [], has_opened(view, view.seat)
        for meld in readings(view.rules, cards):
            action = meld_action([*aside, meld])
            misfit = why_not_toward(view.rules, view.contract, action.melds) if view.contract and not opened else None
            is_last = view.contract and len(action.melds) == len(view.contract.sets + view.contract.runs)
            reason, can_wait = misfit or refusal(view, action), not (opened or misfit or is_last)
            choices.append({"cards": meld, "action": action, "refusal": reason, "can_wait": can_wait})
        return choices

    def consequences(self, view: View, names: Names) -> Iterator[tuple[int, str]]:
        yield from super().consequences(view, names)
        for number, event in enumerate(view.history):
            if event.action == "allow":
                caller = view.history[number - 1].seat
                yield number, names.does(caller, f"get {event.card}, and an extra card from the stock")

    def question(self, view: View, names: Names) -> str:
        top = "".join(view.discard_pile[-1:])
        if view.phase == "answer":
            answer = "Take it yourself, or allow" if "take" in view.legal_actions() else "You cannot take it, so allow"
            return f"{names[view.details['caller']]} asks “May I?” for {top}. {answer} the call."
        if view.phase == "kentucky":
            return f"{top} fits the table. Call Kentucky, or pass."
        if view.phase == "may-i":
            return f"May I? Ask for {top}, with a card from the stock, or pass."
        return _drawing_question(view) if view.phase == "draw" else _melding_question(view)

    def facts(self, view: View) -> Iterator[str]:
        if view.contract:
            yield f"Contract: {view.contract}"
        if view.rules.opening:
            yield f"Open with {view.rules.opening}"

    def standing(self, view: View, seat: int) -> Iterator[str]:
        yield from super().standing(view, seat)
        rules, details = view.rules, view.details
        if rules.scoring == "tabled" and details["points_down"][seat]:
            yield f"{details['points_down'][seat]} down"
        if (opening_points(rules) or (view.contract and rules.scoring != "tabled")) and details["opened"][seat]:
            yield "contract laid" if view.contract else "open"
        if rules.may_i_limit and rules.players > 2:
            yield f"May I? ×{details['calls_left'][seat]}"

    def wild_cards(self, view: View) -> Hand:
        return tuple(card for card in CODES if is_wild(view.rules, card))

    def grouped(self, view: View) -> Arrangement:
        """With a contract, only its melds are of use. Loose cards go by suit while a run is still wanted."""
        if not view.contract:
            return super().grouped(view)
        if has_opened(view, view.seat):  # there are no further melds after the contract
            return Arrangement((), by_rank(view.hand), _held(view))
        melds, rest = contract_melds(view.rules, view.contract, view.hand)
        needs_a_run = sum(read_meld(view.rules, meld).is_run for meld in melds) < len(view.contract.runs)
        loose = tuple(sorted(rest, key=CODES.__getitem__)) if needs_a_run else by_rank(rest)
        return Arrangement(melds, loose, sum(card_value(view.rules, card) for card in loose))

    def count_text(self, view: View) -> str:
        """Melds that are still held are charged like any other cards."""
        return f"{_held(view)} points in hand"

    def score_lines(self, view: View, outcome: Outcome, seat: int, names: Names) -> Iterator[str]:
        return score_lines(view, outcome, seat, names)


PRESENTER = Melding()
