"""Compiled policies as plain data, so that one compiled driver can seat any of them without being compiled again.

A *handle* holds the addresses of a policy's code, parameters and memory, and the policy's random stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rummy_env._kernel.compiler.internals import call_address
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import ViewStruct, integers
from rummy_env._kernel.rng import RNG, branch, reseed

POLICY_HANDLE = np.dtype([*integers("code params memory memory_size"), ("rng", RNG)], align=True)
PolicyHandle: TypeAlias = Any


@dataclass(frozen=True, eq=False)
class CompiledPolicy:
    """A policy compiled for one family, with its parameters. The addresses hold for this process, while it is kept."""

    code: int
    params: np.ndarray
    memory: np.dtype
    keeps: tuple[Any, ...] = ()  # whatever `code` and `params` point into


class PolicyHandles:
    """A handle for each policy, each with a memory of its own. Keep it for as long as `handles` is in use."""

    def __init__(self, policies: Sequence[CompiledPolicy]) -> None:
        self.policies = tuple(policies)
        self.memories = [np.zeros(1, compiled.memory) for compiled in policies]
        self.handles = np.array(
            [
                (compiled.code, compiled.params.ctypes.data, memory.ctypes.data, memory.nbytes, (0,))
                for compiled, memory in zip(policies, self.memories, strict=True)
            ],
            POLICY_HANDLE,
        )


@intrinsic
def _call_policy(typing_context: Any, code: Any, view: Any, params: Any, memory: Any, rng: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # A record is passed as its address, so the caller needs no knowledge of these two.
        pointers = [builder.inttoptr(address, cgutils.voidptr_t) for address in args[2:4]]
        kinds = (view, types.voidptr, types.voidptr, rng)
        return call_address(context, builder, args[0], types.int64, kinds, (args[1], *pointers, args[4]))

    return types.int64(types.int64, view, types.int64, types.int64, rng), emit


@intrinsic
def call_rule(typing_context: Any, code: Any, view: Any, number: Any) -> Any:
    """Call a compiled `rule(view, number) -> bool` by its address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_address(context, builder, args[0], types.boolean, (view, types.int64), args[1:])

    return types.boolean(types.int64, view, types.int64), emit


@intrinsic
def _clear(typing_context: Any, address: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, builder.inttoptr(args[0], cgutils.voidptr_t), args[1], 0)

    return types.void(types.int64, types.int64), emit


@kernel
def stream_key(agents_key: int, match: int, deal_number: int, seat: int) -> int:
    """A seat's random stream for one hand. It goes with the seat, so that identical agents play identically."""
    return branch(branch(branch(agents_key, match), deal_number), seat)


@kernel
def refresh(handle: PolicyHandle, key: int) -> None:
    """Ready a handle for a new hand."""
    _clear(handle.memory, handle.memory_size)
    reseed(handle.rng, key)


@kernel
def decide(handle: PolicyHandle, view: ViewStruct) -> int:
    """The policy's move, which may be illegal."""
    return _call_policy(handle.code, view, handle.params, handle.memory, handle.rng)


@kernel
def decide_first(handles: np.ndarray, views: np.ndarray) -> int:
    return decide(handles[0], views[0])
