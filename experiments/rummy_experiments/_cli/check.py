"""`rummy check`."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import MEASURE, AsJson, GameName, Players, RuleChanges, app
from rummy_experiments._simulation.planning.rule_flags import chosen_rules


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
    from rummy_experiments._cli._output import print_json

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
