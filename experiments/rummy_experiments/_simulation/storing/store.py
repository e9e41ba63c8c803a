"""Where a table's chunks are kept: in memory, or as Parquet files."""

import tempfile
from pathlib import Path
from typing import Any

from rummy_agents._core.agent import Agent
from rummy_agents._core.usage import Usage
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_experiments._simulation.planning.schedule import Schedule, longest_game
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.storing.folder import ResultError, read_json, write_bytes, write_json

_SUFFIXES = {"records": "jsonl", "usage": "json"}
_MAX_HANDS_IN_MEMORY = 4_000_000
_MAX_RECORDS_IN_MEMORY = 100_000

UNFINISHED = "unfinished"  # the subfolder for the games of chunks that have not been stored yet


class Store:
    """A table's chunks by number. This one keeps none: it is for chunks that are counted, and not wanted again."""

    folder: Path | None = None

    def __contains__(self, number: Any) -> bool:
        return False

    def __getitem__(self, number: int) -> PlayedHands:
        raise ResultError("a study keeps its hands only in a folder: give it one with out=")

    def __setitem__(self, number: int, chunk: PlayedHands) -> None:
        pass


class _MemoryStore(dict[int, PlayedHands], Store):
    """For a run that has no folder."""


class FolderStore(Store):
    """`hands/N.parquet` is written last, so a chunk that has one is whole."""

    def __init__(self, folder: Path) -> None:
        self.folder: Path = folder

    def _path(self, part: str, number: int) -> Path:
        return self.folder / part / f"{number:06}.{_SUFFIXES.get(part, 'parquet')}"

    def __contains__(self, number: int) -> bool:
        return self._path("hands", number).exists()

    def __setitem__(self, number: int, chunk: PlayedHands) -> None:
        from rummy_experiments._simulation.storing.parquet import encoded

        if chunk.records:
            write_bytes(self._path("records", number), chunk.records.encode())
        if len(chunk.matches["match"]):
            write_bytes(self._path("matches", number), encoded(chunk.matches))
        if chunk.usage:
            write_json(self._path("usage", number), chunk.usage)
        write_bytes(self._path("hands", number), encoded(chunk.hands, chunk.moves))
        for path in self.folder.glob(f"{UNFINISHED}/{number:06}-*"):
            path.unlink()

    def __getitem__(self, number: int) -> PlayedHands:
        from rummy_experiments._simulation.storing.parquet import decoded

        matches, records = self._path("matches", number), self._path("records", number)
        hands, moves = decoded(self._path("hands", number))
        return PlayedHands(
            hands,
            decoded(matches)[0] if matches.exists() else {},
            records.read_text(encoding="utf-8-sig", errors="replace") if records.exists() else "",
            _read_usage(self._path("usage", number)),
            moves,
        )


class _ScratchStore(FolderStore):
    """A folder that lasts as long as its result does."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="rummy-", ignore_cleanup_errors=True)
        super().__init__(Path(self._scratch.name))


def scratch_store(schedule: Schedule) -> Store:
    """Somewhere for the chunks of a run that has no folder."""
    hands, records = min(longest_game(schedule.setup), 10), min(schedule.records, schedule.games)
    if schedule.games * hands > _MAX_HANDS_IN_MEMORY or records * hands > _MAX_RECORDS_IN_MEMORY:
        return _ScratchStore()
    return _MemoryStore()


def transcribed(seated: list[Agent], folder: Path, game: int) -> list[Agent]:
    """The agents of one game of a run. Language models among them keep their prompts and replies in its folder."""
    return [agent._transcribed(folder / "conversations" / f"{game:06}.jsonl") for agent in seated]


def _read_usage(path: Path) -> list[Usage]:
    return read_json(path, list[Usage]) if path.exists() else []


class Journal:
    """A game with a slow agent, saved after every move, so that an interrupted run asks for no move twice.

    It keeps the game's record so far and, beside it, what each seat's moves have cost.

    Attributes:
        spent: by seat, the cost of the moves that an earlier run saved; empty if there was none.
    """

    def __init__(self, folder: Path, chunk: int, game: int) -> None:
        self.folder, self.game = folder, game
        self._path = folder / UNFINISHED / f"{chunk:06}-{game}.jsonl"
        self._saved = Record.load(self._path).hands if self._path.exists() else ()
        self.spent = _read_usage(self._path.with_suffix(".json"))

    def next_move(self, game: Game) -> str | None:
        """The move that was made at this point before the interruption, if the game got so far."""
        hands = game.record().hands if self._saved else ()
        if not 0 < len(hands) <= len(self._saved):
            return None
        made, saved = hands[-1].actions, self._saved[len(hands) - 1].actions
        return saved[len(made)] if saved[: len(made)] == made != saved else None

    def save(self, record: Record, usage: list[Usage]) -> None:
        self._saved = ()
        write_bytes(self._path, str(record).encode())
        write_json(self._path.with_suffix(".json"), usage)
