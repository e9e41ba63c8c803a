"""`rummy replay`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rummy_experiments._cli._app import PLAY, AsJson, app

if TYPE_CHECKING:
    from rummy_env._game.game import Game
    from rummy_env._game.record import HandRecord


@app.command(rich_help_panel=PLAY)
def replay(
    file: Annotated[Path, typer.Argument(help="A record, or a result folder.")],
    hand: Annotated[int | None, typer.Option(help="Only this hand, from 0. A folder needs it.")] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="A folder's own agents, in order, if the hand must be played again.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hands to a new record file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a record again, checking every action and the score. Moves are numbered as for advise --move."""
    from rummy_env import Record, RummyError
    from rummy_env._base.checks import whole_number
    from rummy_env._game.replay import replayed
    from rummy_experiments._cli._output import print_json

    if save and save.exists():
        raise RummyError(f"{save} exists already")
    if file.is_dir():
        from rummy_experiments._cli._hands import hand_in

        record = hand_in(file, hand, agent or None)
    elif agent:
        raise RummyError("--agent is for a result folder: a record replays without its agents")
    else:
        record = Record.load(file)
        if hand is not None:
            record.replay(whole_number("--hand", hand, 0, len(record) - 1))  # checks the hands that lead up to it
            record = Record((record.hands[hand],))
    stories = [_story(number, recorded, game) for number, (recorded, game) in enumerate(replayed(record), hand or 0)]
    if save:
        record.save(save)
    if as_json:
        print_json(record.hands)
    else:
        print("\n\n".join(stories))


def _story(number: int, hand: "HandRecord", game: "Game") -> str:
    from rummy_env._rules.cards import parse_cards
    from rummy_env.render._text import cards_text, event_text, outcome_text, seat_names

    view, names = game.view(0), seat_names(game.rules.players, hand.agents)
    lines = [f"Hand {number}: {hand.game}, dealt by seat {hand.deal.dealer}"]
    lines += [f"Contract: {view.contract}"] if view.contract else []
    lines += [f"{name}: {cards_text(parse_cards(cards))}" for name, cards in zip(names, hand.deal.hands, strict=True)]
    lines += [f"Up-card: {hand.deal.upcard}"] if hand.deal.upcard else []
    lines += [f"Cut card: {hand.deal.cut}"] if hand.deal.cut else []
    for seat, run in groupby(enumerate(view.history), key=lambda move: move[1].seat):
        numbers, events = zip(*run, strict=True)
        span = f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else numbers[0]
        lines.append(f"{span:>7}  seat {seat}: {', '.join(map(event_text, events))}")
    if not game.is_over:
        return "\n".join([*lines, "The record stops here.", str(game)])
    totals = [f"Totals: {', '.join(f'{total:g}' for total in game.totals)}"] if hand.match else []
    return "\n".join([*lines, outcome_text(game.rules, game.outcomes[-1], hand.agents), *totals])
