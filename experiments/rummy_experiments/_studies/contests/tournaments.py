"""Round robins, gauntlets and knockouts."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from rummy_env._base.errors import RummyError, unknown
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.forfeits import Forfeit, RefereedPlayer, RefereedStore
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._studies.contests import pairings
from rummy_experiments._studies.contests.standings import Fixture, Scorebook, Terms, TournamentFindings, findings_of
from rummy_experiments._studies.contests.totals import (
    ADJUSTED,
    HAND_WINS,
    MATCH_WINS,
    SCORE,
    Meeting,
    TableSums,
    Totals,
    tiers,
)

MAX_TABLES = 20_000


class Heat(NamedTuple):
    """Entrants who are to be put in order: a whole round robin or gauntlet, or one table of a knockout."""

    repeat: int
    entrants: Sequence[int]


class Tournament(Terms):
    returns = TournamentFindings

    def check(self) -> None:
        super().check()
        entered, withdrawn = self.entries.entered, self.entries.withdrawn
        if self.format == "gauntlet" and entered[0] in withdrawn:
            raise RummyError(f"agents: a gauntlet's challenger must be able to play: {withdrawn[entered[0]]}")
        if self.anchor is not None and self.anchor not in entered:
            raise RummyError(f"anchor: {unknown('entrant', self.anchor, entered)}")
        if (tables := self._tables_an_event() * self.repeats) > MAX_TABLES:
            key = "repeats" if self._tables_an_event() <= MAX_TABLES else "agents"
            raise RummyError(f"{key}: this tournament has {tables:,} tables, and the limit is {MAX_TABLES:,}")

    def _tables_an_event(self) -> int:
        entrants, seats = len(self.names), self.played.players
        if self.format == "knockout":
            rounds = pairings.knockout(entrants, seats)
            return sum(each.heats * pairings.round_robin_size(each.size, seats) for each in rounds)
        challenger = self.format == "gauntlet"
        return pairings.round_robin_size(entrants - challenger, seats - challenger)

    def hold(self, runner: Runner) -> TournamentFindings:
        scorebook = Scorebook(Totals(len(self.names)))
        (self._knockout if self.format == "knockout" else self._league)(runner, scorebook)
        scorebook.usage = runner.usage
        return findings_of(self, scorebook)

    def _league(self, runner: Runner, scorebook: Scorebook) -> None:
        entrants = range(len(self.names))
        heats = [Heat(repeat, entrants) for repeat in range(self.repeats)]
        scorebook.orders = [self._tiers(entrants, meetings) for meetings in self._decide(runner, scorebook, heats)]

    def _knockout(self, runner: Runner, scorebook: Scorebook) -> None:
        """Every repeat's first round is played, then every second round. Each has a fresh draw, and lots break ties."""
        seats, repeats = self.played.players, range(self.repeats)
        left = [list(range(len(self.names))) for _ in repeats]
        scorebook.orders = [[] for _ in repeats]
        for number, (heats, size, out) in enumerate(pairings.knockout(len(self.names), seats)):
            drawn = []
            for repeat in repeats:
                hat = sorted(left[repeat], key=lambda entrant: self.seed_for(repeat, number, entrant + 1))
                drawn += [Heat(repeat, hat[heat * size : (heat + 1) * size]) for heat in range(heats)]
            beaten: list[list[int]] = [[] for _ in repeats]
            for (repeat, heat), meetings in zip(drawn, self._decide(runner, scorebook, drawn, number), strict=True):
                beaten[repeat] += [entrant for tier in self._tiers(heat, meetings) for entrant in tier][-out:]
            for repeat, gone in enumerate(beaten):
                left[repeat] = [entrant for entrant in left[repeat] if entrant not in gone]
                scorebook.orders[repeat][:0] = [gone] if left[repeat] else [[finalist] for finalist in gone]

    def _tiers(self, entrants: Sequence[int], meetings: Sequence[Meeting]) -> list[list[int]]:
        wins = None if self.by_points else MATCH_WINS if self.matches else HAND_WINS
        return tiers(entrants, meetings, wins, ADJUSTED if self.luck else SCORE)

    def _table(self, seats: pairings.Lineup, seed: int) -> Table:
        agents = [self.entrants[entrant] for entrant in seats]
        return self.table_of(agents, seed, self.on_illegal_at_a_table)

    def _decide(
        self, runner: Runner, scorebook: Scorebook, heats: Sequence[Heat], round: int = 0, stage: str | None = None
    ) -> list[list[Meeting]]:
        """The meetings of each heat. If all of a heat's tables are forfeited, the blameless play it again."""
        stage = stage or (f"round-{round + 1}" if self.format == "knockout" else "tables")
        meetings, again = self._play(runner, scorebook, heats, round, stage), {}
        for number, ((repeat, entrants), held) in enumerate(zip(heats, meetings, strict=True)):
            offenders = {meeting.offender for meeting in held}
            rest = [entrant for entrant in entrants if entrant not in offenders]
            if None not in offenders and len(rest) > 1 and (self.format != "gauntlet" or 0 in rest):
                again[number] = Heat(repeat, rest)
        if again:
            replays = self._decide(runner, scorebook, list(again.values()), round, f"{stage}-again")
            for number, replay in zip(again, replays, strict=True):
                meetings[number] += replay
        return meetings

    def _play(
        self, runner: Runner, scorebook: Scorebook, heats: Sequence[Heat], round: int, stage: str
    ) -> list[list[Meeting]]:
        """Tables of the same repeat and round share their deals."""
        draw = pairings.gauntlet if self.format == "gauntlet" else pairings.round_robin
        listed = [
            (heat, repeat, seats)
            for heat, (repeat, entrants) in enumerate(heats)
            for seats in draw(entrants, self.played.players)
        ]
        tables = [self._table(seats, self.seed_for(repeat, round)) for _, repeat, seats in listed]
        stores = self.stores(runner, tables, stage)
        meetings: list[list[Meeting]] = [[] for _ in heats]
        with closing(runner.chunks(tables, [*map(RefereedStore, stores.values())], RefereedPlayer)) as chunks:
            for folder, (heat, repeat, seats), table in zip(stores, listed, tables, strict=True):
                sums = TableSums(table.schedule, seats, first=(round * self.repeats + repeat) * table.schedule.samples)
                for _ in range(table.schedule.chunks):
                    _, chunk = next(chunks)
                    if isinstance(chunk, Forfeit):
                        sums.forfeit(chunk.offence, self.names.index(chunk.offence.agent))
                    else:
                        sums.add(chunk)
                scorebook.totals.add(sums)
                meetings[heat].append(sums.meeting())
                scorebook.fixtures.append(Fixture(repeat + 1, round + 1, folder, meetings[heat][-1]))
        scorebook.games = tables[0].schedule.games
        return meetings


tournament = Tournament.function()
