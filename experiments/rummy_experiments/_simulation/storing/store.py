"""Where a table's chunks are kept: in memory, or as Parquet files."""

import tempfile
from pathlib import Path
from typing import Any

from rummy_experiments._simulation.planning.schedule import Schedule, longest_game
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.storing.folder import ResultError, write_bytes, write_json
from rummy_experiments._simulation.storing.journal import UNFINISHED, read_usage

_SUFFIXES = {"records": "jsonl", "usage": "json"}
_MAX_HANDS_IN_MEMORY = 4_000_000
_MAX_RECORDS_IN_MEMORY = 100_000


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
            read_usage(self._path("usage", number)),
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
