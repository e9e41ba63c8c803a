"""The files that a table's bots imported or read, kept in its folder so that a change to any of them is noticed."""

from collections.abc import Sequence
from pathlib import Path

from rummy_agents._core.agent import Agent
from rummy_experiments._simulation.playing.played_hands import Files
from rummy_experiments._simulation.storing.folder import read_json, write_json

_NAME = "files.json"
_MIXED = "changed in play"  # in place of a hash, so that the file counts as changed whatever it holds


def _stored(folder: Path) -> Files:
    return read_json(folder / _NAME, Files) if (folder / _NAME).exists() else {}


def note_files(folder: Path, used: Files) -> None:
    """Add to the table's list. Do this before the hands that used them are stored."""
    stored = _stored(folder)
    merged = dict(stored)
    for agent, digests in used.items():
        known = stored.get(agent, {})
        merged[agent] = known | {name: new if known.get(name, new) == new else _MIXED for name, new in digests.items()}
    if merged != stored:
        write_json(folder / _NAME, merged)


def changed_files(folder: Path, agents: Sequence[Agent]) -> list[str]:
    """Each file that has changed since a table's hands were played, as "NAME of agent AGENT"."""
    stored = _stored(folder)
    return [
        f"{name} of agent {agent.name!r}"
        for agent in agents
        if agent._files
        for name in agent._files.changed(stored.get(agent.name, {}))
    ]
