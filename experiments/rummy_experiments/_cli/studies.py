"""`rummy knock-study`, `rummy drop-study` and `rummy sweep`."""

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
    Totals,
    Verify,
    Workers,
    app,
    large_count,
)
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

Base = Annotated[
    str | None, typer.Option("--base", metavar="AGENT", help="The agent that plays the cards; by default, champion.")
]
Knocks = Annotated[
    list[str] | None,
    typer.Option(
        "--knock", metavar="RULE", help="A rule, such as 5, knock=0,early=3, file.py::name or own. Repeat it."
    ),
]
Panel = Annotated[
    list[str] | None,
    typer.Option("--panel", metavar="AGENT", help="An opponent; by default, simple, expert, champion. Repeat it."),
]
Measure = Annotated[str | None, typer.Option("--measure", metavar="points|wins", help="What makes a reply best.")]
ChartHands = Annotated[
    int | None,
    typer.Option("--chart-hands", metavar="N", parser=large_count, help="The hands behind each chart; 0 for none."),
]
ChartMeasure = Annotated[
    str | None, typer.Option("--chart-measure", metavar="points|wins", help="The chart's unit; with --totals, wins.")
]
ThumbGames = Annotated[
    int | None,
    typer.Option("--thumb-games", metavar="N", parser=large_count, help="Games to test a rule of thumb; 0 for none."),
]
Opponent = Annotated[
    str | None, typer.Option("--opponent", metavar="AGENT", help="The agent in the other seats; by default, the base.")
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
    totals: Totals = None,
    chart_measure: ChartMeasure = None,
    thumb_games: ThumbGames = None,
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
    from rummy_experiments._studies.knock.study import KnockStudy

    played = chosen_rules(game, players, rule)
    sizes = {"hands": hands, "matches": matches, "chart_hands": chart_hands, "thumb_games": thumb_games}
    terms = {"measure": measure, "chart_measure": chart_measure, "totals": totals}
    study = KnockStudy.of(game=played, seed=seed, base=base, knocks=knock, panel=panel, **terms, **sizes)
    print_findings(study.run(out=out, workers=workers, cluster=cluster, verify=verify), out, as_json)


@app.command("drop-study", rich_help_panel=MEASURE)
def drop_study(
    game: GameName = "indian",
    base: Base = None,
    opponent: Opponent = None,
    hands: Hands = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Out = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Find which hands to drop in Indian Rummy: chart dropping against playing on."""
    from rummy_experiments._cli._output import print_findings
    from rummy_experiments._studies.drop.study import DropStudy

    study = DropStudy.of(game=chosen_rules(game, players, rule), seed=seed, base=base, opponent=opponent, hands=hands)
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
