"""The arithmetic of small networks, on the float32 arrays of records. Only compiled code can call it.

Loops over arrays would add through memory. These keep a tile of sums in vector registers, and add in a fixed order.
"""

import math
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

TILE_ROWS = 3  # a layer does its rows in threes, so their arrays need room for a whole number of tiles
_TILE_COLUMNS = 32
_LANES = 16  # LLVM keeps a vector in registers only if its length is a power of two


class _Matrix:
    """Emits the loads and stores of a matrix."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any) -> None:
        self._builder, self._data = builder, context.make_array(kind)(context, builder, array).data
        self.width = kind.shape[-1]
        self.vector = ir.VectorType(ir.FloatType(), math.gcd(self.width, _LANES))

    def _address(self, row: Any, column: Any, kind: Any) -> Any:
        builder = self._builder
        place = builder.add(builder.mul(builder.sext(row, cgutils.intp_t), cgutils.intp_t(self.width)), column)
        return builder.bitcast(builder.gep(self._data, [place]), kind.as_pointer())

    def load(self, row: Any, column: Any) -> Any:
        return self._builder.load(self._address(row, column, self.vector), align=4)

    def spread(self, row: Any, column: Any, vector: Any) -> Any:
        """One number in every lane."""
        number = self._builder.load(self._address(row, column, ir.FloatType()))
        first = self._builder.insert_element(vector(None), number, cgutils.int32_t(0))
        return self._builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))

    def store(self, row: Any, column: Any, sums: Any, rectified: bool) -> None:
        builder, zero = self._builder, self.vector(None)
        if rectified:
            sums = builder.select(builder.fcmp_ordered(">", sums, zero), sums, zero)
        builder.store(sums, self._address(row, column, self.vector), align=4)


def _tile(builder: Any, inputs: _Matrix, weights: _Matrix, rows: list[Any], columns: list[Any]) -> list[Any]:
    """The row, column and sums of each vector in a tile."""
    bias = cgutils.intp_t(inputs.width)
    cells = [(row, at, cgutils.alloca_once_value(builder, weights.load(bias, at))) for row in rows for at in columns]
    with cgutils.for_range(builder, bias) as loop:
        for row, at, sums in cells:
            given = inputs.spread(row, loop.index, weights.vector)
            term = builder.fmul(given, weights.load(loop.index, at), flags=["contract"])
            builder.store(builder.fadd(builder.load(sums), term, flags=["contract"]), sums)
    return [(row, at, builder.load(sums)) for row, at, sums in cells]


def _layer(rectified: bool) -> Any:
    @intrinsic
    def layer(typing_context: Any, inputs: Any, weights: Any, out: Any, rows: Any) -> Any:
        """`out = inputs @ weights[:-1] + weights[-1]` for the first rows, with no negatives if it is rectified."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            given, matrix, target = (_Matrix(context, builder, signature.args[at], args[at]) for at in range(3))
            whole, width = cgutils.intp_t, min(matrix.width, _TILE_COLUMNS)
            with (
                cgutils.for_range_slice(builder, whole(0), whole(matrix.width), whole(width)) as (left, _),
                cgutils.for_range_slice(builder, whole(0), args[3], whole(TILE_ROWS)) as (top, _),
            ):
                down = [builder.add(top, whole(row)) for row in range(TILE_ROWS)]
                across = [builder.add(left, whole(column)) for column in range(0, width, matrix.vector.count)]
                for row, column, sums in _tile(builder, given, matrix, down, across):
                    target.store(row, column, sums, rectified)

        return types.void(inputs, weights, out, types.intp), emit

    return layer


hidden_layer = _layer(rectified=True)
output_layer = _layer(rectified=False)


@intrinsic
def embed(typing_context: Any, table: Any, chosen: Any, out: Any, at: Any) -> Any:
    """`out[at]` = the sum of the table's rows named in the tuple `chosen`, with negatives raised to zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        rows, target = _Matrix(context, builder, table, args[0]), _Matrix(context, builder, out, args[2])
        for column in map(cgutils.intp_t, range(0, rows.width, rows.vector.count)):
            sums = reduce(builder.fadd, [rows.load(row, column) for row in cgutils.unpack_tuple(builder, args[1])])
            target.store(args[3], column, sums, rectified=True)

    return types.void(table, chosen, out, types.intp), emit
