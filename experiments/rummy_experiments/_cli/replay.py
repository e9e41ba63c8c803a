"""`rummy replay`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_experiments._cli._app import PLAY, AsJson, app


@app.command(rich_help_panel=PLAY)
def replay(
    file: Annotated[Path, typer.Argument(help="A record, or a result folder.")],
    hand: Annotated[int | None, typer.Option(help="Only this hand, from 0. A folder needs it.")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="Your bots, if an earlier release did not store the hand.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hands to a new record file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a record again, checking every action and the score. Moves are numbered as for advise --move."""
    from rummy_env import RummyError
    from rummy_env._game.replay import begin, replayed
    from rummy_env.render._text import seat_names
    from rummy_experiments._cli._output import print_json
    from rummy_experiments._family.narration import Names
    from rummy_experiments._family.presenter import presenter_of
    from rummy_experiments._play.sources import named_hands

    if save and save.exists():
        raise RummyError(f"{save} exists already")
    record = named_hands(file, hand, agent or None)
    if save:
        record.save(save)
    if as_json:
        print_json(record.hands)
        return
    for number, (recorded, game) in enumerate(replayed(record), hand or 0):
        names = Names(seat_names(game.rules.players, recorded.agents))
        print(f"Hand {number}: {', '.join(names)}. Seat {recorded.deal.dealer} dealt.", begin(recorded), sep="\n")
        for moves, sentence in presenter_of(game.rules).story(game.view(0), names):
            print(f"{moves:>7}  {sentence}")
        print("The record stops here.\n" * (not game.is_over) + f"{game}\n")
