"""The checks that every agent must pass."""

import os
import pickle
from collections.abc import Iterable
from contextlib import closing

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.driver import play_out
from rummy_agents._core.faults import AgentError, one_line
from rummy_agents._core.process import Processes
from rummy_agents._core.seating import named_record
from rummy_agents._registry.make import AgentLike, make
from rummy_env._base.checks import whole_number
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._game.replay import begin, steps
from rummy_env._rules.options import GameLike, Rules, rules
from rummy_env._rules.presets import PRESETS

_POSITIONS_A_HAND = 6


def check_agent(agent: AgentLike, games: GameLike | Iterable[GameLike] | None = None, *, hands: int = 6) -> None:
    """Check an agent on some games; by default, on every preset that it says it plays.

    It must move legally, play the same again from the same seed and after pickling, keep its move when cards that it
    cannot see are changed, and, if it offers `values`, give one for each legal move.

    Raises:
        AgentError: naming the first check that failed.
    """
    made = make(agent)
    whole_number("hands", hands, 1, 100_000)
    if games is None:
        games = [name for name in PRESETS if _plays(made, rules(name))] or next(iter(PRESETS))
    for game in [games] if isinstance(games, str | os.PathLike | Rules) else games:
        played = rules(game)
        made._check(played)
        twin = pickle.loads(pickle.dumps(made))
        with closing(Processes()) as processes:
            for seed in range(hands):
                record = _play(made, played, seed, processes)
                if _play(twin, played, seed, processes) != record:
                    fault = "played differently from the same seed: draw on the rng that it is given, and no other"
                    raise AgentError(f"agent {made.name!r} {fault}", made.name, record)
                _check_positions(made, record, seed % played.players)


def check_match_play(agent: Agent, played: Rules) -> None:
    """Play a match, and then a hand that must go as it does for an agent that has played nothing before."""
    with closing(Processes()) as processes:
        seated = [agent, *[make("greedy")] * (played.players - 1)]
        play_out(Game(played, seed=1, match=True), seated, agents_key(1), processes)
        record = _play(agent, played, 0, processes)
    if record != _play(agent, played, 0):
        raise AgentError(f"agent {agent.name!r} carried something over from an earlier game", agent.name, record)


def _plays(agent: Agent, played: Rules) -> bool:
    try:
        agent._check(played)
    except AgentError:
        return False
    return True


def _play(agent: Agent, played: Rules, seed: int, processes: Processes | None = None) -> Record:
    """One hand, with the seats taken in turn, against strong and weak opponents by turns."""
    seated = [make("random" if seed % 3 == 2 else "greedy")] * played.players
    seated[seed % played.players] = agent
    game = Game(played, seed=seed, contract=seed % len(played.contracts) + 1 if played.contracts else None)
    play_out(game, seated, agents_key(seed), processes)
    return named_record(game, seated)


def _check_positions(agent: Agent, record: Record, seat: int) -> None:
    """Start the agent in mid-hand, in the true world and in another that looks the same from its seat."""
    hand = record.hands[0]
    views = [game.view(seat) for game in steps(begin(hand), hand) if game.seat == seat]
    for number, view in enumerate(views[:: len(views) // _POSITIONS_A_HAND + 1]):
        moves = []
        for shown in (view, view.sample(number).view(seat)):
            try:
                with closing(agent.bind(view.rules, seat, seed=number)) as player:
                    moves.append(player.act(shown))
                    valued = player.values(view) if shown is view and player.has_values else view.legal_actions()
            except Exception as error:
                fault = f"raised {one_line(error)} when started in mid-hand"
                raise AgentError(f"agent {agent.name!r} {fault}", agent.name, record) from error
            if set(valued) != set(view.legal_actions()):
                raise AgentError(f"agent {agent.name!r} must give a value for each legal move", agent.name, record)
        if moves[0] != moves[1]:
            fault = f"changed from {moves[0]} to {moves[1]} when only cards that it cannot see were changed"
            raise AgentError(f"agent {agent.name!r} {fault}", agent.name, record)
