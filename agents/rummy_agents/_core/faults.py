"""How an agent can fail, and how a failure in a user's code is put in one line."""

import re
import sysconfig
import traceback
from pathlib import Path

from rummy_env._base.errors import RummyError
from rummy_env._game.record import Record

# A file is a library's, and not the user's, if its name starts with one of these.
_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_OURS = re.compile(r"rummy_(env|agents|experiments)\b")


class AgentError(RummyError):
    """An agent that cannot be made or cannot play the game, or one that failed in play.

    Attributes:
        agent, seat, record: for a failure in play, the agent's name, its seat, and the game so far if that was kept.
        fault: what it did, in words that follow its name.
        kind: `illegal` for an illegal move, `time` for a move past its time limit, `server` for a failure of a
            language model's server, and `error` for anything else.
    """

    seat: int | None = None
    fault: str | None = None
    kind = "error"

    def __init__(self, message: str, agent: str | None = None, record: Record | None = None) -> None:
        super().__init__(message)
        self.agent, self.record = agent, record


class Fault(AgentError):
    """What a player did wrong, in words that follow its name."""


class IllegalMove(Fault):
    """An answer that is not a legal move."""

    kind = "illegal"


class OutOfTime(Fault):
    """No answer within the time limit."""

    kind = "time"


class ServerFault(Fault):
    """A failure of a model's server or a cluster's worker. It says nothing of play, so it is never a forfeit."""

    kind = "server"


class NoMove(str):
    """What a player answers when it has no move to give. The text is the reason, and it counts as an illegal move."""


def is_users_code(file: str, module: str | None) -> bool:
    return not file.startswith(_LIBRARIES) and not _OURS.match(module or "")


def one_line(error: BaseException) -> str:
    """The error and, if it passed through a user's own code, the last line there."""
    text = " ".join(str(error).split())
    line = f"{type(error).__name__}: {text[:300]}" if text else type(error).__name__
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = frame.f_code.co_filename
        if file == "<dynamic-code>":  # cloudpickle's name for any code that it has carried to another process
            file = frame.f_globals.get("__file__") or file
        if not file.startswith("<") and is_users_code(file, frame.f_globals.get("__name__")):
            return f"{line} ({Path(file).name}, line {number})"
    return line
