"""A contest's entrants: the agents that it names, and a folder of bots."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rummy_agents._core.agent import Agent
from rummy_agents._core.spec import parse
from rummy_agents._registry.loading import BOT_SUFFIXES, bot_files_in
from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.errors import RummyError
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.run import blaming
from rummy_experiments._simulation.storing.folder import is_litter

MAX_ENTRANTS = 256


def is_a_users(agent: Agent) -> bool:
    """Whether any of an agent's code or weights did not ship with the package."""
    return agent.version is None or not agent._is_shipped_code


def _bot_named(source: AgentLike) -> str | None:
    """The name of the bot that some text stands for. None if it names no file that exists, as a typing slip does."""
    if not isinstance(source, str | os.PathLike):
        return None
    spec = parse(os.fspath(source))
    file = os.path.expanduser(spec.source.partition("::")[0])  # noqa: PTH111 (Path raises for some text)
    return (spec.label or spec.text) if os.path.exists(file) else None  # noqa: PTH110


class Entries:
    """A user's bot that cannot load, or cannot play the game, is withdrawn. Any other mistake is refused.

    Attributes:
        entered: everyone's name, in order. Each has a name of its own.
        agents: those who can play.
        withdrawn: the error of each of the others, by name.
        is_open_to_users: whether a user's bot has entered, or may yet be put in the folder.
    """

    def __init__(self, rules: Rules, named: object, folder: Path | None) -> None:
        self.entered: list[str] = []
        self.agents: list[Agent] = []
        self.withdrawn: dict[str, str] = {}
        self._rules, self._passed_over = rules, ""
        if isinstance(named, str) or not isinstance(named, Mapping | Sequence):
            raise RummyError("agents: give a list, or a dict from labels to agents")
        labels = map(str, named) if isinstance(named, Mapping) else [None] * len(named)
        sources = [*zip(labels, named.values() if isinstance(named, Mapping) else named, strict=True)]
        sources += self._bots_in(folder.expanduser()).items() if folder else ()
        if len(sources) > MAX_ENTRANTS:
            raise RummyError(f"agents: there are {len(sources):,} entrants, and the limit is {MAX_ENTRANTS}")
        for number, (label, source) in enumerate(sources):
            with blaming(f"agents.{number}"):
                self._enter(label, source)
        self.is_open_to_users = bool(folder or self.withdrawn) or any(map(is_a_users, self.agents))

    def _bots_in(self, folder: Path) -> dict[str, str]:
        """Each bot is named by its file, or by its sub-folder. Whatever else shares a file's name is its data."""
        if not folder.is_dir():
            raise RummyError(f"bots: there is no folder {folder}")
        paths = [path for path in folder.iterdir() if not path.name.startswith(("_", ".")) and not is_litter(path)]
        bots: dict[str, str] = {}
        for path in bot_files_in(folder):
            bots.setdefault(path.stem, path.as_posix())  # ada.safetensors is only the weights of any ada.py
        for path in paths:
            if path.is_dir() and bot_files_in(path):
                bots.setdefault(path.name, path.as_posix())
        self._passed_over = ", ".join(sorted(path.name for path in paths if not {path.name, path.stem} & {*bots}))
        return dict(sorted(bots.items()))  # by code point, so that every system has the same order

    def _enter(self, label: str | None, source: AgentLike) -> None:
        agent = None
        try:
            agent = make(source)
            agent._check(self._rules)
            agent._compiled(self._rules)
        except RummyError as error:
            if not (bot := is_a_users(agent) and agent.name if agent else _bot_named(source)):
                raise
            self.withdrawn[self._own_name(label or bot)] = str(error)
        else:
            self.agents.append(agent._labelled(self._own_name(label or agent.name)))

    def _own_name(self, wanted: str) -> str:
        name, copies = wanted, 1
        while name in self.entered:
            name = f"{wanted} ({(copies := copies + 1)})"
        self.entered.append(name)
        return name

    def notes(self) -> list[str]:
        bot = f"a {' or '.join(BOT_SUFFIXES)} file, or a folder with such a file"
        return [f"Not entered, since a bot is {bot}: {self._passed_over}."] if self._passed_over else []
