"""The Typer application, and the arguments and options that commands share."""

import re
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand, TyperGroup

from rummy_experiments._cli._stdout import divert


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

_MAX_COUNT = 1e15  # that a float holds exactly; each command has its own, lower limit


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
    """A count as people type large ones: 1000000, 1,000,000, 1_000_000 or 1e6."""
    typed = str(text).strip()
    is_a_number = re.fullmatch(r"-?(\d+|\d{1,3}([,_]\d{3})+|\d+(\.\d+)?[eE]\+?\d+)", typed)
    if is_a_number and abs(number := float(typed.replace(",", ""))) > _MAX_COUNT:
        raise typer.BadParameter(f"{typed[:40]} is too large a count")
    if not (is_a_number and number.is_integer()):
        raise typer.BadParameter(f"give a whole number, such as 100000 or 1e5, not {text!r}")
    return int(number)


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A preset: see `rummy games`.")]
AgentNames = Annotated[list[str], typer.Argument(metavar="AGENT...", help="See `rummy agents`.")]
Players = Annotated[int | None, typer.Option("--players", help="How many seats there are.")]
RuleChanges = Annotated[list[str] | None, typer.Option("--rule", metavar="KEY=VALUE", help="Change a rule option.")]
Seed = Annotated[int, typer.Option("--seed", help="Fixes every deal and every random choice.")]
Hands = Annotated[int | None, typer.Option("--hands", metavar="N", parser=large_count, help="How many hands to play.")]
Matches = Annotated[
    int | None, typer.Option("--matches", metavar="N", parser=large_count, help="How many matches to play.")
]
Totals = Annotated[
    str | None, typer.Option("--totals", metavar="POINTS", help="A match's score, first player first, as in 85,60.")
]
Workers = Annotated[
    int | None, typer.Option("--workers", help="How many cores to use, here or on a cluster; by default, all.")
]
Cluster = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")]
Out = Annotated[str | None, typer.Option("--out", metavar="DIR", help="Keep the result here, or go on with it.")]
Verify = Annotated[
    bool, typer.Option("--verify/--no-verify", help="Play a few of the hands in --out again before reusing them.")
]
Luck = Annotated[bool, typer.Option("--luck", help="Also give the points less the luck of the cards.")]
OnIllegal = Annotated[
    Any,
    typer.Option(
        "--on-illegal",
        parser=str.lower,
        metavar="ACTION",
        help="After an illegal move: stop, forfeit, retry or random.",
    ),
]
RecordCount = Annotated[str, typer.Option("--records", metavar="N|all", help="Store the first games' records.")]
AsJson = Annotated[bool, typer.Option("--json", callback=divert, help="Print JSON.")]
AdviserName = Annotated[str | None, typer.Option("--adviser", help="Who gives hints; by default, champion.")]
HintSamples = Annotated[int, typer.Option("--samples", min=2, max=100_000, help="How many worlds a hint plays out.")]

HINT_SAMPLES = 200


def record_count(text: str) -> int | Literal["all"]:
    if text.strip().lower() == "all":
        return "all"
    if not text.strip()[:1].isdecimal():
        raise typer.BadParameter(f"give a number or 'all', not {text!r}", param_hint="--records")
    return large_count(text)
