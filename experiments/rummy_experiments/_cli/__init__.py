"""The `rummy` command. Each public module here adds its commands, and imports what they need only when they run."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module

import typer

from rummy_experiments._cli._app import GROUPS, Command, app, diversion
from rummy_experiments._cli._output import refusal


def commands() -> typer.Typer:
    """The application, with every command added."""
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            import_module(f"{__name__}.{module.name}")
    for command in app.registered_commands:
        command.cls = Command
    app.registered_commands.sort(key=lambda command: GROUPS.index(command.rich_help_panel))
    return app


def main(args: list[str] | None = None) -> None:
    """Run a command. A refusal is one line on standard error, and the exit status 2."""
    if args is None:  # run as a program: collect garbage less often, which saves a second while modules load
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with diversion:
            status = commands()((sys.argv[1:] if args is None else args) or ["--help"], "rummy", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except Exception as error:
        print(f"error: {refusal(error)}", file=sys.stderr)
        status = 2
    sys.exit(status or 0)
