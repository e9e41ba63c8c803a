"""Bots in any language: a program that reads and writes lines of JSON. docs/external-bots.md has the protocol."""

import copy
import dataclasses
import json
import shlex
import stat
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.bot_files import SCRIPTS, BotFiles, digest_of
from rummy_agents._core.faults import AgentError, Fault, OutOfTime
from rummy_agents._core.process import IS_WINDOWS, START_SECONDS, TIME_LIMIT, Processes, checked_time_limit
from rummy_agents._core.program import Program, executable
from rummy_env._base.errors import quoted, unknown
from rummy_env._game.game import ActionLike
from rummy_env._game.view import View
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Outcome

PROTOCOL = 1
_CODE = (*SCRIPTS, ".jar", ".dll", ".exe")


class ProgramAgent(Agent):
    """An agent that plays through a program, which runs without a shell in the folder where the agent was made."""

    _time_limit: float

    def __init__(self, time_limit: float = TIME_LIMIT, **others: Any) -> None:
        for name in others:
            raise AgentError(unknown("parameter", name, ["time_limit"]))
        self._folder, self._time_limit = Path.cwd(), checked_time_limit(time_limit)
        self._take: Callable[[Callable[[], Program]], Program] | None = None  # a kept process, or a new one

    def _for_deal(self, rules: Rules, deal: Hashable, processes: Processes) -> Self:
        twin = copy.copy(self)
        twin._take = partial(processes.for_deal, self, deal)
        return twin


class ProgramPlayer(Player):
    """A player that holds one of its agent's processes for a game."""

    def __init__(self, agent: ProgramAgent, words: list[str]) -> None:
        self._is_kept, self._time_limit = bool(agent._take), agent._time_limit
        start = partial(Program, words, agent._folder)
        self._process = agent._take(start) if agent._take else start()
        self._process.is_busy = True

    def _ask(self, line: str) -> bytes:
        grace = 0 if self._process.has_answered else START_SECONDS
        return self._process.ask(f"{line}\n".encode(), self._time_limit, grace)

    def close(self) -> None:
        self._process.is_busy = False
        if not self._is_kept:
            self._process.close()


class ExternalAgent(ProgramAgent):
    """`exec:COMMAND`."""

    def __init__(self, command: str, /, **params: Any) -> None:
        try:
            words = shlex.split(command.replace("\\", "/") if IS_WINDOWS else command)
        except ValueError as error:
            raise AgentError(f"cannot read the command {quoted(command)}: {str(error).lower()}") from None
        if not words:
            raise AgentError("exec: needs a command, as in 'exec:python bot.py'")
        if not executable(words[0], Path.cwd()):
            raise AgentError(f"cannot run {quoted(command)}: there is no executable program {quoted(words[0])}")
        super().__init__(**params)
        code = [path for path in map(Path, words) if _is_code(path)]
        self._words, self._fingerprint = words, "".join(map(digest_of, code))
        if scripts := [path for path in code if path.suffix.lower() in SCRIPTS]:
            self._files = BotFiles(scripts[-1].parent)
            self._files.note_named_by(scripts[-1], imports=True)

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        seed = int(key) % 2**31  # which any language's integers hold
        start = {"type": "start", "protocol": PROTOCOL, "game": rules.name, "rules": rules.options}
        return _ExternalPlayer(self, start | {"seat": seat, "seed": seed})


def _is_code(path: Path) -> bool:
    """Whether a word of a command names a program or a script. Its other files may be logs, which change."""
    with suppress(OSError, ValueError):  # a word that cannot be a path
        return path.is_file() and bool(path.stat().st_mode & stat.S_IXUSR or path.suffix.lower() in _CODE)
    return False


def view_message(view: View) -> dict[str, Any]:
    same = "seat phase hand drawn discard_pile table known hand_sizes stock_size dealer turns totals hand_number"
    facts = {name: getattr(view, name) for name in same.split()} | {
        "contract": view.contract and dataclasses.asdict(view.contract),
        "details": dict(view.details),
        "history": [event._asdict() for event in view.history],
        "legal_actions": view.legal_actions(),
    }
    return {"type": "move", "view": facts}


class _ExternalPlayer(ProgramPlayer):
    def __init__(self, agent: ExternalAgent, start: dict[str, Any]) -> None:
        super().__init__(agent, agent._words)
        self._unsent = [start]
        self._refusal: dict[str, str] = {}

    def act(self, view: View) -> ActionLike:
        messages = [*self._unsent, view_message(view) | self._refusal]
        self._unsent, self._refusal = [], {}
        try:
            line = self._ask("\n".join(map(json.dumps, messages)))
        except OutOfTime as error:
            if self._process.has_answered:
                raise
            raise OutOfTime(f"{error}: does it flush its output after each line?") from None
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"action": str(action), **others}:
                    # Only a bot that asks gets `end`, since an older one may take any message for a `move`.
                    self._hears_end |= others.get("want_end") is True
                    return action
        answer = quoted(line.decode(errors="replace").strip())
        raise Fault(f'answered {answer}, and not a line such as {{"action": "draw"}}: print anything else to stderr')

    def _refused(self, reason: str) -> None:
        self._refusal = {"refused": reason}

    def end(self, outcome: Outcome) -> None:
        if self._hears_end:
            self._process.tell(f"{json.dumps({'type': 'end', 'outcome': dataclasses.asdict(outcome)})}\n".encode())
