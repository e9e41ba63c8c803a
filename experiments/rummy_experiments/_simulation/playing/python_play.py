"""Playing one game of a schedule through the Python API. It goes just as it would in the compiled loop."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from rummy_agents._core.agent import AgentError, Usage, agents_key
from rummy_agents._core.seating import Seats, named_record
from rummy_env._game.game import Game
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.played_hands import FORFEIT
from rummy_experiments._simulation.storing.journal import Journal


def heavy_loss(rules: Rules) -> float:
    """About the most that one player pays another for a hand: twice a usual score with the largest bonus."""
    for_a_match = ("box_bonus", "game_bonus")
    bonuses = [
        value or 0 for name, value in rules.options.items() if name.endswith("_bonus") and name not in for_a_match
    ]
    return 2 * (rules.spec.usual_score + max(bonuses, default=0))


@dataclass(frozen=True)
class PlayedGame:
    """A game, with what each seat's moves cost. If it was forfeited, `offender` is the seat that moved illegally."""

    table: Table
    sample: int
    rotation: int
    game: Game
    usage: list[Usage]
    offender: int | None

    def last_views(self) -> list[np.void]:
        """The kernel's view at the end of each hand, which holds its result."""
        views = [hand.last_view._record for hand in self.game._hands if hand.last_view]
        return views if self.offender is None else [*views, self._forfeited_view(self.offender)]

    def _forfeited_view(self, offender: int) -> np.void:
        """The offender pays a heavy loss to each of the others, who share the hand, the kitty and the match."""
        records, players = self.game.view(0)._records, self.game.rules.players
        view = records.view(np.uint8).copy().view(records.dtype)[0]
        others = np.arange(players) != offender
        view["ending"], view["knocker"], view["match_over"] = FORFEIT, offender, True
        view["scores"][:players] = heavy_loss(self.game.rules) * np.where(others, 1, 1 - players)
        view["wins"][:players] = view["match_wins"][:players] = others / (players - 1)
        view["kitty"][:players] = players * view["wins"][:players] - 1
        return view


def play_game(
    table: Table, sample: int, rotation: int, journal: Journal | None = None, stopped: Callable[[], object] = bool
) -> PlayedGame:
    """Play to the end, or until `stopped`. A slow agent is not asked for any move that the journal holds."""
    schedule, seated = table.schedule, table.seated(sample, rotation)
    match, deal = (sample, 0) if schedule.match else (0, sample)
    totals = schedule.head_starts[schedule.seating(sample, rotation)].tolist()
    game, offender = Game._at(schedule.setup, schedule.seed, match, deal, totals), None
    spent = (journal and journal.spent) or [Usage()] * len(seated)

    def usage() -> list[Usage]:
        return [before + now for before, now in zip(spent, seats.usage, strict=True)]

    with closing(Seats(game, seated, agents_key(schedule.seed))) as seats:
        try:
            while (mover := game.seat) is not None and not stopped():
                saved = journal and journal.next_move(game)
                if saved and seated[mover]._is_slow:
                    game.play(saved)
                    seats.move(None)
                else:
                    seats.move(mover)
                if journal and not saved:
                    journal.save(named_record(game, seated), usage())
        except AgentError as error:
            if error.kind != "illegal" or schedule.on_illegal != "forfeit":
                raise
            offender = error.seat
    return PlayedGame(table, sample, rotation, game, usage(), offender)
