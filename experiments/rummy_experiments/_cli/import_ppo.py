"""`rummy import-ppo`."""

from typing import Annotated

import typer

from rummy_experiments._cli._app import TRAIN, GameName, Players, RuleChanges, app
from rummy_experiments._simulation.planning.rule_flags import chosen_rules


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
