"""Rows as Parquet files. Its libraries are slow to load, so a run that keeps no files does not import it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rummy_env._game.outcome import endings_up_to
from rummy_env._game.packed_moves import PackedMoves
from rummy_experiments._simulation.playing.played_hands import FORFEIT, ROW_ENDINGS, Columns
from rummy_experiments._simulation.storing.folder import ResultError, write_bytes


def encoded(columns: Columns, moves: PackedMoves | None = None) -> bytes:
    arrays = dict(columns)
    if moves is not None:
        buffers = [None, pa.py_buffer(moves.starts), pa.py_buffer(moves.packed)]
        arrays["moves"] = pa.Array.from_buffers(pa.binary(), len(moves.starts) - 1, buffers)
    if "ending" in arrays:
        last = arrays["ending"].max(initial=0)
        names = ROW_ENDINGS if last == FORFEIT else endings_up_to(last)
        arrays["ending"] = pa.DictionaryArray.from_arrays(arrays["ending"], names)
    table, sink = pa.table(arrays), pa.BufferOutputStream()
    table = table.cast(pa.schema(field.with_nullable(False) for field in table.schema))  # which is quicker to write
    options = {"use_dictionary": ["ending"], "write_statistics": False, "write_page_checksum": True}
    pq.write_table(table, sink, compression="zstd", write_batch_size=2**16, **options)
    return sink.getvalue().to_pybytes()


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    """A file that is closed afterward, since Windows cannot replace or delete an open one. Damage is refused."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (pa.ArrowException, OSError, ValueError) as error:
        raise ResultError(f"{path} is damaged ({error}): delete it and give the run's command again") from None


def decoded(path: Path) -> tuple[Columns, PackedMoves | None]:
    with opened(path) as file:
        table, columns, moves = file.read(use_threads=False), {}, None
        for name in table.column_names:
            column = table[name].combine_chunks()
            if name == "moves":
                _, starts, packed = column.cast(pa.binary()).buffers()
                moves = PackedMoves(np.frombuffer(packed, np.uint8), np.frombuffer(starts, np.int32, len(column) + 1))
            elif name == "ending":
                codes = np.array([ROW_ENDINGS.index(name) for name in column.dictionary.to_pylist()], np.int8)
                columns[name] = codes[column.indices.to_numpy()]
            else:
                columns[name] = column.to_numpy(zero_copy_only=False)
    return columns, moves


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    write_bytes(path, frame.to_parquet(compression="zstd", write_page_checksum=True))


def read_frame(path: Path) -> pd.DataFrame:
    with opened(path) as file:
        return file.read(use_threads=False).to_pandas()
