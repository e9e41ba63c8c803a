"""The names, sizes and meanings of an observation's slices."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rummy_env._base.errors import RummyError, quoted
from rummy_env._family.interface import family_of
from rummy_env._kernel.observing import Slices
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.options import rules as make_rules

VERSION = 0
MATCH_SLICES = ("hand_number", "totals", "hands_won")


class Slice(NamedTuple):
    place: slice
    shape: tuple[int, ...]
    of_cards: bool


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each named part of an observation lies. Features only add to its end.

    Attributes:
        size: the length of an observation.
        cards: the width of a plane: 52, or 53 with the joker.
        version: changes whenever the meaning of an observation or of an action id does.
    """

    size: int
    cards: int
    features: bool
    _parts: Mapping[str, Slice]
    version: int = VERSION

    @property
    def slices(self) -> dict[str, slice]:
        return {name: part.place for name, part in self._parts.items()}

    @property
    def planes(self) -> int:
        """How many entries at the start are small whole numbers, which take a byte each in a compact observation."""
        return self._parts["declined"].place.stop

    @property
    def compact_size(self) -> int:
        """The bytes in a compact observation: its `planes`, and then the other entries as float32."""
        return self.planes + 4 * (self.size - self.planes)

    def expand(self, compact: np.ndarray) -> np.ndarray:
        """A compact observation, or a batch of them, as the usual float32. Nothing is lost."""
        array = np.ascontiguousarray(compact)
        if array.dtype != np.uint8 or array.shape[-1:] != (self.compact_size,):
            got = f"{array.dtype} of shape {array.shape}"
            raise RummyError(f"a compact observation in this layout is {self.compact_size} of uint8, not {got}")
        parts = array[..., : self.planes], array[..., self.planes :].view(np.float32)
        return np.concatenate(parts, axis=-1, dtype=np.float32)

    def _compacted(self, observations: np.ndarray) -> np.ndarray:
        parts = observations[:, : self.planes].astype(np.uint8), observations[:, self.planes :].view(np.uint8)
        return np.concatenate(parts, axis=1)

    def split(self, observation: np.ndarray) -> dict[str, np.ndarray]:
        """The parts of an observation, or of a batch of them, each in its own shape."""
        array = np.asarray(observation)
        if array.shape[-1:] != (self.size,):
            raise RummyError(f"an observation in this layout has {self.size} entries, not shape {array.shape}")
        return {name: array[..., at].reshape(array.shape[:-1] + shape) for name, (at, shape, _) in self._parts.items()}


def checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise RummyError(f"{name} must be True or False, not {quoted(value)}")
    return bool(value)


def observation_layout(game: GameLike, *, players: int | None = None, features: bool = False) -> Layout:
    """The named slices of a game's observations."""
    return layout_of(make_rules(game, players=players), checked_flag("features", features))


def layout_of(rules: Rules, features: bool) -> Layout:
    slices = family_of(rules).slices
    return _layout(slices, tuple(slices.optional(rules).items()), rules.players, features)


@lru_cache
def _layout(slices: Slices, optional: tuple[tuple[str, str], ...], players: int, features: bool) -> Layout:
    lengths = slices.lengths | {"seats": players}
    parts, at = {}, 0
    for names, words in (slices.plain | dict(optional) | (slices.features if features else {})).items():
        shape = tuple(lengths.get(word) or int(word) for word in words.split())
        for name in names.split():
            parts[name] = Slice(slice(at, at := at + int(np.prod(shape))), shape, "cards" in words)
    return Layout(at, lengths["cards"], features, parts)
