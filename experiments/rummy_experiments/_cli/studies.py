"""`rummy knock-study` and `rummy sweep`."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import (
    MEASURE,
    AgentNames,
    AsJson,
    Cluster,
    GameName,
    Hands,
    Matches,
    Out,
    Players,
    RuleChanges,
    Seed,
    Verify,
    Workers,
    app,
    large_count,
)
from rummy_experiments._simulation.rule_flags import chosen_rules

Base = Annotated[
    str | None, typer.Option("--base", metavar="AGENT", help="The heuristic that plays the cards; by default, expert.")
]
Knocks = Annotated[
    list[str] | None,
    typer.Option("--knock", metavar="RULE", help="A rule, such as 5, knock=0,early=3 or file.py::name. Repeat it."),
]
Panel = Annotated[
    list[str] | None,
    typer.Option("--panel", metavar="AGENT", help="An opponent; by default, simple and expert. Repeat it."),
]
Measure = Annotated[str | None, typer.Option("--measure", metavar="points|wins", help="What makes a reply best.")]
ChartHands = Annotated[
    int | None,
    typer.Option("--chart-hands", metavar="N", parser=large_count, help="The hands behind each chart; 0 for none."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option("--vary", metavar="KEY=VALUES", help="A parameter of the first agent, as in knock=0,5 or knock=0..9."),
]
VaryRules = Annotated[
    list[str] | None, typer.Option("--vary-rule", metavar="KEY=VALUES", help="A rule option, as in wall=2..10..4.")
]


@app.command("knock-study", rich_help_panel=MEASURE)
def knock_study(
    game: GameName,
    base: Base = None,
    knock: Knocks = None,
    panel: Panel = None,
    hands: Hands = None,
    matches: Matches = None,
    measure: Measure = None,
    chart_hands: ChartHands = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Find when to knock: cross knock rules, and chart knocking against waiting."""
    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._studies.knock import KnockStudy

    played = chosen_rules(game, players, rule)
    sizes = {"hands": hands, "matches": matches, "chart_hands": chart_hands}
    study = KnockStudy.of(game=played, seed=seed, base=base, knocks=knock, panel=panel, measure=measure, **sizes)
    print_findings(study.run(out=out, workers=workers, cluster=cluster, verify=verify), out, as_json)


@app.command(rich_help_panel=MEASURE)
def sweep(
    game: GameName,
    agents: AgentNames,
    vary: Vary = None,
    vary_rule: VaryRules = None,
    hands: Hands = None,
    matches: Matches = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Play one table at each value of some parameters or rule options, over the same deals."""
    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._studies.sweep.study import Sweep

    played, size = chosen_rules(game, players, rule), {"hands": hands, "matches": matches}
    study = Sweep.of(game=played, seed=seed, agents=agents, vary=vary, vary_rules=vary_rule, **size)
    print_findings(study.run(out=out, workers=workers, cluster=cluster, verify=verify), out, as_json)
