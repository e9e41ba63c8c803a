"""Who meets whom. An entrant is its number, and a table is the entrants in its seats."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Lineup: TypeAlias = tuple[int, ...]


def round_robin(entrants: Sequence[int], seats: int) -> list[Lineup]:
    """Every choice of entrants. Where there are too few for the seats, all sit, and each is doubled equally often."""
    copies, spare = divmod(seats, len(entrants))
    return [(*entrants,) * copies + extra for extra in itertools.combinations(entrants, spare)]


def round_robin_size(entrants: int, seats: int) -> int:
    return math.comb(entrants, seats % entrants)


def gauntlet(entrants: Sequence[int], seats: int) -> list[Lineup]:
    """The first entrant at every table, against every choice of the others."""
    challenger, *field = entrants
    return [(challenger, *others) for others in round_robin(field, seats - 1)]


class Round(NamedTuple):
    """A round of a knockout: so many heats of a size, from each of which some go out. The other entrants have byes."""

    heats: int
    size: int
    out: int


def knockout(entrants: int, seats: int) -> list[Round]:
    """The lower half of each table goes out, until those left fill just one: the final, which places them all."""
    rounds = []
    while entrants > seats:
        # For two seats, byes in the first round leave a power of two.
        heats = entrants - 2 ** ((entrants - 1).bit_length() - 1) if seats == 2 else entrants // seats
        rounds.append(Round(heats, seats, out=min(seats // 2, entrants - seats)))
        entrants -= heats * rounds[-1].out
    return [*rounds, Round(1, entrants, out=entrants)]
