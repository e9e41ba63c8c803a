"""The results that come of the study files. Each file opens with its question, and then says how it is answered."""

import itertools
from pathlib import Path

import pandas as pd

from pages import Page
from rummy_experiments import run
from rummy_experiments._display.plots import titled
from rummy_experiments._display.tables import rounded
from rummy_experiments._stats.intervals import estimate_in
from rummy_experiments._studies.figures import gains_map, knock_chart_figure

STUDIES = Path(__file__).resolve().with_name("studies")
_LEADING_PICTURES = ("rule_of_thumb", "chart")


def _question(study: Path) -> str:
    lines = itertools.takewhile(lambda line: line.startswith("#"), study.read_text(encoding="utf-8").splitlines())
    return " ".join(line.lstrip("# ") for line in lines)


def _remaking(study: Path, *changes: str) -> str:
    source = f"experiments/studies/{study.name}"
    again = "\n".join(
        f"rummy run {source}{change} --out runs/{study.stem}{f'-{number}' * bool(change)}"
        for number, change in enumerate(changes or [""], 1)
    )
    return f"To make this again, with every hand kept, run [its study file](../../{source}):\n\n```sh\n{again}\n```"


def page(study: Path) -> Page:
    return {"knocking-gin-score": _at_two_scores, "knocking-knock": _at_every_table}.get(study.stem, _as_found)(study)


def _as_found(study: Path) -> Page:
    found = run(study)
    figures = found.figures()
    figures = {name: figures[name] for name in _LEADING_PICTURES if name in figures} | figures
    first, *_ = found.tables
    data = {name: table for name, table in found.tables.items() if name in (first, "pairs", "chart")}
    return Page(found.title, _question(study), found.notes, found._shown(), data, figures, _remaking(study))


def _at_two_scores(study: Path) -> Page:
    """The file's score, at which the knocker leads, and the same score from the other side."""
    runs = {"Leading 85 to 60": run(study), "Trailing 60 to 85": run(study, totals=[60, 85])}
    rules = [f"{score}, knock if {found.chart_scores['knock_if'][0]}." for score, found in runs.items()]
    cells = [found._full_cells().assign(opponent=f"champion, {score.lower()}") for score, found in runs.items()]
    scores = pd.concat({score: found._for_papers()["chart_scores"] for score, found in runs.items()}, names=["score"])
    title = "When to knock in Gin under gin-standard, late in a match"
    return Page(
        title,
        _question(study),
        [*rules, *(f"{score}: {found.notes[1]}" for score, found in runs.items()), "Intervals are 95%."],
        {"Matches won, knocking in three ways in this hand": scores.reset_index("score").drop(columns="opponent")},
        {"chart": pd.concat(cells)},
        {"chart": knock_chart_figure(title, pd.concat(cells), by_wins=True)},
        _remaking(study) + "\n\nFor the other side, set its `totals` to `[60, 85]`.",
    )


def _at_every_table(study: Path) -> Page:
    """Its answer is written by hand, so it is checked against the figures."""
    runs = {players: run(study, players=players) for players in range(2, 6)}
    cells = pd.concat(found._full_cells().query("turn == 1").assign(players=size) for size, found in runs.items())
    leads = pd.concat(found.leads.assign(players=size) for size, found in runs.items())
    assert (cells["gain_high"] > 0).all() and (leads["mean_score_low"] < 0).all(), "somewhere it now pays to wait"
    cost = -leads.query("players == 2 and knock == 'at 45 or less'").iloc[0].filter(like="mean_score")
    title = "When to knock in Knock Rummy under knock"
    figure = titled(f"{title}: points gained by knocking on the first turn, over waiting", 10.5, 3.6)
    gains = cells.pivot(index="players", columns="most_deadwood", values="gain")
    gains_map(axes := figure.subplots(), gains, cells, cells["gain"].quantile(0.8))
    axes.set(xlabel="deadwood, in bands of 5 that end at this number", ylabel="players")
    figure.supxlabel("Blue: knock. A faint number has 0 in its 95% interval.", x=0.01, ha="left", fontsize=10)
    mean, high, low = estimate_in(cost, "mean_score")
    return Page(
        title,
        _question(study),
        [
            "Knock on your first turn, whatever you hold and however many play.",
            "A winning knock collects a bonus of 25 from each player, a losing one pays only 10, and if you wait the "
            f"next player takes that bet. With two players, waiting for 45 or less costs {rounded((mean, low, high))} "
            "points a hand.",
            "Intervals are 95%.",
        ],
        {"Each rule's lead over knocking at once": leads[["players", *leads.columns[:-1]]]},
        {"leads": leads, "chart": cells},
        {"chart": figure},
        _remaking(study, *(f" --players {players}" for players in runs)),
    )
