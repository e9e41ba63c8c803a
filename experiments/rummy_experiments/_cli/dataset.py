"""`rummy dataset`."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import (
    TRAIN,
    AgentNames,
    AsJson,
    Cluster,
    GameName,
    Players,
    RuleChanges,
    Seed,
    Verify,
    Workers,
    app,
    large_count,
)
from rummy_experiments._simulation.planning.rule_flags import chosen_rules


@app.command(rich_help_panel=TRAIN)
def dataset(
    game: GameName,
    agents: AgentNames,
    hands: Annotated[int, typer.Option(metavar="N", parser=large_count, help="How many hands, each from a new deal.")],
    out: Annotated[str, typer.Option(metavar="DIR", help="Write the dataset here, or go on with it.")],
    features: Annotated[bool, typer.Option("--features", help="Add the meld-aware features to observations.")] = False,
    hidden: Annotated[bool, typer.Option("--hidden", help="Add the other hands and the stock.")] = False,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    verify: Verify = True,
    as_json: AsJson = False,
) -> None:
    """Write a row for each decision in many hands to Parquet. One agent alone plays every seat."""
    from rummy_experiments._cli._output import print_json
    from rummy_experiments._simulation.dataset import dataset

    made = dataset(
        chosen_rules(game, players, rule),
        agents,
        hands=hands,
        out=out,
        features=features,
        hidden=hidden,
        seed=seed,
        workers=workers,
        cluster=cluster,
        verify=verify,
    )
    if as_json:
        print_json({"game": made.rules.name, "hands": made.hands, "decisions": len(made), "files": made.files})
    else:
        print(f"{len(made):,} decisions from {made.hands:,} hands of {made.rules.name} are in {made.files[0].parent}.")
