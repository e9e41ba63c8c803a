"""`rummy review`."""

import math
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rummy_experiments._cli._app import PLAY, AsJson, app, large_count

if TYPE_CHECKING:
    import pandas as pd

    from rummy_experiments._review.findings import Review


@app.command(rich_help_panel=PLAY)
def review(
    file: Annotated[Path, typer.Argument(help="A record, or a result folder.")],
    hand: Annotated[int | None, typer.Option(help="Only this hand, from 0, with every move listed.")] = None,
    hands: Annotated[
        int | None,
        typer.Option(metavar="N", parser=large_count, help="Only the first N hands; by default, 500 of a folder."),
    ] = None,
    seat: Annotated[list[int] | None, typer.Option(help="Only this seat's moves. Repeat it.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who values the moves; by default, champion.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="A folder's own agents, in order, if its hands must be played again.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a graph, as PNG, PDF or SVG.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the best move at each turn of a record, what the played one lost, and each player's luck."""
    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._review.review import review

    if plot and plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise typer.BadParameter(f"name a .png, .pdf or .svg file, not {plot.name!r}", param_hint="--plot")
    found = review(file, hand=hand, hands=hands, seats=seat or None, judge=judge, agents=agent or None)
    if plot:
        found.plot(plot)
    if as_json:
        print_findings(found, None, as_json)
        return
    _print_review(found)
    if len(found.worst):
        worst = found.worst.loc[found.worst["loss"].idxmax()]
        where = f"{shlex.quote(str(file))} --hand {worst['hand']} --move {worst['move']}"
        print(f"To see the position of the worst move: rummy advise {where}")
    if found.hands["hand"].nunique() > 1:
        print("Add --hand N to list every move of one hand.")
    print(f"The graph is {plot}." if plot else "Add --plot FILE to save a graph.")


def _print_review(found: "Review") -> None:
    from rummy_experiments._cli._output import print_table

    print(found.title)
    if found.hands["hand"].nunique() == 1:
        _print_moves("Moves", found.moves)
    else:
        _print_moves("Worst moves", found.worst)
        print("\nErrors by kind\n")
        rows = [
            (row.player, row.kind, f"{row.moves:,}", f"{row.loss_per_hand:.2f}", f"{row.share:.0%}")
            for row in found.kinds.itertuples()
        ]
        print_table(["player", "kind", "moves", "lost a hand", "share"], rows)
    print("\nPlayers\n")
    lines = {
        "moves": ("moves", ","),
        "inaccuracies": ("inaccuracies", ","),
        "mistakes": ("mistakes", ","),
        "blunders": ("blunders", ","),
        "error rate": ("error_rate", ".2f"),
        "lost a hand": ("loss_per_hand", ".1f"),
        "points a hand": ("score", "+z.1f"),
        "luck a hand": ("luck", "+z.1f"),
        "points less luck": ("adjusted_score", "+z.1f"),
    }
    players = found.players.to_dict("records")
    figures = [(heading, *(_figure(player, *line) for player in players)) for heading, line in lines.items()]
    print_table(["", *found.players["player"]], figures, numbers=True)
    print("", *found.notes, sep="\n")


def _figure(player: dict[str, float], column: str, form: str) -> str:
    """With half the width of its interval, if it has one."""
    mean = player[column]
    half = player.get(f"{column}_high", math.nan) - mean
    return "" if math.isnan(mean) else f"{mean:{form}}" + f" ± {half:{form.lstrip('+')}}" * (not math.isnan(half))


def _print_moves(heading: str, moves: "pd.DataFrame") -> None:
    from rummy_experiments._cli._output import print_table

    rows = [
        (
            row.hand,
            row.move,
            row.player,
            row.action,
            *((row.best, f"{row.loss:.1f}") if row.loss else ("", "")),
            row.label,
        )
        for row in moves.itertuples()
    ]
    if rows:
        print(f"\n{heading}\n")
        print_table(["hand", "move", "player", "played", "better", "lost", "label"], rows)
