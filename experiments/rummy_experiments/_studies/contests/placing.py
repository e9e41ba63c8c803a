"""Putting entrants in order from the tables at which they met."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rummy_experiments._studies.contests.totals import GAMES, HANDS, MATCH_WINS, SCORE, Meeting


def _edges(entrants: Sequence[int], meetings: Sequence[Meeting], amount: int) -> np.ndarray:
    """The figures whose differences best fit, by least squares, the margins between entrants at the same table.

    In a round robin they are in the order of the plain means. In a gauntlet they allow for whom each one met.
    """
    row = {entrant: number for number, entrant in enumerate(entrants)}
    links, margins = np.zeros((len(row), len(row))), np.zeros(len(row))
    for meeting in meetings:
        if not meeting.offence:
            rows = [row[entrant] for entrant in meeting.seats]
            means = meeting.totals[amount] / meeting.totals[GAMES if amount == MATCH_WINS else HANDS]
            np.add.at(links, np.ix_(rows, rows), np.eye(len(rows)) - 1 / len(rows))
            np.add.at(margins, rows, means - means.mean())
    return np.linalg.lstsq(links, margins, rcond=1e-9)[0].round(9)


def tiers(
    entrants: Sequence[int], meetings: Sequence[Meeting], wins: int | None, points: int = SCORE
) -> list[list[int]]:
    """The entrants from best to worst, equals together: by fewest forfeits, then any kind of `wins`, then `points`."""
    forfeits = Counter(meeting.offender for meeting in meetings)
    edges = [-_edges(entrants, meetings, amount) for amount in (wins, points) if amount is not None]
    keys = {entrant: (forfeits[entrant], *key) for entrant, *key in zip(entrants, *edges, strict=True)}
    return [list(tier) for _, tier in itertools.groupby(sorted(entrants, key=keys.__getitem__), keys.__getitem__)]


def place_shares(order: Sequence[Sequence[int]]) -> np.ndarray:
    """For each entrant, its share of each place. Equals share the places that they cover."""
    entrants = sum(map(len, order))
    shares, first = np.zeros((entrants, entrants)), 0
    for tier in order:
        shares[list(tier), first : first + len(tier)] = 1 / len(tier)
        first += len(tier)
    return shares
