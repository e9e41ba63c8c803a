"""Writing numbers into an observation. Each writer takes the place to start at, and returns the next."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rummy_env._kernel.cards import NO_CARD, NO_CARDS, RANKS, SUITS, Card, Cards, only, packed
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, OFF, ViewStruct

BOUND = 10.0  # no entry is further from zero
PLANE = RANKS * SUITS
_CACHE_LINE = 64


@intrinsic
def _spread(typing_context: Any, out: Any, at: Any, bits: Any) -> Any:
    """Store a plane's 52 bits as 52 floats, in a few vector instructions."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        flags = builder.bitcast(args[2], ir.VectorType(ir.IntType(1), 64))
        floats = builder.uitofp(flags, ir.VectorType(ir.FloatType(), 64))
        first = ir.Constant(ir.VectorType(ir.IntType(32), PLANE), list(range(PLANE)))
        plane = builder.shuffle_vector(floats, floats, first)
        place = builder.gep(context.make_array(out)(context, builder, args[0]).data, [args[1]])
        builder.store(plane, builder.bitcast(place, plane.type.as_pointer()), align=4)

    return (types.void(out, types.int64, types.int64), emit) if out == types.float32[::1] else None


@intrinsic
def borrowed(typing_context: Any, array: Any) -> Any:
    """An array that the caller keeps alive, without its reference count, whose atomic updates wait for every store."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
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


@kernel
def alone(card: Card) -> Cards:
    return NO_CARDS if card == NO_CARD else only(card)


@kernel
def put_cards(out: np.ndarray, at: int, cards: Cards) -> int:
    """The 52 natural cards, as 0 or 1."""
    _spread(out, at, packed(cards))
    return at + PLANE


@kernel
def put(out: np.ndarray, at: int, number: float) -> int:
    out[at] = min(max(number, -BOUND), BOUND)
    return at + 1


@kernel
def put_choice(out: np.ndarray, at: int, chosen: int, choices: int) -> int:
    """One-hot, or all zero if `chosen` is none of the choices."""
    out[at : at + choices] = 0
    if 0 <= chosen < choices:
        out[at + chosen] = 1
    return at + choices


@kernel
def seat_at(view: ViewStruct, place: int) -> int:
    """The seat so many places to the observer's left."""
    seat = view.seat + place
    return seat if seat < view.rules.players else seat - view.rules.players


@kernel
def place_of(view: ViewStruct, seat: int) -> int:
    if seat == NOBODY:
        return NOBODY
    return seat - view.seat if seat >= view.seat else seat - view.seat + view.rules.players


@kernel
def put_standing(view: ViewStruct, out: np.ndarray, at: int, phases: int) -> int:
    """The numbers that every game has."""
    rules, players = view.rules, view.rules.players
    at = put_choice(out, at, view.phase if view.mover != NOBODY else phases, phases)
    at = put_choice(out, at, place_of(view, view.mover), players)
    at = put_choice(out, at, place_of(view, view.dealer), players)
    at = put(out, at, view.stock_size / rules.pack_size)
    at = put(out, at, view.turns / (10 * players))
    at = put(out, at, view.hand_number / 10)
    for place in range(players):
        seat = seat_at(view, place)
        put(out, at + place, view.sizes[seat] / 10)
        put(out, at + players + place, view.totals[seat] / (1000 if rules.target == OFF else rules.target))
        put(out, at + 2 * players + place, view.hands_won[seat] / 10)
    return at + 3 * players
