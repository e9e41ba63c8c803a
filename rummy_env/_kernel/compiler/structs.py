"""Small records, and scratch ones that live on the machine's stack."""

from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Struct: TypeAlias = Any
_intrinsic: Any = intrinsic  # its callers leave out the typing context


def struct(**fields: Any) -> np.dtype:
    """A record type. A field given as (type, length) is an array."""
    return np.dtype(list(fields.items()), align=True)


@_intrinsic
def scratch(typing_context: Any, dtype: Any) -> Any:
    """A record with arbitrary contents, which lasts until the calling function returns. For compiled code only."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            words = builder.alloca(cgutils.intp_t, size=(dtype.dtype.size + 7) // 8)
        return builder.bitcast(words, context.get_value_type(dtype.dtype))

    return dtype.dtype(dtype), emit


@_intrinsic
def copy(typing_context: Any, source: Any, target: Any) -> Any:
    """Copy one record over another of its type. For compiled code only."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, args[1], args[0], cgutils.intp_t(source.size), 1)

    return (types.void(source, target), emit) if source == target else None
