"""`rummy review`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rummy_experiments._cli._app import PLAY, AsJson, app, large_count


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
        list[str] | None, typer.Option(help="Your bots, if an earlier release did not store the hands.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a graph, as PNG, PDF or SVG.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the best move at each turn of a record, what the played one lost, and each player's luck."""
    from rummy_experiments._cli._output import print_findings, print_table
    from rummy_experiments._display.tables import readable
    from rummy_experiments._review.review import review

    if plot and plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise typer.BadParameter(f"name a .png, .pdf or .svg file, not {plot.name!r}", param_hint="--plot")
    found = review(file, hand=hand, hands=hands, seats=seat or None, judge=judge, agents=agent or None)
    if plot:
        found.plot(plot)
    if as_json:
        print_findings(found, None, as_json)
        return
    print(found.title)
    for heading, frame in found._shown().items():
        headings, rows = readable(frame)
        if heading == "Players":  # a column for each, as they have many figures
            headings, *rows = map(list, zip(headings, *rows, strict=True))
        if rows:
            print(f"\n{heading}\n")
            print_table(headings, rows, numbers=heading == "Players")
    print("", *found.notes, sep="\n")
    if len(found.worst):
        worst = found.worst.loc[found.worst["loss"].idxmax()]
        where = f"{shlex.quote(str(file))} --hand {worst['hand']} --move {worst['move']}"
        print(f"To see the position of the worst move: rummy advise {where}")
    if found.hands["hand"].nunique() > 1:
        print("Add --hand N to list every move of one hand.")
    print(f"The graph is {plot}." if plot else "Add --plot FILE to save a graph.")
