"""What a tournament found: its tables, and the sentences that sum them up."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummy_agents._core.usage import Usage
from rummy_experiments._display.tables import rounded
from rummy_experiments._options.models import TournamentOptions
from rummy_experiments._simulation.playing.usage import usage_columns
from rummy_experiments._stats.intervals import NOT_MEASURED, Estimate, Measured, estimate_in, never_exact, with_interval
from rummy_experiments._stats.ratings import Ratings
from rummy_experiments._studies.contests.contest import ContestFindings, RankingContest
from rummy_experiments._studies.contests.totals import (
    ADJUSTED,
    GAMES,
    HAND_WINS,
    HANDS,
    MATCH_WINS,
    SCORE,
    Meeting,
    Totals,
    place_shares,
    rate_of,
)
from rummy_experiments._studies.findings import Figures


class Terms(TournamentOptions, RankingContest):
    """How a tournament is set up."""


class Fixture(NamedTuple):
    repeat: int
    round: int
    folder: str
    meeting: Meeting


@dataclass
class Scorebook:
    """A tournament as it is played. `orders` has each repeat's entrants from best to worst, equals together."""

    totals: Totals
    usage: dict[str, Usage] = field(default_factory=dict)
    fixtures: list[Fixture] = field(default_factory=list)
    orders: list[list[list[int]]] = field(default_factory=list)
    games: int = 0  # at each table


def _written(matrix: pd.DataFrame, form: str) -> pd.DataFrame:
    return matrix.map(lambda figure: "" if pd.isna(figure) else format(figure, form))


class TournamentFindings(ContestFindings):
    """Has the tables `standings`, `cross_table`, `cross_points`, `pairs`, `places`, `meetings`, `forfeits`
    and `withdrawn`.
    """

    def _shown(self) -> dict[str, pd.DataFrame]:
        faults = self.standings.filter(["forfeits", "illegal_moves"])
        standings = self.standings.drop(columns=["games", *faults.columns[~faults.any()]])
        shown = {
            "Standings": standings.drop(columns=["mean_place"] if self.repeats == 1 else []),
            f"Share of {self.unit} in which the row finished ahead of the column": _written(self.cross_table, ".1%"),
            "Points a hand by which the row led the column": _written(self.cross_points, "+z.2f"),
        }
        if self.repeats > 1:
            shown[f"Chance of each place, over {self.repeats:,} events"] = _written(self.places, ".1%")
        elif self.format == "knockout":
            shown["Rounds"] = self.meetings.drop(columns=["repeat", "hands"])
        return shown | self._shown_faults()

    def _for_papers(self) -> dict[str, pd.DataFrame]:
        return self.tables | {name: _written(self.tables[name], ".1%") for name in ("cross_table", "places")}

    def figures(self) -> Figures:
        from rummy_experiments._studies.figures import tournament_figures

        return tournament_figures(self)


def findings_of(terms: Terms, scorebook: Scorebook) -> TournamentFindings:
    names, totals = terms.names, scorebook.totals
    ratings = Ratings(len(names), totals.choices)
    rated = np.flatnonzero(totals.sums[:, HANDS].any(axis=1)).tolist()
    wanted = names.index(terms.anchor) if terms.anchor in names else 0 if terms.format == "gauntlet" else None
    anchor = wanted if wanted is not None and wanted in rated else ratings.median_of(rated or [wanted or 0])
    chances = sum(map(place_shares, scorebook.orders)) / len(scorebook.orders)
    standings = _standings(terms, scorebook, chances, ratings, anchor)
    order = pd.Index(standings["agent"], name="agent")
    pairs = _pairs(terms, totals)
    places = pd.DataFrame(chances, names, [str(place + 1) for place in range(len(names))]).loc[order]

    def crossed(column: str) -> pd.DataFrame:
        matrix = pairs.pivot(index="agent", columns="opponent", values=column)
        return matrix.reindex(index=order, columns=list(order)).rename_axis(columns=None)

    forfeits = [
        {"table": fixture.folder, **offence.model_dump()}
        for fixture in scorebook.fixtures
        if (offence := fixture.meeting.offence)
    ]
    tables = {
        "standings": standings,
        "cross_table": crossed("ahead_rate"),
        "cross_points": crossed("difference"),
        "pairs": pairs,
        "places": places.rename_axis("agent"),
        "meetings": _meetings(names, scorebook, terms.unit == "matches"),
        **terms.fault_tables(forfeits, "table"),
    }
    facts = {"format": terms.format, "repeats": terms.repeats, "unit": terms.unit, "anchor": names[anchor]}
    repeats = f", {terms.repeats:,} times" * (terms.repeats > 1)
    title = (
        f"{terms.played._title()}, {terms.played.players} players: {terms.format.replace('-', ' ')} of {len(names)}, "
        f"{scorebook.games:,} {terms.unit} a table{repeats}"
    )
    return TournamentFindings(title, tables, _notes(terms, tables, names[anchor]), facts)


def _mean_of(terms: Terms, points: np.ndarray, hands: np.ndarray) -> Estimate:
    """Points a hand, from their sums by batch."""
    if not hands.any():
        return NOT_MEASURED
    deals = int(hands.sum()) // terms.played.players
    return never_exact(Measured.ratio(points, hands).estimate, deals, terms.played.spec.usual_score)


