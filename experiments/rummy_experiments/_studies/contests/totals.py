"""A tournament's running sums, and the order in which they put its entrants.

The sums are by batch of deals, so their size does not depend on how many hands are played.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.playing.forfeits import Offence
from rummy_experiments._simulation.playing.luck import AdjustedScores
from rummy_experiments._simulation.playing.played_hands import Columns, PlayedHands
from rummy_experiments._simulation.reading.tally import sample_sums
from rummy_experiments._stats.intervals import BATCHES, NOT_MEASURED, Estimate, Measured, batched
from rummy_experiments._stats.ratings import choices_in, groups
from rummy_experiments._studies.contests.pairings import Lineup

_ROWS = HANDS, GAMES, SCORE, HAND_WINS, MATCH_WINS, ADJUSTED = range(6)  # the last is 0 unless luck is measured


def _beaten(games: Columns, points: str, seats: int) -> list[np.ndarray]:
    """How many each place beat in each game. Winners come first, even for no points, and then the higher scores."""
    merits = [games[f"{points}_{place}"] + 1e9 * (games[f"win_{place}"] > 0) for place in range(seats)]
    beaten = [np.zeros(len(merits[0]), np.int64) for _ in merits]
    for one, other in itertools.combinations(range(seats), 2):
        lead = (merits[one] - merits[other]).round(5)  # shared payments leave rounding errors
        beaten[one] += lead > 0
        beaten[other] += lead < 0
    return beaten


@dataclass(frozen=True)
class Meeting:
    """One table's totals: a row for each of `HANDS`, `GAMES` and so on, and a column for each place."""

    seats: Lineup
    totals: np.ndarray
    offence: Offence | None
    offender: int | None


class TableSums:
    """One table's sums by batch, while it is played. Its first deal goes to the batch `first`."""

    def __init__(self, schedule: Schedule, seats: Lineup, first: int) -> None:
        self.schedule, self.seats, self._first, self._counted = schedule, seats, first, 0
        self.sums = np.zeros((len(_ROWS), len(seats), BATCHES))
        self._adjusted = AdjustedScores(schedule, first) if schedule.luck else None
        self.choices = np.zeros((len(groups(len(seats))), BATCHES, len(seats)))
        self.offence: Offence | None = None
        self._offender: int | None = None

    def add(self, chunk: PlayedHands) -> None:
        seats, match = len(self.seats), self.schedule.match
        sums = sample_sums(chunk, seats, match)
        by_batch = batched(sums, self._first + self._counted)
        self.sums[[HANDS, GAMES]] += by_batch[:2, None]
        self.sums[[SCORE, HAND_WINS, MATCH_WINS]] += by_batch[2:].reshape(4, seats, BATCHES)[[0, 1, 3]]
        if self._adjusted:
            self._adjusted.add_hands(chunk.hands)
            self.sums[ADJUSTED] = self._adjusted.sums()

        beaten = _beaten(*((chunk.matches, "total") if match else (chunk.hands, "score")), seats)
        shape = (seats,) * seats
        orders = np.ravel_multi_index(beaten, shape)
        met = np.flatnonzero(np.bincount(orders))
        batches = np.repeat((self._first + self._counted + np.arange(sums.shape[1])) % BATCHES, seats)
        counts = np.bincount(np.searchsorted(met, orders) * BATCHES + batches, minlength=len(met) * BATCHES)
        choices = [choices_in(tuple(order)) for order in np.transpose(np.unravel_index(met, shape)).tolist()]
        self.choices += np.einsum("ob,ogp->gbp", counts.reshape(-1, BATCHES), np.array(choices))
        self._counted += sums.shape[1]

    def forfeit(self, offence: Offence, offender: int) -> None:
        """Strike out the table's hands. The offender comes last in each of its games, and the others tie."""
        self.offence, self._offender, seats = offence, offender, len(self.seats)
        each, spare = divmod(self.schedule.samples, BATCHES)
        games = seats * np.roll(each + (np.arange(BATCHES) < spare), self._first)
        beaten = tuple(self.seats.count(offender) * (entrant != offender) for entrant in self.seats)
        self.sums[:] = 0
        self.choices = choices_in(beaten)[:, None, :] * games[:, None]

    def meeting(self) -> Meeting:
        return Meeting(self.seats, self.sums.sum(axis=2), self.offence, self._offender)


def rate_of(wins: np.ndarray, counts: np.ndarray, seats: int) -> Estimate:
    return Measured.ratio(wins, counts).share(int(counts.sum()) // seats) if counts.any() else NOT_MEASURED


class Totals:
    """The sums of all the finished tables, by batch.

    Attributes:
        sums: for each entrant, a row for each of `HANDS`, `GAMES` and so on.
        choices: what ratings are fitted to. A forfeited table adds none, since its games were not played.
        ahead: for two entrants, the games in which the first finished ahead of the second. A tie is a half.
        margins: for two entrants, the hands that they shared, and the first's lead in points and in adjusted points.
    """

    def __init__(self, entrants: int) -> None:
        self.sums = np.zeros((entrants, len(_ROWS), BATCHES))
        self.choices: dict[tuple[int, ...], np.ndarray] = {}
        self.ahead: dict[tuple[int, int], np.ndarray] = defaultdict(lambda: np.zeros(BATCHES))
        self.margins: dict[tuple[int, int], np.ndarray] = defaultdict(lambda: np.zeros((3, BATCHES)))

    def add(self, table: TableSums) -> None:
        seats, sums = table.seats, table.sums
        np.add.at(self.sums, list(seats), sums.swapaxes(0, 1))
        for group, chosen in zip(groups(len(seats)), table.choices, strict=True):
            places = sorted(group, key=seats.__getitem__)
            members = tuple(seats[place] for place in places)
            self.choices[members] = self.choices.get(members, 0) + chosen[:, places] * (table.offence is None)
        for one, other in itertools.permutations(range(len(seats)), 2):
            if (pair := (seats[one], seats[other]))[0] != pair[1]:
                together = [other in group for group in groups(len(seats))]
                self.ahead[pair] += table.choices[together, :, one].sum(axis=0)
                self.margins[pair] += (
                    sums[HANDS, one],
                    *(sums[[SCORE, ADJUSTED], one] - sums[[SCORE, ADJUSTED], other]),
                )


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
