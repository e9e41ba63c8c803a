"""Round robins, gauntlets and knockouts."""

import os
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, field_serializer

from rummy_agents._core.agent import Agent
from rummy_env._base.errors import unknown
from rummy_env._rules.options import GameLike
from rummy_experiments._simulation.planning.schedule import AgentsLike, OnIllegal, Table
from rummy_experiments._simulation.playing.forfeits import Forfeit, RefereedPlayer, RefereedStore
from rummy_experiments._simulation.runner import Runner
from rummy_experiments._simulation.storing.folder import described, holds, write_manifest
from rummy_experiments._studies.contests import pairings
from rummy_experiments._studies.contests.amending import is_amendment, set_aside_others, table_numbers
from rummy_experiments._studies.contests.contest import MAX_ENTRANTS, Contest, Measure
from rummy_experiments._studies.contests.entries import Entries, entries_in
from rummy_experiments._studies.contests.placing import tiers
from rummy_experiments._studies.contests.standings import Fixture, Outcome, Terms, TournamentFindings, findings_of
from rummy_experiments._studies.contests.totals import (
    ADJUSTED,
    HAND_WINS,
    MATCH_WINS,
    SCORE,
    Meeting,
    TableSums,
    Totals,
)
from rummy_experiments._studies.findings import INDEX
from rummy_experiments._studies.study import Agents, Spelling, StudyError, Whole, blaming

MAX_TABLES = 20_000

Format: TypeAlias = Literal["round-robin", "gauntlet", "knockout"]


class Heat(NamedTuple):
    """Entrants who are to be put in order: a whole round robin or gauntlet, or one table of a knockout."""

    repeat: int
    entrants: Sequence[int]


class Tournament(Contest):
    kind = "tournament"

    agents: Annotated[Agents, Field(max_length=MAX_ENTRANTS)] = ()
    bots: Path | None = None
    format: Annotated[Format, Spelling] = "round-robin"
    repeats: Annotated[Whole, Field(ge=1)] = 1
    anchor: Annotated[str, BeforeValidator(str)] | None = None

    @cached_property
    def entries(self) -> Entries:
        with blaming("bots"):
            room = MAX_ENTRANTS - len(self.agents)
            return Entries() if self.bots is None else entries_in(self.bots.expanduser(), self.played, room)

    @property
    def roster(self) -> tuple[Agent, ...]:
        return (*self.agents, *self.entries.agents)

    @field_serializer("agents", mode="wrap")
    def _with_bots(self, agents: Any, serialize: SerializerFunctionWrapHandler) -> Any:
        return serialize(self.roster)

    def amends(self, held: dict[str, Any], wanted: dict[str, Any]) -> bool:
        return is_amendment(held, wanted)

    def check(self) -> None:
        if len(self.roster) < 2 and (errors := self.entries.withdrawn.values()):
            raise StudyError(f"bots: too few of them can play. The first error is: {next(iter(errors))}")
        super().check()
        if self.anchor is not None and self.anchor not in self.names:
            raise StudyError(f"anchor: {unknown('entrant', self.anchor, self.names)}")
        if (tables := self._tables_an_event() * self.repeats) > MAX_TABLES:
            key = "repeats" if self._tables_an_event() <= MAX_TABLES else "agents"
            raise StudyError(f"{key}: this tournament has {tables:,} tables, and the limit is {MAX_TABLES:,}")

    def _tables_an_event(self) -> int:
        entrants, seats = len(self.roster), self.played.players
        if self.format == "knockout":
            rounds = pairings.knockout(entrants, seats)
            return sum(each.heats * pairings.round_robin_size(each.size, seats) for each in rounds)
        challenger = self.format == "gauntlet"
        return pairings.round_robin_size(entrants - challenger, seats - challenger)

    def play(self, runner: Runner) -> TournamentFindings:
        outcome = Outcome(Totals(len(self.roster)))
        (self._knockout if self.format == "knockout" else self._league)(runner, outcome)
        if runner.folder:  # only now, so that an amendment that is interrupted leaves the old results
            if not holds(runner.folder, self, self.played):
                (runner.folder / INDEX).unlink(missing_ok=True)
                write_manifest(runner.folder, self.kind, described(self, self.played))
            set_aside_others(runner.folder, {fixture.folder for fixture in outcome.fixtures})
        outcome.usage, outcome.entries = runner.usage, self.entries
        table = self.played._title(), self.played.players, self.played.spec.usual_score, self.names
        scoring = self.game_unit, self.measured, self.by_points, self.luck
        return findings_of(Terms(*table, self.format, self.repeats, self.anchor, *scoring), outcome)

    def _league(self, runner: Runner, outcome: Outcome) -> None:
        entrants = range(len(self.roster))
        heats = [Heat(repeat, entrants) for repeat in range(self.repeats)]
        outcome.orders = [self._tiers(entrants, meetings) for meetings in self._decide(runner, outcome, heats)]

    def _knockout(self, runner: Runner, outcome: Outcome) -> None:
        """Every repeat's first round is played, then every second round. Each has a fresh draw, and lots break ties."""
        seats, repeats = self.played.players, range(self.repeats)
        left = [list(range(len(self.roster))) for _ in repeats]
        outcome.orders = [[] for _ in repeats]
        for number, (heats, size, out) in enumerate(pairings.knockout(len(self.roster), seats)):
            drawn = []
            for repeat in repeats:
                hat = sorted(left[repeat], key=lambda entrant: self.seed_for(repeat, number, entrant + 1))
                drawn += [Heat(repeat, hat[heat * size : (heat + 1) * size]) for heat in range(heats)]
            beaten: list[list[int]] = [[] for _ in repeats]
            for (repeat, heat), meetings in zip(drawn, self._decide(runner, outcome, drawn, number), strict=True):
                beaten[repeat] += [entrant for tier in self._tiers(heat, meetings) for entrant in tier][-out:]
            for repeat, gone in enumerate(beaten):
                left[repeat] = [entrant for entrant in left[repeat] if entrant not in gone]
                outcome.orders[repeat][:0] = [gone] if left[repeat] else [[finalist] for finalist in gone]

    def _tiers(self, entrants: Sequence[int], meetings: Sequence[Meeting]) -> list[list[int]]:
        wins = None if self.by_points else MATCH_WINS if self.matches else HAND_WINS
        return tiers(entrants, meetings, wins, ADJUSTED if self.luck else SCORE)

    def _table(self, seats: pairings.Seats, seed: int) -> Table:
        agents = [self.entrants[entrant] for entrant in seats]
        return self.table_of(agents, seed, self.on_illegal_at_a_table)

    def _decide(
        self, runner: Runner, outcome: Outcome, heats: Sequence[Heat], round: int = 0, stage: str | None = None
    ) -> list[list[Meeting]]:
        """The meetings of each heat. If all of a heat's tables are forfeited, the blameless play it again."""
        stage = stage or (f"round-{round + 1}" if self.format == "knockout" else "tables")
        meetings, again = self._play(runner, outcome, heats, round, stage), {}
        for number, ((repeat, entrants), held) in enumerate(zip(heats, meetings, strict=True)):
            offenders = {meeting.offender for meeting in held}
            rest = [entrant for entrant in entrants if entrant not in offenders]
            if None not in offenders and len(rest) > 1 and (self.format != "gauntlet" or 0 in rest):
                again[number] = Heat(repeat, rest)
        if again:
            replays = self._decide(runner, outcome, list(again.values()), round, f"{stage}-again")
            for number, replay in zip(again, replays, strict=True):
                meetings[number] += replay
        return meetings

    def _play(
        self, runner: Runner, outcome: Outcome, heats: Sequence[Heat], round: int, stage: str
    ) -> list[list[Meeting]]:
        """Tables of the same repeat and round share their deals."""
        draw = pairings.gauntlet if self.format == "gauntlet" else pairings.round_robin
        listed = [
            (heat, repeat, seats)
            for heat, (repeat, entrants) in enumerate(heats)
            for seats in draw(entrants, self.played.players)
        ]
        tables = [self._table(seats, self.seed_for(repeat, round)) for _, repeat, seats in listed]
        numbers = table_numbers(runner.folder / stage, tables) if runner.folder else range(len(tables))
        stores = [RefereedStore(store) for store in runner.stores(tables, stage, numbers)]
        meetings: list[list[Meeting]] = [[] for _ in heats]
        with closing(runner.chunks(tables, stores, RefereedPlayer)) as chunks:
            for number, (heat, repeat, seats), table in zip(numbers, listed, tables, strict=True):
                sums = TableSums(table.schedule, seats, first=(round * self.repeats + repeat) * table.schedule.samples)
                for _ in range(table.schedule.chunks):
                    _, chunk = next(chunks)
                    if isinstance(chunk, Forfeit):
                        sums.forfeit(chunk.offence, self.names.index(chunk.offence.agent))
                    else:
                        sums.add(chunk)
                outcome.totals.add(sums)
                meetings[heat].append(sums.meeting())
                outcome.fixtures.append(Fixture(repeat + 1, round + 1, f"{stage}/{number:04}", meetings[heat][-1]))
        outcome.games = tables[0].schedule.games
        return meetings


