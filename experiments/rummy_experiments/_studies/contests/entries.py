"""A folder of bots as a tournament's entrants."""

from dataclasses import dataclass, field
from pathlib import Path

from rummy_agents._core.agent import Agent
from rummy_agents._registry.make import make_guarded
from rummy_env._base.errors import RummyError
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.storing.folder import is_litter

_SUFFIXES = (".py", ".safetensors")


@dataclass
class Entries:
    """The bots that can play, the error of each that cannot, and the names of the files that are no bots."""

    agents: list[Agent] = field(default_factory=list)
    withdrawn: dict[str, str] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        kinds, names = " or ".join(_SUFFIXES), ", ".join(self.passed_over)
        return [f"Not entered, since a bot is a {kinds} file: {names}."] if names else []


def entries_in(folder: Path, rules: Rules, most: int) -> Entries:
    """Each bot is named by its file. A name that starts with `_` or `.` marks a file that bots only use."""
    if not folder.is_dir():
        raise RummyError(f"there is no folder {folder}")
    paths = [path for path in folder.iterdir() if not path.name.startswith(("_", ".")) and not is_litter(path)]
    paths.sort(key=lambda path: (path.stem, path.suffix))  # by code point, so that every system has the same order
    bots: dict[str, Path] = {}
    for path in paths:
        if path.suffix in _SUFFIXES and not path.is_dir():
            bots.setdefault(path.stem, path)  # ada.safetensors is only the weights of any ada.py
    if len(bots) > most:
        raise RummyError(f"{folder} holds {len(bots):,} bots, and there is room for {most}")
    entries = Entries(passed_over=[path.name for path in paths if path.stem not in bots])
    for name, path in bots.items():
        try:
            agent = make_guarded(path.as_posix())._labelled(name)
            agent._check(rules)
            agent._compiled(rules)
            entries.agents.append(agent)
        except RummyError as error:
            entries.withdrawn[name] = str(error)
    return entries
