"""The Typer application, and the arguments and options that commands share."""

import os
import sys
from contextlib import ExitStack, redirect_stdout
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from rummy_experiments._options import option

diversion = ExitStack()  # closing it gives standard output back


def divert(wanted: bool) -> bool:
    """Keep standard output for JSON alone, whatever agents print here or in worker processes."""
    if wanted:
        original = os.dup(1)
        os.dup2(2, 1)
        diversion.callback(os.close, original)
        diversion.callback(os.dup2, original, 1)
        diversion.enter_context(redirect_stdout(sys.stderr))
    return wanted


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return _with_plain_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _with_plain_flags(super().get_params(ctx))


def _with_plain_flags(params: list[Any]) -> list[Any]:
    """Typer's help would put `<bool>` after each flag, as if it took a value."""
    for param in params:
        if getattr(param, "is_flag", False):
            param.metavar = ""
    return params


app = typer.Typer(
    cls=_Group,
    help="Play, measure and train rummy strategies.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# The groups in which the help lists the commands.
GROUPS = LOOK_UP, MEASURE, PLAY, TRAIN = "Look up", "Measure", "Watch and play", "Train"


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rummy-lab {version('rummy-lab')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def large_count(text: str | int) -> int:
    try:
        return option.large_count(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A preset from `rummy games`, or a .toml file.")]
Players = Annotated[int | None, typer.Option("--players", help="How many seats there are.")]
RuleChanges = Annotated[list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help="Change a rule option.")]
Seed = Annotated[int, typer.Option("--seed", help="Fixes every deal and every random choice.")]
Totals = Annotated[
    str | None, typer.Option("--totals", metavar="POINTS", help="A match's score, first player first, as in 85,60.")
]
Workers = Annotated[int | None, typer.Option("--workers", help="How many cores to use; by default, all.")]
AsJson = Annotated[bool, typer.Option("--json", callback=divert, help="Print JSON.")]
AdviserName = Annotated[str | None, typer.Option("--adviser", help="A second opinion, in place of the usual judge.")]
HintSamples = Annotated[int, typer.Option("--samples", min=2, max=100_000, help="Worlds, if the adviser plays out.")]

HINT_SAMPLES = 200
