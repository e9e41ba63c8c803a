"""The table in a terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rummy_env._base.errors import RummyError
from rummy_env._game.view import View
from rummy_env.render._rules_text import rules_text
from rummy_env.render._text import arrangement_text, cards_text
from rummy_experiments._family.narration import YOU
from rummy_experiments._family.presenter import match_stage, presenter_of
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.reasons import effect_of
from rummy_experiments._play.score_explanation import explain_score
from rummy_experiments._play.session import Session

_HELP = """\
Type a move. The start of a word will do, in any case, and 10h is TH.
{}
  y, n                        yes or no, when one card is on offer
Or one of: moves, hint, rules, help, quit."""

_COLOURS = {"C": "green", "D": "bright_blue", "H": "bright_red", "S": "default"}
_HINTS_SHOWN = 6
_DISCARDS_SHOWN = 12


class Terminal:
    def __init__(self, session: Session, judge: Judge) -> None:
        self._session, self._judge, self._names = session, judge, session.names
        self._presenter = presenter_of(session.game.rules)
        self._console = Console(highlight=False, soft_wrap=True)

    def play(self, out: Path | None) -> None:
        """Play to the end of the game, saving each hand as it ends. Raises EOFError if the person leaves."""
        self._say("Type help for the ways to give a move, or quit to leave.")
        while True:
            self._play_hand()
            if out:
                self._session.record().save(out)
            if self._session.is_over:
                return
            self._read("Press Enter for the next hand. ")
            self._session.deal_next()

    def _play_hand(self) -> None:
        session, view, told = self._session, self._session.view, 0
        self._say(
            "", ". ".join([view.rules.name, *match_stage(view), *self._presenter.facts(view)]) + ".", style="bold"
        )
        while True:
            while session.agent_to_move:
                session.let_agent_move()
            view = session.view
            self._say(*(sentence for _, sentence in self._presenter.story(view, self._names, told)))
            told = len(view.history)
            if session.failure:
                raise session.failure
            if view.mover is None:
                return self._explain()
            self._say("", *self._table(view))
            self._take_move(view)

    def _say(self, *lines: str, style: str = "") -> None:
        for line in lines:
            text = Text(line, style)
            for suit, colour in _COLOURS.items():
                text.highlight_regex(rf"\b[A2-9TJQK]{suit}\b", f"bold {colour}")
            text.highlight_regex(r"\bJK\b", "bold magenta")
            self._console.print(text)

    def _read(self, prompt: str) -> str:
        if (text := input(prompt).strip("\ufeff \t\r")).lower() in ("q", "quit", "exit"):
            raise EOFError
        return text

    def _table(self, view: View) -> Iterable[str]:
        rows: list[tuple[str, str, int | None]] = []  # a heading, its text, and the seat whose row it is
        for seat, (name, size, known) in enumerate(zip(self._names, view.hand_sizes, view.known, strict=True)):
            if seat != view.seat:
                rows.append(
                    (name, f"{size} card{'s' * (size != 1)}{f', with {cards_text(known)}' * bool(known)}", seat)
                )
        rows += [(f"Meld {place}", cards_text(meld), None) for place, meld in enumerate(view.table)]
        shown = None if view.rules.take_discard == "deep" else _DISCARDS_SHOWN
        top, under = view.discard_pile[-1:], view.discard_pile[-2::-1][:shown]
        rows.append(("Discards", cards_text(top) + f", on top of {cards_text(under)}" * bool(under), None))
        rows.append(("Stock", str(view.stock_size), None))
        drawn = f", just picked up {cards_text(fresh)}" if (fresh := self._session.picked_up) else ""
        hand, count = arrangement_text(self._presenter.grouped(view)), self._presenter.count_text(view)
        rows.append((YOU, f"{hand}   {count}{drawn}", view.seat))
        width = max(len(heading) for heading, _, _ in rows)
        for heading, text, whose in rows:
            notes = "" if whose is None else ", ".join(self._presenter.standing(view, whose))
            yield f"  {heading + ':':{width + 1}}  {text}{f'   ({notes})' * bool(notes)}"

    def _take_move(self, view: View) -> None:
        """Ask until a move has been made."""
        self._say(self._presenter.question(view, self._names), style="bold")
        while True:
            text = self._read("> ")
            try:
                if not self._answer_request(text.lower(), view):
                    return self._session.play(text)
            except RummyError as error:
                self._say(str(error), style="yellow")

    def _answer_request(self, text: str, view: View) -> bool:
        """Whether the text asked for something other than a move."""
        if text in ("", "moves"):
            self._say(", ".join(self._presenter.legal_moves(view)))
        elif text in ("?", "help"):
            lines = (f"  {full:28}{short}" for full, short in self._presenter.typing_help(view.rules))
            self._say(_HELP.format("\n".join(lines)))
        elif text == "rules":
            self._say(rules_text(view.rules))
        elif text in ("h", "hint"):
            for value in self._judge.values(view)[:_HINTS_SHOWN]:
                self._say(f"  {value.action:14}{value!s:>20}  {effect_of(value, view)}")
        else:
            return False
        return True

    def _explain(self) -> None:
        told = explain_score(self._session.game, self._names)
        self._say("", told.headline, style="bold")
        for name, seat in zip(self._names, told.seats, strict=True):
            self._say(f"  {name}: {seat.absence or arrangement_text(seat.hand)}")
            self._say(*(f"    {line}" for line in seat.lines))
        self._say(*told.closing, style="bold")
