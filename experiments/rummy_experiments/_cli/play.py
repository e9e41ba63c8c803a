"""Commands to watch and play hands: play, replay, review and serve."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rummy_experiments._cli._app import (
    HINT_SAMPLES,
    PLAY,
    AdviserName,
    AsJson,
    GameName,
    HintSamples,
    Players,
    RuleChanges,
    app,
    large_count,
)
from rummy_experiments._cli._output import print_findings, print_json, print_table
from rummy_experiments._simulation.planning.rule_flags import chosen_rules

if TYPE_CHECKING:
    from rummy_env._game.game import Game
    from rummy_env._game.record import HandRecord


@app.command(rich_help_panel=PLAY)
def play(
    game: GameName,
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="Your opponents; by default, champion."),
    ] = None,
    match: Annotated[bool, typer.Option("--match", help="Play a whole match, not one hand.")] = False,
    contract: Annotated[int | None, typer.Option(help="Which of the contracts to play, from 1.")] = None,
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
    from rummy_experiments._play.judge import Judge
    from rummy_experiments._play.session import Session
    from rummy_experiments._play.terminal import Terminal

    if out and (out.exists() or not out.parent.is_dir()):
        raise RummyError(f"{out} exists already" if out.exists() else f"there is no folder {out.parent}")
    played = chosen_rules(game, players, rule)
    if agents and len(agents) > 1 and "players" not in played.chosen:
        played = chosen_rules(game, len(agents) + 1, rule)
    hints = Judge(adviser, samples)
    opponents = [make(agent) for agent in agents or ["champion"]]
    dealt = Game(played, seed=seed, match=match, contract=contract)
    with closing(Session(dealt, opponents)) as session, suppress(EOFError):
        Terminal(session, hints).play(out)


@app.command(rich_help_panel=PLAY)
def replay(
    file: Annotated[Path, typer.Argument(help="A record, a typed game, or a result folder.")],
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
    from rummy_experiments._family.narration import Names, by_name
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
        print(
            f"Hand {number}: {', '.join(names)}. Seat {recorded.deal.dealer} dealt.",
            _seen(begin(recorded), recorded),
            sep="\n",
        )
        for moves, sentence in presenter_of(game.rules).story(game.view(0), names):
            print(f"{moves:>7}  {sentence}")
        if not game.is_over and len(game.view().history) < len(recorded.actions):
            scores = f" The scores: {by_name(names, recorded.scores)}." if recorded.scores else ""
            print(f"The last move is {recorded.actions[-1]}, and some of the cards stay hidden.{scores}")
        elif not game.is_over:
            print("The record stops here.")
        print(_seen(game, recorded), end="\n\n")


def _seen(game: "Game", hand: "HandRecord") -> object:
    """The game with all cards up or, while some are hidden, as the first seat that knows its own cards sees it."""
    return game.view(hand.known_seats[0]) if len(hand.known_seats) < game.rules.players and not game.is_over else game


@app.command(rich_help_panel=PLAY)
def review(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE|DIR...", help="Records, typed games, folders of them, or a run.")
    ],
    player: Annotated[str | None, typer.Option(help="Only the moves of the player of this name, or `me`.")] = None,
    hand: Annotated[int | None, typer.Option(help="Only this hand, from 0, with every move listed.")] = None,
    hands: Annotated[
        int | None,
        typer.Option(metavar="N", parser=large_count, help="Only N hands; by default, 500 of a run."),
    ] = None,
    seat: Annotated[list[int] | None, typer.Option(help="Only this seat's moves. Repeat it.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="AGENT", help="A second opinion, in place of the usual judge.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(help="Your bots, if an earlier release did not store the hands.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a graph, as PNG, PDF or SVG.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the best move at each turn, what the played one lost and why, and each player's luck."""
    from rummy_experiments._display.tables import readable
    from rummy_experiments._review.review import review

    if plot and plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise typer.BadParameter(f"name a .png, .pdf or .svg file, not {plot.name!r}", param_hint="--plot")
    found = review(files, hand=hand, hands=hands, seats=seat or None, player=player, judge=judge, agents=agent or None)
    if plot:
        found.plot(plot)
    if as_json:
        print_findings(found, None, as_json)
        return
    print(found.title)
    for heading, frame in found._shown().items():
        headings, rows = readable(frame)
        if heading == "Players":  # a column for each, as they have many figures
            headings, *rows = map(list, zip(headings, *rows, strict=True))
        if rows:
            print(f"\n{heading}\n")
            print_table(headings, rows, numbers=heading == "Players")
    print("", *found.notes, sep="\n")
    if len(found.worst):
        worst = found.worst.loc[found.worst["loss"].idxmax()]
        where = f"{shlex.quote(worst['file'])} --hand {worst['hand']} --move {worst['move']}"
        asked = f" --agent {shlex.quote(judge)}" if judge else ""
        print(f"To see the position of the worst move: rummy advise {where}{asked}")
    if found.hands["hand"].nunique() > 1 == found.hands["file"].nunique():
        print("Add --hand N to list every move of one hand.")
    print(f"The graph is {plot}." if plot else "Add --plot FILE to save a graph.")


@app.command(rich_help_panel=PLAY)
def serve(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE|DIR]...", help="Games to play, as .toml files; records and folders to replay."),
    ] = None,
    agent: Annotated[list[str] | None, typer.Option(help="Offer this agent too; see `rummy agents`.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. Whoever reaches it can play.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8051,
    browser: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    adviser: AdviserName = None,
    samples: HintSamples = HINT_SAMPLES,
) -> None:
    """Open a card table in the browser, to play agents and to replay hands."""
    import socket
    from importlib.util import find_spec

    from rummy_env import RummyError

    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise RummyError("rummy serve needs the web extra: in the project's folder, pip install '.[web]'")

    import uvicorn

    from rummy_experiments._play.judge import Judge
    from rummy_experiments._web.app import table_app

    table = table_app(agent or (), paths or (), Judge(adviser, samples), host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RummyError(f"cannot listen, so try another --host or --port: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    print(f"The table is at {address} (Ctrl-C closes it)", flush=True)
    if browser:
        typer.launch(address)
    uvicorn.Server(uvicorn.Config(table, log_level="warning", server_header=False)).run([listener])