def _standings(terms: Terms, scorebook: Scorebook, chances: Any, ratings: Ratings, anchor: int) -> pd.DataFrame:
    seats, mean_places = terms.played.players, (chances @ np.arange(1, len(chances) + 1)).round(9)
    offenders = [fixture.meeting.offender for fixture in scorebook.fixtures]
    rows = []
    for entrant, sums in enumerate(scorebook.totals.sums):
        match_wins = rate_of(sums[MATCH_WINS], sums[GAMES], seats) if terms.unit == "matches" else NOT_MEASURED
        rows.append(
            {
                "agent": terms.names[entrant],
                "place": 1 + int((mean_places < mean_places[entrant]).sum()),
                "mean_place": mean_places[entrant],
                **with_interval("rating", ratings.lead(entrant, anchor) if sums[HANDS].any() else NOT_MEASURED),
                **with_interval("mean_score", _mean_of(terms, sums[SCORE], sums[HANDS])),
                **(with_interval("adjusted_score", _mean_of(terms, sums[ADJUSTED], sums[HANDS])) if terms.luck else {}),
                **with_interval("hand_win_rate", rate_of(sums[HAND_WINS], sums[HANDS], seats)),
                **with_interval("match_win_rate", match_wins),
                "games": int(sums[GAMES].sum()),
                "hands": int(sums[HANDS].sum()),
                "forfeits": offenders.count(entrant),
                **usage_columns(scorebook.usage.get(terms.names[entrant], Usage())),
            }
        )
    return pd.DataFrame(rows).sort_values(["place", "rating"], ascending=[True, False], ignore_index=True)


def _pairs(terms: Terms, totals: Totals) -> pd.DataFrame:
    names, seats, rows = terms.names, terms.played.players, []
    for (one, other), ahead in sorted(totals.ahead.items()):
        games, (hands, lead, adjusted) = (ahead + totals.ahead[other, one]).round(), totals.margins[one, other]
        rows.append(
            {"agent": names[one], "opponent": names[other], "games": int(games.sum())}
            | with_interval("ahead_rate", rate_of(ahead, games, seats))
            | with_interval("difference", _mean_of(terms, lead, hands))
            | (with_interval("adjusted_difference", _mean_of(terms, adjusted, hands)) if terms.luck else {})
        )
    return pd.DataFrame(rows)


def _meetings(names: list[str], scorebook: Scorebook, match: bool) -> pd.DataFrame:
    where = [
        (repeat, round, folder, names[entrant])
        for repeat, round, folder, meeting in scorebook.fixtures
        for entrant in meeting.seats
    ]
    totals = pd.DataFrame(np.hstack([fixture.meeting.totals for fixture in scorebook.fixtures]).T)
    return pd.DataFrame(where, columns=["repeat", "round", "table", "agent"]).assign(
        hands=totals[HANDS].astype(int),
        mean_score=totals[SCORE] / totals[HANDS],
        hand_win_rate=totals[HAND_WINS] / totals[HANDS],
        match_win_rate=totals[MATCH_WINS] / totals[GAMES] if match else np.nan,
    )


def _at_the_top(terms: Terms, tables: dict[str, pd.DataFrame]) -> list[str]:
    """An agent is called first only if it clearly beat the second where they met."""
    standings, pairs = tables["standings"], tables["pairs"]
    first, second = standings["agent"][:2]
    met = pairs[(pairs["agent"] == first) & (pairs["opponent"] == second)].dropna().to_dict("records")
    if not met:
        top = f"{first} and {second} head the table on {terms.measured}"
        return [f"{top}, in that order, but no figure compares them." if standings["place"][1] > 1 else f"{top}, tied."]
    ahead, points = estimate_in(met[0], "ahead_rate"), estimate_in(met[0], f"{'adjusted_' * terms.luck}difference")
    lead, par = (points, 0) if terms.by_points else (ahead, 0.5)
    if standings["place"][1] == 1:
        verdict = f"{first} and {second} tie for first place on {terms.measured}."
    elif lead.low > par:
        verdict = f"{first} is first on {terms.measured}, and {second} comes next."
    elif lead.high < par:
        verdict = f"{first} heads the table on {terms.measured}, but {second} beat it where they met."
    else:
        verdict = f"{first} and {second} head the table, and the figures cannot tell them apart on {terms.measured}."
    return [
        verdict,
        f"Where they met, {first} finished ahead in {rounded(ahead, is_rate=True)} of {terms.unit}, with a "
        f"{'luck-adjusted ' * terms.luck}lead over {second} of {rounded(points, sign='+')} points a hand.",
    ]


def _notes(terms: Terms, tables: dict[str, pd.DataFrame], anchor: str) -> list[str]:
    standings, model = tables["standings"], "Bradley-Terry" if terms.played.players == 2 else "Plackett-Luce"
    notes = ["Every table was forfeited, so the places rest on forfeits alone."]
    if standings["hands"].any():
        notes = _at_the_top(terms, tables)
    if terms.repeats > 1:
        notes.append(f"{standings['agent'][0]} won {tables['places'].iloc[0, 0]:.1%} of the events.")
    if len(tables["forfeits"]):
        notes.append(
            "A forfeit loses every game of its table, whose hands count for no points and no rating. "
            "Fewer forfeits place higher."
        )
    ratings = f"Ratings are {model} on the Elo scale, from the finishing order of {terms.unit}, with {anchor} at 0."
    return [*notes, ratings, "Intervals are 95%, over deals."] if standings["hands"].any() else notes