def tournament(
    game: GameLike,
    agents: AgentsLike = (),
    *,
    bots: str | os.PathLike[str] | None = None,
    format: Format = "round-robin",
    hands: int | None = None,
    matches: int | None = None,
    repeats: int = 1,
    measure: Measure | None = None,
    luck: bool = False,
    anchor: str | None = None,
    time_limit: float | None = None,
    on_illegal: OnIllegal | None = None,
    players: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    verify: bool = True,
) -> TournamentFindings:
    """Play a tournament, with balanced seats at every table. An agent that fails forfeits its table.

    Args:
        bots: a folder whose bots all enter too, each named by its file. One that does not load is `withdrawn`.
        format: in a gauntlet, the first agent meets all the others.
        hands, matches: how many each table plays, rounded up to whole cycles of seats. Give one of the two.
        repeats: how often to hold the event, on fresh deals.
        measure: what decides the places; by default, points for hands and wins for matches.
        luck: whether to add `adjusted_score` to the standings. It then stands for points in deciding the places.
        anchor: the entrant whose rating is 0; by default, a gauntlet's challenger or else the one in the middle.
        time_limit: the seconds that a user's agent has for a move; by default, 10 for a program or a bot's file.
        on_illegal: as for `simulate`, but `forfeit` is the default, and loses the whole table.
        players: the seats at each table; by default, the game's.

    If `out` holds this round robin or gauntlet with some other entrants, only the tables that changed are played.
    The other arguments are those of `simulate`.
    """
    counts = {"hands": hands, "matches": matches, "repeats": repeats}
    terms = {"format": format, "measure": measure, "luck": luck, "anchor": anchor, "time_limit": time_limit}
    study = Tournament.of(
        game=game, agents=agents, bots=bots, players=players, seed=seed, on_illegal=on_illegal, **counts, **terms
    )
    return study.run(out=out, workers=workers, cluster=cluster, progress=progress, verify=verify)
