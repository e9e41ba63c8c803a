"""Playing one game of a schedule through the Python API. It goes just as it would in the compiled loop."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from rummy_agents._core.agent import agents_key
from rummy_agents._core.driver import GameDriver
from rummy_agents._core.faults import AgentError
from rummy_agents._core.seating import named_record
from rummy_agents._core.usage import Usage
from rummy_env._game.game import Game
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import Schedule, Table
from rummy_experiments._simulation.playing.played_hands import FORFEIT
from rummy_experiments._simulation.storing.store import Journal, transcribed
from rummy_experiments._workers.pool import bot_processes


def heavy_loss(rules: Rules) -> float:
    """About the most that one player pays another for a hand: twice a usual score with the largest bonus."""
    for_a_match = ("box_bonus", "game_bonus")
    bonuses = [
        value or 0 for name, value in rules.options.items() if name.endswith("_bonus") and name not in for_a_match
    ]
    return 2 * (rules.spec.usual_score + max(bonuses, default=0))


def _forfeit(game: Game, offender: int) -> None:
    """The offender pays a heavy loss to each of the others, who share the hand, the kitty and the match."""
    view, players = game._live, game.rules.players
    others = np.arange(players) != offender
    view["ending"], view["knocker"], view["match_over"] = FORFEIT, offender, True
    view["scores"][:players] = heavy_loss(game.rules) * np.where(others, 1, 1 - players)
    view["wins"][:players] = view["match_wins"][:players] = others / (players - 1)
    view["kitty"][:players] = players * view["wins"][:players] - 1


def new_game(schedule: Schedule, sample: int, rotation: int) -> Game:
    match, deal = (sample, 0) if schedule.match else (0, sample)
    totals = schedule.head_starts[schedule.seating(sample, rotation)].tolist()
    return Game._at(schedule.setup, schedule.seed, match, deal, totals)


def play_game(
    table: Table,
    sample: int,
    rotation: int,
    journal: Journal | None = None,
    stopped: Callable[[], object] = bool,
    on_hand: Callable[[np.ndarray], object] = len,
) -> list[Usage]:
    """Play to the end, or until `stopped`, and return what each seat's moves cost.

    Args:
        journal: a slow agent is not asked for any move that this holds.
        on_hand: is called with the kernel's state at the end of each hand.
    """
    schedule, seated = table.schedule, table.seated(sample, rotation)
    game = new_game(schedule, sample, rotation)
    seated = transcribed(seated, journal.folder, journal.game) if journal else seated
    spent = (journal and journal.spent) or [Usage()] * len(seated)

    def usage() -> list[Usage]:
        return [before + now for before, now in zip(spent, driver.usage, strict=True)]

    with closing(GameDriver(game, seated, agents_key(schedule.seed), bot_processes(table.agents))) as driver:
        try:
            mover = game.seat
            while mover is not None and not stopped():
                saved = journal and journal.next_move(game)
                if saved and seated[mover]._is_slow:
                    game.play(saved)
                else:
                    driver.step()
                if journal and not saved:
                    journal.save(named_record(game, seated), usage())
                if (mover := game.seat) is None:
                    on_hand(game._state)
                    driver.next_hand()
                    mover = game.seat
        except AgentError as error:
            if error.kind != "illegal" or schedule.on_illegal != "forfeit" or error.seat is None:
                raise
            _forfeit(game, error.seat)
            on_hand(game._state)
    return usage()
