"""Where a table's chunks are kept: in memory, or as Parquet files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rummy_env._game.outcome import endings_up_to
from rummy_experiments._simulation.chunks import Chunk, Columns
from rummy_experiments._simulation.folder import ResultError, write_bytes
from rummy_experiments._simulation.journal import UNFINISHED, USAGE_JSON, read_usage
from rummy_experiments._simulation.python_play import FORFEIT, ROW_ENDINGS
from rummy_experiments._simulation.schedule import Schedule, longest_game

_SUFFIXES = {"records": "jsonl", "usage": "json"}
_MAX_HANDS_IN_MEMORY = 4_000_000
_MAX_RECORDS_IN_MEMORY = 100_000


class Store(Protocol):
    def __contains__(self, number: int) -> bool: ...

    def __getitem__(self, number: int) -> Chunk: ...

    def __setitem__(self, number: int, chunk: Chunk) -> None: ...


def folder_of(store: Store) -> Path | None:
    return getattr(store, "folder", None)


class FolderStore:
    """`hands/N.parquet` is written last, so a chunk that has one is whole."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, part: str, number: int) -> Path:
        return self.folder / part / f"{number:06}.{_SUFFIXES.get(part, 'parquet')}"

    def __contains__(self, number: int) -> bool:
        return self._path("hands", number).exists()

    def __setitem__(self, number: int, chunk: Chunk) -> None:
        if chunk.records:
            self._write("records", number, chunk.records.encode())
        if len(chunk.matches["match"]):
            self._write("matches", number, _encoded(chunk.matches))
        if chunk.usage:
            self._write("usage", number, USAGE_JSON.dump_json(list(chunk.usage)))
        self._write("hands", number, _encoded(chunk.hands))
        for path in self.folder.glob(f"{UNFINISHED}/{number:06}-*"):
            path.unlink()

    def _write(self, part: str, number: int, content: bytes) -> None:
        write_bytes(self._path(part, number), content)

    def __getitem__(self, number: int) -> Chunk:
        matches, records = self._path("matches", number), self._path("records", number)
        return Chunk(
            _decoded(self._path("hands", number)),
            _decoded(matches) if matches.exists() else {},
            records.read_text(encoding="utf-8-sig", errors="replace") if records.exists() else "",
            read_usage(self._path("usage", number)),
        )


class _ScratchStore(FolderStore):
    """A folder that lasts as long as its result does."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="rummy-", ignore_cleanup_errors=True)
        super().__init__(Path(self._scratch.name))


class NoStore:
    """For chunks that are counted as they come, and not wanted again."""

    def __contains__(self, number: int) -> bool:
        return False

    def __getitem__(self, number: int) -> Chunk:
        raise ResultError("a study keeps its hands only in a folder: give it one with out=")

    def __setitem__(self, number: int, chunk: Chunk) -> None:
        pass


def scratch_store(schedule: Schedule) -> Store:
    """Somewhere for the chunks of a run that has no folder."""
    hands, records = min(longest_game(schedule.setup), 10), min(schedule.records, schedule.games)
    if schedule.games * hands > _MAX_HANDS_IN_MEMORY or records * hands > _MAX_RECORDS_IN_MEMORY:
        return _ScratchStore()
    chunks: dict[int, Chunk] = {}
    return chunks


def _encoded(columns: Columns) -> bytes:
    arrays = dict(columns)
    if "ending" in arrays:
        last = arrays["ending"].max(initial=0)
        names = ROW_ENDINGS if last == FORFEIT else endings_up_to(last)
        arrays["ending"] = pa.DictionaryArray.from_arrays(arrays["ending"], names)
    sink = pa.BufferOutputStream()
    options = {"use_dictionary": ["ending"], "write_statistics": False, "write_page_checksum": True}
    pq.write_table(pa.table(arrays), sink, compression="zstd", **options)
    return sink.getvalue().to_pybytes()


@contextmanager
def _opened(path: Path) -> Iterator[pa.Table]:
    """A Parquet file's table. The file is closed at once, since Windows cannot replace or delete an open one."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read(use_threads=False)
        yield table
    except (pa.ArrowException, OSError, ValueError) as error:
        raise ResultError(f"{path} is damaged ({error}): delete it and give the run's command again") from None


def _decoded(path: Path) -> Columns:
    with _opened(path) as table:
        columns = {name: table[name].to_numpy() for name in table.column_names if name != "ending"}
        if "ending" in table.column_names:
            endings = table["ending"].combine_chunks()
            codes = np.array([ROW_ENDINGS.index(name) for name in endings.dictionary.to_pylist()], np.int8)
            columns["ending"] = codes[endings.indices.to_numpy()]
    return {name: columns[name] for name in table.column_names}


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    write_bytes(path, frame.to_parquet(compression="zstd", write_page_checksum=True))


def read_frame(path: Path) -> pd.DataFrame:
    with _opened(path) as table:
        return table.to_pandas()
