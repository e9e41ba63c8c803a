"""Traditional Rummy, Kalooki and Kentucky Rummy, put to a person."""

from collections.abc import Iterator, Sequence
from typing import Any

from rummy_env._base.errors import IllegalAction
from rummy_env._game.view import View
from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import read_meld
from rummy_env._games.melding.refusals import has_opened
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Hand, Outcome
from rummy_experiments._family.narration import Names, points
from rummy_experiments._family.presenter import Ending, MoveKind, Presenter, added_up, by_rank, card_values, settlement
from rummy_experiments._games.melding.manual_melds import (
    contract_melds,
    fitting,
    meld_action,
    readings,
    refusal,
    typed_meld,
    why_not_toward,
)


class Melding(Presenter):
    kinds = Presenter.kinds | {
        "pass": MoveKind("P", "Pass", answer="no", is_news=False),  # in Kentucky most moves only decline a call
        "meld": MoveKind("M", "Meld the picked cards, or set them aside"),
        "lay-down": MoveKind(
            "L", "Lay down all that you may", "play {action}", "Lay down", wins=True, error="early lay-down"
        ),
        "layoff": MoveKind("O", "Lay off the picked card", "lay off {played} on meld {place}"),
        "swap": MoveKind("S", "Swap the picked card for a joker", "swap {card} for a joker in meld {place}"),
        "may-i": MoveKind("M", "Ask May I?", "call May I? on {card}", "May I?", answer="yes", error="bad May I"),
        "allow": MoveKind("A", "Allow a call of May I?", "allow it", "Allow", answer="yes"),
        "kentucky": MoveKind(
            "K",
            "Call Kentucky",
            "call Kentucky with {played} on meld {place}",
            wins=True,
            answer="yes",
            error="bad Kentucky call",
        ),
    }
    endings = Presenter.endings | {
        "out": Ending("went out", "saw another go out", ("go out",)),
        "one-turn": Ending("went out in one turn", "saw another go out in one turn", ("go out in one turn",)),
        "stock": Ending("", "the stock ran out", "The stock runs out."),
    }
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
            reason = misfit or refusal(view, action)
            choices.append({"cards": meld, "action": action, "refusal": reason, "can_wait": not opened and not misfit})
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

    def facts(self, view: View) -> Iterator[str]:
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

    def grouped(self, view: View) -> Arrangement:
        """In Kentucky only melds of the contract are of use. Loose cards go by suit while a run is still wanted."""
        if not view.contract:
            return super().grouped(view)
        if has_opened(view, view.seat):  # there are no further melds after the contract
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
