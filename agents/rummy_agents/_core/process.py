"""Child processes that play for users' agents: how they are timed, kept from game to game, and ended."""

import os
import subprocess
import sys
import weakref
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from rummy_agents._core.faults import AgentError, Fault, OutOfTime
from rummy_env._base.errors import quoted

IS_WINDOWS = sys.platform == "win32"
TIME_LIMIT = 10.0
MAX_TIME_LIMIT = 86_400
START_SECONDS = 5  # allowed on top of the time limit for a bot's first move in a process
EXIT_SECONDS = 1

_MAX_KEPT = 36  # for one agent: enough for every seat and rotation of the largest table
_MAX_DEALS = 100_000  # after which a process is replaced, so that the list of its deals stays small


def checked_time_limit(seconds: Any) -> float:
    if type(seconds) not in (int, float) or not 0 < seconds <= MAX_TIME_LIMIT:
        raise AgentError(f"time_limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds, not {quoted(seconds)}")
    return seconds


class Lifeline:
    """A process group that is killed when this object is cut or dropped, or when this process ends in any way.

    The group's leader is a shell that waits on a pipe from here. Windows has no such groups, and `group` is then None.
    """

    def __init__(self) -> None:
        self.group: int | None = None
        self.cut: Callable[[], object] = bool
        if not IS_WINDOWS:
            leader = subprocess.Popen(["/bin/sh", "-c", "read _; kill -9 0"], stdin=subprocess.PIPE, process_group=0)
            self.group, self.cut = leader.pid, weakref.finalize(self, _cut, leader, os.getpid())


def _cut(leader: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:  # a fork of this process must leave the group alone
        leader.communicate(b"\n")


def join_group(group: int | None) -> None:
    """Tie this process to another's lifeline."""
    if group:
        os.setpgid(0, group)


class Child(ABC):
    """A process that answers questions against the clock.

    Attributes:
        deals: those that it has been shown.
        is_busy: whether it is in a game, and can play only one at a time.
        is_killed: whether it has been ended, as it is after any failure to answer.
    """

    _process: psutil.Process

    def __init__(self) -> None:
        self._lifeline = Lifeline()
        self.deals: set[Hashable] = set()
        self.is_busy = self.is_killed = False

    @abstractmethod
    def _exchange(self, question: Any, seconds: float | None) -> Any:
        """Send a question and wait for the answer. Raises TimeoutError, or EOFError if none can come."""

    @abstractmethod
    def _exit_status(self) -> int | None:
        """How it ended, or None if it is still running after `EXIT_SECONDS`."""

    def ask(self, question: Any, time_limit: float | None, grace: float = 0) -> Any:
        """The answer, which must come within the time limit and the grace, both in seconds."""
        try:
            return self._exchange(question, time_limit and time_limit + grace)
        except BaseException as error:  # on Ctrl-C too, or its late answer would be read as the next one
            ending = self._how_it_ended() if isinstance(error, EOFError | ConnectionError) else None
            self._kill(self._descendants())
            if isinstance(error, TimeoutError):
                raise OutOfTime(f"did not answer within its time limit of {time_limit:g} s") from None
            if ending:
                raise Fault(ending) from None
            raise

    def _how_it_ended(self) -> str:
        if (status := self._exit_status()) is None:
            return "closed its input or output"
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status} before it answered"

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return self._process.children(recursive=True)
        return []

    def _kill(self, descendants: list[psutil.Process]) -> None:
        """End the process and whatever it started, in its group or outside it."""
        self.is_killed = True
        for process in (self._process, *descendants):
            with suppress(psutil.Error):
                process.kill()
        self._lifeline.cut()

    def _wind_up(self) -> None:  # noqa: B027
        """Give it a moment to exit by itself."""

    def close(self) -> None:
        if not self.is_killed:
            descendants = self._descendants()  # now, as they cannot be traced once it has exited
            self._wind_up()
            self._kill(descendants)

    def retire(self) -> None:
        """It will get no more games."""
        self.close()


Kind = TypeVar("Kind", bound=Child)


class Processes:
    """The processes of some agents, kept from game to game.

    None is shown a deal twice, so no bot can remember from one seat the cards that it meets in another.
    """

    def __init__(self) -> None:
        self._kept: defaultdict[Hashable, list[Any]] = defaultdict(list)

    def for_deal(self, owner: Hashable, deal: Hashable, start: Callable[[], Kind]) -> Kind:
        """One of the owner's processes that is free and has not met the deal, started now if need be."""
        kept = self._kept[owner]
        free = [child for child in kept if not child.is_busy]
        usable = (child for child in free if not child.is_killed and len(child.deals) < _MAX_DEALS)
        found = next((child for child in usable if deal not in child.deals), None)
        if found is None:
            for spent in free[: 1 - _MAX_KEPT]:
                kept.remove(spent)
                spent.retire()
            kept.append(found := start())
        found.deals.add(deal)
        return found

    def close(self) -> None:
        while self._kept:
            for child in self._kept.popitem()[1]:
                child.close()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Processes stay with the process that started them."""
        return Processes, ()
