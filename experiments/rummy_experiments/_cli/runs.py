"""Commands that measure and train. Each kind of run's command is made from the model of its options."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rummy_experiments._cli._app import MEASURE, TRAIN, AsJson, GameName, Players, RuleChanges, app, diversion, divert
from rummy_experiments._cli._output import print_dataset, print_findings, print_json, print_simulation, print_training
from rummy_experiments._options import models
from rummy_experiments._options.option import REQUIRED, Declared, allows, choices, declared
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

if TYPE_CHECKING:
    from rummy_experiments._simulation.run import Run


@app.command(rich_help_panel=MEASURE)
def check(
    game: GameName,
    agent: Annotated[str, typer.Argument(help="Any agent, such as 'exec:python bot.py' or bot.py.")],
    hands: Annotated[int, typer.Option(help="How many hands to check closely.")] = 6,
    time_limit: Annotated[float | None, typer.Option(metavar="SECONDS", help="For each move; by default, 10.")] = None,
    players: Players = None,
    rule: RuleChanges = None,
    as_json: AsJson = False,
) -> None:
    """Check that an agent is fit for a tournament."""
    from rummy_agents import check_agent
    from rummy_agents._core.process import TIME_LIMIT
    from rummy_agents._core.referee import refereed
    from rummy_agents._registry.check import check_match_play
    from rummy_agents._registry.make import make

    played, made = chosen_rules(game, players, rule), make(agent)
    made = refereed(made, (made._time_limit or TIME_LIMIT) if time_limit is None else time_limit)
    check_agent(made, played, hands=hands)
    check_match_play(made, played)
    passed = [
        "moves legally, in single hands and in a match",
        "plays the same again from the same seed, whatever it played before",
        "keeps its move when cards that it cannot see are changed",
    ]
    if as_json:
        print_json({"agent": made.name, "game": played.name, "passed": passed})
    else:
        print(f"{made.name} passes in {played.name}. It:", *passed, sep="\n- ")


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
    feedback: Annotated[
        int, typer.Option(metavar="N", help="Hands to review for each entrant's page; 0 for none.")
    ] = 100,
    as_json: AsJson = False,
) -> None:
    """Make one HTML page of a run's tables and plots, and a CSV file of each table."""
    from rummy_experiments._report.report import chosen_formats, report

    page = report(folder, out, formats or (), title=title, show_seed=show_seed, feedback=feedback)
    folders = [page.parent / form for form in chosen_formats(formats or ())]
    if as_json:
        print_json({"page": page, **{each.name: sorted(each.glob(f"*.{each.name}")) for each in folders}})
    else:
        print(f"The page is {page}, and the tables are in {folders[0]}.")
        print(*(f"The {each.name} files are in {each}.\n" for each in folders[1:]), sep="", end="")


@app.command("import-ppo", rich_help_panel=TRAIN)
def import_ppo(
    game: GameName,
    checkpoint: Annotated[str, typer.Argument(metavar="CHECKPOINT", help="The zip file that MaskablePPO saved.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="The weights file to write, ending in .safetensors.")],
    players: Players = None,
    rule: RuleChanges = None,
) -> None:
    """Turn your own MaskablePPO checkpoint into a weights file, which is an agent everywhere."""
    import rummy_agents

    rummy_agents.import_ppo(checkpoint, chosen_rules(game, players, rule), out)
    print(f"The agent is {out}: give that wherever an agent is named.")


def _annotation(name: str, declaration: Declared, positional: bool) -> Any:
    """An option as Typer takes it. Its value stays text, for the model to read."""
    kind, option, default = declaration
    flag = option.flag or f"--{name.replace('_', '-')}"
    if allows(kind, bool):
        flags = flag if default is False else f"{flag}/--no-{flag[2:]}"
        return Annotated[bool | None, typer.Option(flags, help=option.help, show_default=False)]
    metavar = option.metavar or "|".join(choices(kind)) or ("N" if allows(kind, int) else "NUMBER")
    usual = ", ".join(default) if isinstance(default, tuple) else "" if default in (REQUIRED, None) else str(default)
    help = option.help + f" By default, {usual}." * bool(usual)
    text = list[str] | None if option.repeatable else str | None
    if positional and not option.flag:
        return Annotated[text, typer.Argument(metavar=metavar, help=help, show_default=False)]
    help += " Repeat it for more." * option.repeatable
    return Annotated[text, typer.Option(flag, metavar=metavar, help=help, show_default=False)]


def _add_command(
    name: str, group: str, model: type[models.Options], body: Callable[[dict[str, Any], bool], None]
) -> None:
    """`body` gets the options that were given, and whether `--json` was."""

    def command(as_json: AsJson, **given: Any) -> None:
        body({key: value for key, value in given.items() if value not in (None, [])}, as_json)

    keyword, parameters = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY), []
    for key, declaration in declared(model).items():
        default = inspect.Parameter.empty if declaration.default is REQUIRED else None
        annotation = _annotation(key, declaration, key in model.positional)
        parameters.append(keyword(key, default=default, annotation=annotation))
    parameters.append(keyword("as_json", default=False, annotation=AsJson))
    command.__annotations__ = {}  # Typer would prefer these to the signature's
    vars(command)["__signature__"] = inspect.Signature(parameters)
    app.command(name, help=" ".join(str(model.__doc__).partition("\n\n")[0].split()), rich_help_panel=group)(command)


def _play(kind: str, given: dict[str, Any], as_json: bool) -> None:
    from rummy_experiments._simulation.run import run_class

    if kind == "train":  # its ratings are worth having in a log file too
        given.setdefault("progress", not as_json)
    _print_run(run_class(kind).of(**given), as_json)


def _print_run(run: "Run", as_json: bool) -> None:
    from rummy_env import RummyError

    if getattr(run, "records", 0) and run.out is None:
        raise RummyError("--records needs --out, a folder to keep them in")
    printers: dict[str, Any] = {"simulate": print_simulation, "dataset": print_dataset}
    printers |= dict.fromkeys(("train", "exploit"), print_training)
    if getattr(run, "exact", False):
        printers["exploit"] = partial(print_findings, can_keep=False)
    printers.get(run.kind, print_findings)(run.run(), run.out, as_json)


def _play_benchmark(given: dict[str, Any], as_json: bool) -> None:
    from rummy_env import RummyError
    from rummy_experiments._benchmark.benchmark import benchmark

    if not given.pop("latex", False):
        _play("benchmark", given, as_json)
    elif as_json:
        raise RummyError("give --json or --latex, and not both")
    else:
        divert(True)
        card = benchmark(**given)
        diversion.close()
        print(card.latex(), end="")


def _play_file(given: dict[str, Any], as_json: bool) -> None:
    from rummy_experiments._studies.study_file import read_study

    _print_run(read_study(given.pop("study"), **given), as_json)


for _group, _models in {MEASURE: models.STUDY_FILE_KINDS, TRAIN: models.TRAINING_KINDS}.items():
    for _model in _models:
        _add_command(_model.kind, _group, _model, partial(_play, _model.kind))
_add_command("benchmark", MEASURE, models.BenchmarkCommandOptions, _play_benchmark)
_add_command("run", MEASURE, models.StudyFileOptions, _play_file)
