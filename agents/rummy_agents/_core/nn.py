"""The arithmetic of small networks, on the float32 arrays of records. Only compiled code can call it.

Loops over arrays would add through memory. These keep a tile of sums in vector registers, and add in a fixed order.
"""

import math
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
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
        builder, zero = self._builder, sums.type(None)
        if rectified:
            sums = builder.select(builder.fcmp_ordered(">", sums, zero), sums, zero)
        builder.store(sums, self._address(row, column, sums.type), align=4)


def _tile(
    builder: Any, inputs: _Matrix, weights: _Matrix, bias: _Matrix, terms: Any, rows: list[Any], columns: list[Any]
) -> list[Any]:
    """The row, column and sums of each vector in a tile."""
    first_input, first_weight, count, bias_row = cgutils.unpack_tuple(builder, terms)
    cells = [(row, at, cgutils.alloca_once_value(builder, bias.load(bias_row, at))) for row in rows for at in columns]
    with cgutils.for_range(builder, count) as loop:
        for row, at, sums in cells:
            given = inputs.spread(row, builder.add(first_input, loop.index), weights.vector)
            term = builder.fmul(given, weights.load(builder.add(first_weight, loop.index), at), flags=["contract"])
            builder.store(builder.fadd(builder.load(sums), term, flags=["contract"]), sums)
    return [(row, at, builder.load(sums)) for row, at, sums in cells]


def _product(rectified: bool) -> Any:
    @intrinsic
    def product(typing_context: Any, inputs: Any, weights: Any, bias: Any, out: Any, rows: Any, terms: Any) -> Any:
        """`out[top:bottom] = inputs[top:bottom, i : i + n] @ weights[w : w + n] + bias[b]`.

        `rows` is (top, bottom) and `terms` is (i, w, n, b). If the product is rectified, negatives are raised to zero.
        """

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            given, matrix, added, target = (_Matrix(context, builder, signature.args[at], args[at]) for at in range(4))
            whole, width = cgutils.intp_t, min(matrix.width, _TILE_COLUMNS)
            with (
                cgutils.for_range_slice(builder, whole(0), whole(matrix.width), whole(width)) as (left, _),
                cgutils.for_range_slice(builder, *cgutils.unpack_tuple(builder, args[4]), whole(TILE_ROWS)) as (top, _),
            ):
                down = [builder.add(top, whole(row)) for row in range(TILE_ROWS)]
                across = [builder.add(left, whole(column)) for column in range(0, width, matrix.vector.count)]
                for row, column, sums in _tile(builder, given, matrix, added, args[5], down, across):
                    target.store(row, column, sums, rectified)

        return types.void(
            inputs, weights, bias, out, types.UniTuple(types.intp, 2), types.UniTuple(types.intp, 4)
        ), emit

    return product


rectified_product = _product(rectified=True)
linear_product = _product(rectified=False)


@intrinsic
def struct_at(typing_context: Any, address: Any, dtype: Any) -> Any:
    """The struct of a given type that lies at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(dtype.dtype))

    return dtype.dtype(types.int64, dtype), emit


@intrinsic
def embed(typing_context: Any, table: Any, chosen: Any, out: Any, at: Any) -> Any:
    """`out[at]` = the sum of the table's rows named in the tuple `chosen`, with negatives raised to zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        rows, target = _Matrix(context, builder, table, args[0]), _Matrix(context, builder, out, args[2])
        for column in map(cgutils.intp_t, range(0, rows.width, rows.vector.count)):
            sums = reduce(builder.fadd, [rows.load(row, column) for row in cgutils.unpack_tuple(builder, args[1])])
            target.store(args[3], column, sums, rectified=True)

    return types.void(table, chosen, out, types.intp), emit
