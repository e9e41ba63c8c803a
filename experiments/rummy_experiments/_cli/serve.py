"""`rummy serve`."""

from pathlib import Path
from typing import Annotated

import typer

from rummy_experiments._cli._app import HINT_SAMPLES, PLAY, AdviserName, HintSamples, app


@app.command(rich_help_panel=PLAY)
def serve(
    replays: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE|DIR]...", help="Records and result folders to replay.")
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

    from rummy_experiments._play.advice import Adviser
    from rummy_experiments._web.app import table_app

    table = table_app(agent or (), replays or (), Adviser(adviser, samples), host)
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
