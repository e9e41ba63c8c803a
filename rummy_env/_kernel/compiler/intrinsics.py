"""Single machine instructions and raw copies, which Numba has no words for. Only compiled code can call them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_PLANE = 52
_CACHE_LINE = 64
_VECTOR_BITS = 256


def _bit_counter(emit: Any) -> Any:
    @intrinsic
    def counter(typing_context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, signature, args: emit(builder, args[0])

    return counter


ones = _bit_counter(lambda builder, bits: builder.ctpop(bits))
trailing_zeros = _bit_counter(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
leading_zeros = _bit_counter(lambda builder, bits: builder.ctlz(bits, cgutils.false_bit))


@intrinsic
def copy_up_to_log(typing_context: Any, source: Any, target: Any, events: Any) -> Any:
    """Copy a view record as far as its first `events` log entries, leaving out the long unused rest."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = cgutils.intp_t(source.offset("log"))
        size = builder.add(start, builder.mul(args[2], cgutils.intp_t(source.typeof("log").dtype.bitwidth // 8)))
        cgutils.raw_memmove(builder, args[1], args[0], size, 1)

    return (types.void(source, target, types.int64), emit) if source == target else None


@intrinsic
def copy_up_to_view(typing_context: Any, source: Any, target: Any) -> Any:
    """Copy the fields of a state that come before its view."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memmove(builder, args[1], args[0], cgutils.intp_t(source.offset("live_view")), 1)

    return (types.void(source, target), emit) if source == target else None


@intrinsic
def copy_bytes(typing_context: Any, source: Any, target: Any) -> Any:
    """Fill an array of bytes from the start of any other array. Numba's own copy of a slice is far slower."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        given, room = (
            context.make_array(kind)(context, builder, it) for kind, it in zip(signature.args, args, strict=True)
        )
        cgutils.raw_memcpy(builder, room.data, given.data, room.nitems, 1)

    return (types.void(source, target), emit) if target == types.uint8[::1] and source.layout == "C" else None


@intrinsic
def spread(typing_context: Any, out: Any, at: Any, bits: Any) -> Any:
    """Store a plane's 52 bits as 52 floats or bytes, in a few vector instructions."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        width, start = out.dtype.bitwidth, context.make_array(out)(context, builder, args[0]).data
        words = builder.bitcast(args[2], ir.VectorType(ir.IntType(width), 64 // width))
        lanes = _VECTOR_BITS // width
        for first in (*range(0, _PLANE - lanes, lanes), _PLANE - lanes):  # the last two overlap
            cards = range(first, first + lanes)
            picks = ir.VectorType(ir.IntType(32), lanes)([card // width for card in cards])
            bits = ir.VectorType(ir.IntType(width), lanes)([1 << card % width for card in cards])
            flags = builder.icmp_unsigned("==", builder.and_(builder.shuffle_vector(words, words, picks), bits), bits)
            vector = ir.VectorType(context.get_data_type(out.dtype), lanes)
            place = builder.gep(start, [builder.add(args[1], args[1].type(first))])
            numbers = builder.select(flags, vector([1] * lanes), vector(None))
            builder.store(numbers, builder.bitcast(place, vector.as_pointer()), align=width // 8)

    is_known = out in (types.float32[::1], types.uint8[::1])
    return (types.void(out, types.int64, types.int64), emit) if is_known else None


@intrinsic
def borrowed(typing_context: Any, array: Any) -> Any:
    """An array that the caller keeps alive, without its reference count, whose atomic updates wait for every store."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if array == types.none:
            return args[0]
        copy = context.make_array(array)(context, builder, args[0])
        copy.meminfo = copy.meminfo.type(None)
        return copy._getvalue()

    return array(array), emit


@intrinsic
def prefetch(typing_context: Any, array: Any, row: Any, size: Any) -> Any:
    """Ask the processor for the first `size` bytes of a row that will soon be wanted. The row need not exist."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        rows, byte = context.make_array(array)(context, builder, args[0]), ir.IntType(8).as_pointer()
        start = builder.gep(
            builder.bitcast(rows.data, byte), [builder.mul(args[1], builder.extract_value(rows.strides, 0))]
        )
        hints = [cgutils.int32_t(hint) for hint in (1, 3, 1)]  # for writing, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [byte, *(hint.type for hint in hints)])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, args[2].type(0), args[2], args[2].type(_CACHE_LINE)) as (offset, _):
            builder.call(fetch, [builder.gep(start, [offset]), *hints])

    return types.void(array, types.int64, types.int64), emit
