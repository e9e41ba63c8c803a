"""A fresh copy of a Python bot for each game, at no cost for its weights.

The weights are written once to a temporary file, which each copy maps copy-on-write. So games share the memory that
they only read, and what one writes is its own.
"""

import copy
import ctypes
import io
import math
import mmap
import pickle
import sys
import tempfile
import weakref
from collections.abc import Mapping
from contextlib import suppress
from types import FunctionType
from typing import IO, Any

import numpy as np

WEIGHTS_SIZE = 100_000  # the fewest numbers that count as weights
_ALIGNMENT = 64
_MAP_FIXED = 0x10


class _ArrayFinder(pickle.Pickler):
    """Walks an object as `deepcopy` would, and notes its arrays without reading them."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.found: dict[int, Any] = {}

    def persistent_id(self, thing: Any) -> int | None:
        if is_array := hasattr(type(thing), "__dlpack__"):
            self.found[id(thing)] = thing
        return 0 if is_array or isinstance(thing, type | FunctionType) else None


def _weights(bot: Any) -> dict[int, Any]:
    """By id: a large torch model's parameters, and any large arrays that are not all zeros, as a blank table is."""
    finder = _ArrayFinder()
    try:
        finder.dump(bot)
        sizes = {key: math.prod(array.shape) for key, array in finder.found.items()}
    except Exception:  # a bot need not be picklable
        return {}
    parameters = {key for key, array in finder.found.items() if type(array).__name__ == "Parameter"}
    is_model = sum(sizes[key] for key in parameters) >= WEIGHTS_SIZE
    return {
        key: array
        for key, array in finder.found.items()
        if (is_model and key in parameters) or (sizes[key] >= WEIGHTS_SIZE and array.any())
    }


def _bytes_of(array: Any) -> np.ndarray | None:
    """The memory of a plain NumPy array or torch tensor. Any other kind, such as one on a GPU, has None."""
    if type(array) is np.ndarray and not array.dtype.hasobject:
        return array.ravel("A").view(np.uint8)
    torch = sys.modules.get("torch")
    is_tensor = torch and type(array) in (torch.Tensor, torch.nn.Parameter)
    if torch and is_tensor and array.is_cpu and array.layout == torch.strided and not array.is_quantized:
        return array.detach().reshape(-1).view(torch.uint8).numpy() if array.numel() else None
    return None


def _like(array: Any, memory: np.ndarray) -> Any:
    """An array of the same kind and shape, in memory that `_bytes_of` gave."""
    if isinstance(array, np.ndarray):
        return memory.view(array.dtype).reshape(array.shape, order="F" if np.isfortran(array) else "C")
    torch = sys.modules["torch"]
    tensor = torch.from_numpy(memory).view(array.dtype).reshape(array.shape)
    return torch.Tensor._make_subclass(type(array), tensor, array.requires_grad)


def _mapped(file: IO[bytes], size: int) -> np.ndarray:
    """A private mapping. Python's own would each hold the file open, and a process may open only about 1,000."""
    if sys.platform == "win32":
        return np.memmap(file, mode="c")
    memory = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), np.uint8)  # which Python unmaps when it is dropped
    call, address = ctypes.CDLL(None).mmap, memory.ctypes.data
    call.restype, call.argtypes = (
        ctypes.c_void_p,
        [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long],
    )
    if (
        call(address, size, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | _MAP_FIXED, file.fileno(), 0)
        != address
    ):
        raise MemoryError("its weights could not be mapped into memory")
    return memory


class _Snapshot:
    """Some arrays as they were when it was made."""

    def __init__(self, arrays: Mapping[int, Any]) -> None:
        self._file, self._size = tempfile.TemporaryFile(), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: list[tuple[Any, slice]] = []
        for array in arrays.values():
            if (memory := _bytes_of(array)) is not None:
                self._places.append((array, slice(self._size, self._size + len(memory))))
                self._size += self._file.write(memory.data) + self._file.write(bytes(-len(memory) % _ALIGNMENT))
        self._file.flush()

    def _contents(self) -> list[tuple[Any, np.ndarray]]:
        if not self._places:
            return []
        memory = _mapped(self._file, self._size)
        return [(array, memory[place]) for array, place in self._places]

    def is_current(self) -> bool:
        return all(np.array_equal(_bytes_of(array), kept) for array, kept in self._contents())  # type: ignore[arg-type]

    def copy_of(self, bot: Any) -> Any:
        return copy.deepcopy(bot, {id(array): _like(array, memory) for array, memory in self._contents()})


class BotCopies:
    """Makes a bot for each game: a new instance of a class, or a deep copy of an instance.

    A class whose constructor makes or loads weights is treated as an instance, so that it does not do so for each game.
    """

    def __init__(self, source: Any, params: Mapping[str, Any]) -> None:
        self._source, self._params = source, params
        self._original, self._has_looked = source, False
        self._snapshot: _Snapshot | None = None

    def __reduce__(self) -> Any:
        """Each process finds the weights for itself."""
        return BotCopies, (self._source, self._params)

    def refresh(self) -> None:
        """Catch up with an instance whose owner has trained it since. This reads all its weights."""
        if self._snapshot and self._original is self._source and not self._snapshot.is_current():
            self._snapshot = _Snapshot(_weights(self._source))

    def fresh(self) -> Any:
        if not self._has_looked:
            self._look()
            self._has_looked = True
        if self._snapshot:
            return self._snapshot.copy_of(self._original)
        return self._source(**self._params) if isinstance(self._source, type) else copy.deepcopy(self._source)

    def _look(self) -> None:
        is_class = isinstance(self._source, type)
        original = self._source(**self._params) if is_class else self._source
        if not (weights := _weights(original)):
            return
        if is_class:  # if its instances share weights already, in a global or a mapped file, they go on doing so
            others = _weights(self._source(**self._params))
            if weights.keys() & others.keys() or any(isinstance(array, np.memmap) for array in weights.values()):
                return
        snapshot = _Snapshot(weights)
        with suppress(Exception):  # a class's instances need not allow copying
            snapshot.copy_of(original)
            self._original, self._snapshot = original, snapshot
