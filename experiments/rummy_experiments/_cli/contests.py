"""`rummy tournament`, `rummy compare` and `rummy stakes`."""

from typing import Annotated, Any

import typer

from rummy_experiments._cli._app import (
    MEASURE,
    AgentNames,
    AsJson,
    Cluster,
    GameName,
    Hands,
    Luck,
    Matches,
    OnIllegal,
    Out,
    Players,
    RuleChanges,
    Seed,
    Verify,
    Workers,
    app,
    large_count,
)
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

Measure = Annotated[str | None, typer.Option(metavar="points|wins", help="By default, wins only with --matches.")]
TimeLimit = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="For each move of your own agents; by default, 10 for a bot.")
]


def _play(kind: str, keys: dict[str, Any]) -> None:
    """Play the study whose keys are a command's arguments."""
    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._studies.kinds import KINDS

    keys = dict(keys)
    where = {name: keys.pop(name) for name in ("out", "workers", "cluster", "verify")}
    keys["game"], as_json = chosen_rules(keys["game"], keys.pop("players"), keys.pop("rule")), keys.pop("as_json")
    findings = KINDS[kind].find(KINDS[kind].study).of(**keys).run(**where)
    print_findings(findings, where["out"], as_json)


@app.command(rich_help_panel=MEASURE)
def tournament(
    game: GameName,
    agents: Annotated[list[str] | None, typer.Argument(metavar="[AGENT]...", help="See `rummy agents`.")] = None,
    bots: Annotated[str | None, typer.Option(metavar="DIR", help="Enter every bot in this folder too.")] = None,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="round-robin, knockout, or gauntlet: the first agent against the rest.")
    ] = "round-robin",
    hands: Hands = None,
    matches: Matches = None,
    repeats: Annotated[int, typer.Option(help="Hold it so many times, for the chance of each place.")] = 1,
    measure: Measure = None,
    luck: Luck = False,
    anchor: Annotated[str | None, typer.Option(metavar="NAME", help="The entrant whose rating is 0.")] = None,
    time_limit: TimeLimit = None,
    on_illegal: OnIllegal = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Rate agents in a round robin, a gauntlet or a knockout. --hands or --matches is for each table."""
    _play("tournament", locals())


@app.command(rich_help_panel=MEASURE)
def compare(
    game: GameName,
    agents: Annotated[tuple[str, str], typer.Argument(metavar="A B", help="See `rummy agents`.")],
    hands: Annotated[
        int | None, typer.Option(metavar="N", parser=large_count, help="The most hands; 1,000,000.")
    ] = None,
    matches: Annotated[
        int | None, typer.Option(metavar="N", parser=large_count, help="The most matches to play.")
    ] = None,
    measure: Measure = None,
    luck: Luck = False,
    margin: Annotated[float | None, typer.Option(help="Less than this is equal; 0.5 points, or 0.02 of wins.")] = None,
    alpha: Annotated[float, typer.Option(help="The greatest chance of a wrong verdict.")] = 0.05,
    time_limit: TimeLimit = None,
    on_illegal: OnIllegal = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Play two agents until it is known which is better, or that they are equal."""
    _play("compare", locals())


def _rounds_by_name(option: str, pairs: list[str] | None) -> dict[str, int]:
    rounds: dict[str, int] = {}
    for pair in pairs or ():
        name, _, number = (part.strip() for part in pair.rpartition("="))
        if not (name and number.isdecimal() and len(number) < 20):
            raise typer.BadParameter(f"write it as NAME=ROUND, not {pair!r}", param_hint=option)
        if rounds.setdefault(name, int(number)) != int(number):
            raise typer.BadParameter(f"{name} is given twice", param_hint=option)
    return rounds


@app.command(rich_help_panel=MEASURE)
def stakes(
    game: GameName,
    agents: AgentNames,
    rounds: Annotated[
        int, typer.Option(metavar="N", parser=large_count, help="Each is a deal, played from each seat.")
    ],
    kitty: Annotated[bool, typer.Option("--kitty", help="Play for the kitty, and not for points.")] = False,
    joins: Annotated[list[str] | None, typer.Option(metavar="NAME=ROUND", help="An agent's first round.")] = None,
    leaves: Annotated[list[str] | None, typer.Option(metavar="NAME=ROUND", help="An agent's last round.")] = None,
    bankroll: Annotated[float | None, typer.Option(help="What each starts with; one who loses it leaves.")] = None,
    time_limit: TimeLimit = None,
    on_illegal: OnIllegal = None,
    players: Annotated[int | None, typer.Option(help="The most that the table seats.")] = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Play for money over many rounds, with players who join and leave. --rule stake=X prices a point."""
    _play(
        "stakes", locals() | {"joins": _rounds_by_name("--joins", joins), "leaves": _rounds_by_name("--leaves", leaves)}
    )
