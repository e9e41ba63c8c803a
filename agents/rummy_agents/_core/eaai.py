"""`eaai:CLASSPATH::ClassName`: a Java bot written for Todd Neller's kit for the EAAI-21 Gin Rummy challenge.

The kit tells a bot of each move as it happens, so the player here reports what a view's history has added since it
last looked. EaaiBridge.java makes the calls.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rummy_agents._core.agent import Player
from rummy_agents._core.bot_files import digest_of
from rummy_agents._core.external import ProgramAgent, ProgramPlayer
from rummy_agents._core.faults import AgentError, Fault
from rummy_env._base.errors import quoted
from rummy_env._game.view import View
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement, Event, Meld, Outcome

_BRIDGE = Path(__file__).with_name("EaaiBridge.java")
_KIT_RULES = {"game": "gin", "players": 2, "hand_size": 10, "knock_limit": 10, "oklahoma": False}


class EaaiAgent(ProgramAgent):
    def __init__(self, reference: str, /, **params: Any) -> None:
        class_path, _, name = (part.strip() for part in reference.rpartition("::"))
        if not class_path or not all(part.replace("$", "_").isidentifier() for part in name.split(".")):
            raise AgentError(f"cannot read {quoted(reference)}: write it as eaai:CLASSPATH::package.ClassName")
        entries = [Path(entry).expanduser() for entry in class_path.split(os.pathsep)]
        for entry in entries:
            if not (entry.parent if entry.name == "*" else entry).exists():
                raise AgentError(f"the class path names {entry}, which does not exist")
        if not (shutil.which("java") and shutil.which("javac")):
            raise AgentError("eaai: needs java and javac on the PATH: install a JDK, version 11 or later")
        super().__init__(**params)
        self._class_path, self._class_name = list(map(str, entries)), name
        classes = Path(*name.split(".")[:-1], "*.class")  # those of the bot's package
        files = [file for entry in entries for file in (entry, *sorted(entry.glob(str(classes))))]
        self._fingerprint = "".join(map(digest_of, files))

    def _check(self, rules: Rules) -> None:
        if any(getattr(rules, option) != value for option, value in _KIT_RULES.items()):
            needs = "gin for two, with ten cards and a knock limit of 10, such as gin-standard"
            raise AgentError(f"{self.name} cannot play {rules!r}: an EAAI-21 bot plays {needs}")

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _EaaiPlayer(self, seat, key)


@cache
def _compiled_bridge() -> TemporaryDirectory[str]:
    """A folder with the bridge's class, which lasts as long as this process."""
    folder = TemporaryDirectory(prefix="rummy-eaai-")
    command = ["javac", "-J-XX:TieredStopAtLevel=1", "--release", "11", "-d", folder.name, str(_BRIDGE)]
    if (done := subprocess.run(command, capture_output=True, text=True, errors="replace")).returncode:
        raise Fault(f"needs a JDK of version 11 or later, and javac said {quoted(done.stderr)}")
    return folder


