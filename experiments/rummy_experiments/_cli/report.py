"""`rummy report`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_experiments._cli._app import MEASURE, AsJson, app


@app.command(rich_help_panel=MEASURE)
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a finished run.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write here, and not in that folder.")] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="tex|pdf|svg", help="Also write every table, or every panel, for a paper."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    show_seed: Annotated[bool, typer.Option("--show-seed", help="Give the seed, which gives away the deals.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make one HTML page of a run's tables and plots, and a CSV file of each table."""
    from rummy_experiments._cli._output import print_json
    from rummy_experiments._studies.report import chosen_formats, report

    page = report(folder, out, formats or (), title=title, show_seed=show_seed)
    folders = [page.parent / form for form in chosen_formats(formats or ())]
    if as_json:
        print_json({"page": page, **{each.name: sorted(each.glob(f"*.{each.name}")) for each in folders}})
    else:
        print(f"The page is {page}, and the tables are in {folders[0]}.")
        print(*(f"The {each.name} files are in {each}.\n" for each in folders[1:]), sep="", end="")
