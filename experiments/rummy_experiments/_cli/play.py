"""`rummy play`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_experiments._cli._app import (
    HINT_SAMPLES,
    PLAY,
    AdviserName,
    GameName,
    HintSamples,
    Players,
    RuleChanges,
    app,
)
from rummy_experiments._simulation.planning.rule_flags import chosen_rules


@app.command(rich_help_panel=PLAY)
def play(
    game: GameName,
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="Your opponents; by default, champion."),
    ] = None,
    match: Annotated[bool, typer.Option("--match", help="Play a whole match, not one hand.")] = False,
    contract: Annotated[int | None, typer.Option(help="Which Kentucky hand to play, from 1.")] = None,
    players: Players = None,
    rule: RuleChanges = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the deals; by default they are new.")] = None,
    adviser: AdviserName = None,
    samples: HintSamples = HINT_SAMPLES,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the finished hands to a new record.")] = None,
) -> None:
    """Play against agents in the terminal."""
    from contextlib import closing, suppress

    from rummy_agents._registry.make import make
    from rummy_env import Game, RummyError
    from rummy_experiments._play.advice import Adviser
    from rummy_experiments._play.session import Session
    from rummy_experiments._play.terminal import Terminal

    if out and (out.exists() or not out.parent.is_dir()):
        raise RummyError(f"{out} exists already" if out.exists() else f"there is no folder {out.parent}")
    played = chosen_rules(game, players, rule)
    if agents and len(agents) > 1 and "players" not in played.chosen:
        played = chosen_rules(game, len(agents) + 1, rule)
    hints = Adviser(adviser, samples)
    opponents = [make(agent) for agent in agents or ["champion"]]
    dealt = Game(played, seed=seed, match=match, contract=contract)
    with closing(Session(dealt, opponents)) as session, suppress(EOFError):
        Terminal(session, hints).play(out)