class _EaaiPlayer(ProgramPlayer):
    _hears_end = True

    def __init__(self, agent: EaaiAgent, seat: int, key: int) -> None:
        # The bridge comes last, since the kit's `FileResource` seeks a bot's files in the path's first folder.
        class_path = os.pathsep.join([*agent._class_path, _compiled_bridge().name])
        super().__init__(agent, ["java", "-XX:+UseSerialGC", "-cp", class_path, _BRIDGE.stem, agent._class_name])
        self._seat, self._unsent = seat, [f"new {int(key) % 2**63}"]
        self._told: list[tuple[int, str]] | None = None  # each move of this hand that the bot knows, with its seat
        self._was_offered = False  # whether it has been offered the top discard since the last of those moves
        self._totals: Sequence[float] = (0, 0)

    def _call(self, *calls: str) -> str:
        line, self._unsent = ";".join([*self._unsent, *calls]), []
        answer = self._ask(line).decode(errors="replace").strip()
        if answer.startswith("!"):
            raise Fault(answer[1:400])
        return answer

    def act(self, view: View) -> str:
        if view.totals != self._totals:  # it has joined a match in progress
            self._report_scores(view.totals)
        told = self._catch_up(view, view.hand, view.drawn)
        legal = view.legal_actions()
        if view.phase != "discard":
            self._was_offered = True
            if "take" in legal and self._call(f"willDrawFaceUpCard {view.discard_pile[-1]}") == "true":
                return "take"
            return "draw" if "draw" in legal else "pass"
        card = self._call("getDiscard")
        if f"discard {card}" not in legal:
            return f"discard {card}"
        knocks = self._call(f"reportDiscard {self._seat} {card}", "getFinalMelds") != "null"
        told.append((self._seat, f"{'knock' if knocks else 'discard'} {card}"))
        return told[-1][1]

    def _catch_up(self, view: View, hand: Sequence[str], drawn: str | None) -> list[tuple[int, str]]:
        """Queue reports of the moves that the bot has not heard of. If its own move was refused, deal again first."""
        moves, told = [(event.seat, str(event.action)) for event in view.history], self._told
        is_new = told is None or moves[: len(told)] != told
        first = 0 if is_new else len(told or ())
        before, stock_cards = _rewound(view.history, first, self._seat, hand, drawn)
        if is_new:
            self._was_offered = False
            self._unsent.append(f"startGame {self._seat} {1 - view.dealer} {','.join(before)}")
        for number, (seat, action, card) in enumerate(view.history[first:], first):
            if seat == self._seat and card and action in ("draw", "take", "pass") and not self._was_offered:
                self._unsent.append(f"willDrawFaceUpCard {card}")  # a bot notes the top discard here
            self._was_offered = False
            if action in ("draw", "take"):
                self._unsent.append(f"reportDraw {seat} {card if action == 'take' else stock_cards.get(number, '-')}")
            elif action != "pass":
                self._unsent.append(f"reportDiscard {seat} {card}")
        self._told = moves
        return moves

    def _end(self, outcome: Outcome, seat: int, last_view: View) -> None:
        self._catch_up(last_view, _cards(outcome.hands[seat]), None)
        if (knocker := outcome.knocker) is not None:
            melds, defender = outcome.hands[knocker].melds, outcome.hands[1 - knocker]
            self._unsent.append(f"reportFinalMelds {knocker} {_melds_text(melds)}")
            self._unsent += ["getFinalMelds"] * (seat != knocker)
            self._unsent.append(f"reportFinalMelds {1 - knocker} {_melds_text(defender.melds)}")
            for card, meld in _layoffs(defender.laid_off, melds):
                self._unsent.append(f"reportLayoff {1 - knocker} {card} {','.join(meld)}")
        for owner in [seat] if knocker is None else [0, 1]:
            self._unsent.append(f"reportFinalHand {owner} {','.join(_cards(outcome.hands[owner]))}")
        self._report_scores(last_view.totals if last_view._setup.match else [max(0, won) for won in outcome.scores])
        self._told = None
        self._call()

    def _report_scores(self, totals: Sequence[float]) -> None:
        self._totals = totals
        self._unsent.append(f"reportScores {','.join(str(int(total)) for total in totals)}")


def _rewound(
    history: Sequence[Event], first: int, seat: int, hand: Sequence[str], drawn: str | None
) -> tuple[list[str], dict[int, str]]:
    """A seat's hand before move `first`, and the card that it got at each later draw from the stock, by move number.

    A view holds only the latest such card. So for a bot that starts in mid-hand, the earlier ones are made up to fit.
    """
    cards, stock_cards = list(hand), {}
    for number in reversed(range(first, len(history))):
        mover, action, card = history[number]
        if mover != seat or action == "pass":
            continue
        if action == "draw":
            taken = {event.card for event in history[:number] if event.action == "take"}
            card = stock_cards[number] = drawn or next((held for held in cards[::-1] if held not in taken), cards[-1])
        (cards.remove if action in ("draw", "take") else cards.append)(str(card))
        drawn = None
    return cards, stock_cards


def _cards(hand: Arrangement) -> list[str]:
    return [*(card for meld in hand.melds for card in meld), *hand.laid_off, *hand.unmelded]


def _melds_text(melds: Sequence[Meld]) -> str:
    return "/".join(map(",".join, melds))


def _layoffs(laid_off: Sequence[str], melds: Sequence[Meld]) -> Iterator[tuple[str, Meld]]:
    """Each card with the meld that it joins, in an order in which they can be played. Runs come before sets."""
    waiting = list(laid_off)
    for meld in sorted(melds, key=lambda meld: meld[0][0] == meld[1][0]):
        while card := next((card for card in waiting if _extends(card, meld)), None):
            yield card, meld
            waiting.remove(card)
            meld = tuple(sorted((*meld, card), key=CODES.__getitem__))


def _extends(card: str, meld: Meld) -> bool:
    if meld[0][0] == meld[1][0]:
        return card[0] == meld[0][0]
    return card[1] == meld[0][1] and CODES[card] in (CODES[meld[0]] - 1, CODES[meld[-1]] + 1)
