"""The matrix products of a layer, on contiguous float32 arrays. Only compiled code can call them.

Loops over arrays would add through memory. These keep a tile of sums in vector registers. Each sum adds its terms in
order, whatever the tile, so both products give the same bits. A sum that is below `floor` is raised to it.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANES = 16  # LLVM keeps a vector in registers only if its length is a power of two
# Columns by rows. A tile's sums and terms must fit in AVX2's sixteen registers.
_TILES = {6: 16, 5: 16, 4: 16, 3: 16, 2: 32, 1: 64}
_whole = cgutils.intp_t


class _Array:
    """Emits the loads and stores of an array. One with a single dimension is a row."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self._builder, self._data, shape = builder, array.data, cgutils.unpack_tuple(builder, array.shape)
        self.length, self.width = shape[0], shape[-1]

    def at(self, row: Any, column: Any, lanes: int = 0) -> Any:
        """The address of one number, or of a vector of so many."""
        address = self._builder.gep(self._data, [self._builder.add(self._builder.mul(row, self.width), column)])
        return self._builder.bitcast(address, ir.VectorType(ir.FloatType(), lanes).as_pointer()) if lanes else address


def _spread(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(ir.FloatType(), lanes)(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes)(None))


def _spans(builder: Any, length: Any, sizes: Iterable[int]) -> Iterator[tuple[Any, int]]:
    """Cover a length with spans, longest first. Inside each size's loop, give the span's start and its size."""
    done = _whole(0)
    for size in sizes:
        stop = builder.sub(length, builder.urem(builder.sub(length, done), _whole(size)))
        with cgutils.for_range_slice(builder, done, stop, _whole(size)) as (first, _):
            yield first, size
        done = stop


def _column_tiles(builder: Any, width: Any, sizes: Iterable[int]) -> Iterator[tuple[list[Any], int]]:
    """As `_spans`, but give the columns of each one's vectors, and their lanes."""
    for first, size in _spans(builder, width, sizes):
        lanes = min(size, _LANES)
        yield [builder.add(first, _whole(column)) for column in range(0, size, lanes)], lanes


def _tile(builder: Any, arrays: list[Any], floor: Any, rows: list[Any], columns: list[Any], lanes: int) -> None:
    chosen, inputs, weights, start, out = arrays
    starts = [builder.load(start.at(_whole(0), column, lanes), align=4) for column in columns]
    cells = [[cgutils.alloca_once_value(builder, first) for first in starts] for _ in rows]
    with cgutils.for_range(builder, chosen.length) as loop:
        term = builder.sext(builder.load(chosen.at(_whole(0), loop.index)), _whole)
        for row, sums in zip(rows, cells, strict=True):
            given = _spread(builder, builder.load(inputs.at(row, term)) if inputs else ir.FloatType()(1), lanes)
            for column, total in zip(columns, sums, strict=True):
                added = builder.fmul(given, builder.load(weights.at(term, column, lanes), align=4), flags=["contract"])
                builder.store(builder.fadd(builder.load(total), added, flags=["contract"]), total)
    least = _spread(builder, floor, lanes)
    for row, sums in zip(rows, cells, strict=True):
        for column, total in zip(columns, map(builder.load, sums), strict=True):
            raised = builder.select(builder.fcmp_ordered(">", total, least), total, least)
            builder.store(raised, out.at(row, column, lanes), align=4)


def _arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    pairs = zip(signature.args[:-1], args[:-1], strict=True)
    return [None if kind == types.none else _Array(context, builder, kind, value) for kind, value in pairs]


@intrinsic
def rows_product(typing_context: Any, chosen: Any, inputs: Any, weights: Any, start: Any, out: Any, floor: Any) -> Any:
    """`out = start + inputs[:, chosen] @ weights[chosen]`. `out` may have spare columns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _, given, matrix, *_ = arrays = _arrays(context, builder, signature, args)
        for top, height in _spans(builder, given.length, _TILES):
            rows = [builder.add(top, _whole(row)) for row in range(height)]
            for columns, lanes in _column_tiles(builder, matrix.width, dict.fromkeys((_TILES[height], 16, 4, 1))):
                _tile(builder, arrays, args[-1], rows, columns, lanes)

    return types.void(chosen, inputs, weights, start, out, types.float32), emit


@intrinsic
def sparse_product(
    typing_context: Any, chosen: Any, inputs: Any, weights: Any, start: Any, out: Any, floor: Any
) -> Any:
    """`out = start + inputs[chosen] @ weights[chosen]`, for one row. If `inputs` is None, they are all 1."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays = _arrays(context, builder, signature, args)
        for columns, lanes in _column_tiles(builder, arrays[2].width, (64, 32, 16, 4, 1)):
            _tile(builder, arrays, args[-1], [_whole(0)], columns, lanes)

    return types.void(chosen, inputs, weights, start, out, types.float32), emit


@intrinsic
def floats_at(typing_context: Any, address: Any) -> Any:
    pointer = types.CPointer(types.float32)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(types.int64), emit


@intrinsic
def add_sizes(typing_context: Any, row: Any, sums: Any) -> Any:
    """`sums += abs(row)`, for as many as `sums` has."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        given, totals = (_Array(context, builder, *each) for each in zip(signature.args, args, strict=True))
        for (column,), lanes in _column_tiles(builder, totals.width, (16, 1)):
            numbers, place = (
                builder.load(given.at(_whole(0), column, lanes), align=4),
                totals.at(_whole(0), column, lanes),
            )
            sizes = builder.select(
                builder.fcmp_ordered("<", numbers, numbers.type(None)), builder.fneg(numbers), numbers
            )
            builder.store(builder.fadd(builder.load(place, align=4), sizes), place, align=4)

    return types.void(row, sums), emit
