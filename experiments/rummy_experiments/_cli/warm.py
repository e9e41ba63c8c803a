"""`rummy warm`."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import LOOK_UP, AsJson, Workers, app


@app.command(rich_help_panel=LOOK_UP)
def warm(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, all.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Also remove what other versions left in the cache.")] = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Compile the engine, the environments and the shipped agents ahead of time."""
    from rummy_env._kernel.compiler.cache import cache_root
    from rummy_experiments._cli._output import print_json
    from rummy_experiments._simulation.playing import warming

    ready = warming.warm(games or [], workers)
    removed = warming.prune() if prune else 0
    if as_json:
        print_json({"games": ready, "cache": cache_root(), "removed": removed})
    else:
        print(f"Compiled for {', '.join(ready)}. The cache is {cache_root()}.")
        if prune:
            print(f"Stale entries removed: {removed:,}.")
