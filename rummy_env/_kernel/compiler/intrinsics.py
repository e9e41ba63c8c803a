"""Single machine instructions and raw copies, which Numba has no words for. Only compiled code can call them."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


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
