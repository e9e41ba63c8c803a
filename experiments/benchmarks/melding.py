"""The speed of the melding games, the strength of their heuristic agents, and how their hands end."""

from functools import partial

import numba
import numpy as np
import pandas as pd
from yardstick import beside, run_parts, simple_bot_hands

import rummy_agents
import rummy_env
from rummy_agents._core.function_pointers import PolicyHandles, decide
from rummy_env._game.setup import Setup
from rummy_env._kernel import play
from rummy_env._kernel.layout import NOBODY, ONE_TURN, OUT, TRUNCATED
from rummy_env._kernel.melding.state import NEVER
from rummy_experiments import simulate

GAMES = ("traditional", "kalooki-51", "kalooki-40", "kalooki-40-standard", "kentucky")
SEED = 2_000  # the planner was tuned on other seeds


def table_sizes(game: str) -> tuple[int, ...]:
    return (3, 4, 6) if game == "kentucky" else (2, 4)


def greedy_hands(game: str, seed: int) -> int:
    return int(simulate(game, ["greedy"] * 4, hands=12_000, seed=seed, workers=1).endings.sum())


@numba.njit
def _play_hands(states: np.ndarray, handles: np.ndarray, out: np.ndarray) -> None:
    state, view = states[0], states[0].live_view
    for deal in range(len(out)):
        play.start(state, 0, deal)
        while view.mover != NOBODY:
            play.step(state, decide(handles[0], view))
        out[deal, 0], out[deal, 1], out[deal, 2] = view.ending, view.turns, 0
        for seat in range(view.rules.players):
            out[deal, 2] += view.first_laid[seat] != NEVER


def self_play(agent: str, rules: rummy_env.Rules, hands: int, contract: int | None = None) -> pd.DataFrame:
    """Each deal once, with the agent in every seat: how it ended, its turns, and how many players laid down."""
    seated, out = PolicyHandles([rummy_agents.make(agent)._compiled(rules)]), np.zeros((hands, 3), np.int64)
    _play_hands(Setup(rules, contract=contract).states(1, SEED), seated.handles, out)
    return pd.DataFrame(out, columns=["ending", "turns", "laid"])


def speed() -> None:
    for game in GAMES:
        beside(f"{game}, hands", partial(greedy_hands, game), simple_bot_hands, rounds=3)


def lead(game: str, players: int, first: str, second: str) -> str:
    difference = simulate(game, [first, second], players=players, hands=6_000, seed=SEED, workers=1).difference(0, 1)
    return f"{difference.mean:.1f} ± {difference.high - difference.mean:.1f}"


def strength() -> None:
    print("game | players | greedy over random | planner over greedy | planner:hold=0 over greedy")
    for game in GAMES:
        pairs = [("greedy", "random"), ("planner", "greedy"), ("planner:hold=0", "greedy")][: 2 + (game != "kentucky")]
        for players in table_sizes(game):
            print(game, players, *(lead(game, players, *pair) for pair in pairs), sep=" | ", flush=True)


def endings() -> None:
    print("game | agent | truncated, of all table sizes | four players: someone goes out | turns")
    for game in GAMES:
        for agent in ("greedy", "planner"):
            hands = {size: self_play(agent, rummy_env.rules(game, players=size), 5_000) for size in table_sizes(game)}
            every, four = pd.concat(hands.values()), hands[4]
            truncated = f"{(every.ending == TRUNCATED).sum()} of {len(every):,}"
            out = f"{four.ending.isin([OUT, ONE_TURN]).mean():.1%}"
            print(game, agent, truncated, out, f"{four.turns.mean():.0f}", sep=" | ", flush=True)


def contracts() -> None:
    print("hand | a given player | someone | with wild_deuces: a given player | someone")
    for contract in range(1, 11):
        shares = []
        for wild_deuces in (False, True):
            laid = self_play("planner", rummy_env.rules("kentucky", wild_deuces=wild_deuces), 1_000, contract).laid
            shares += [f"{laid.mean() / 4:.0%}", f"{(laid > 0).mean():.1%}"]
        print(contract, *shares, sep=" | ", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, {"speed": speed, "strength": strength, "endings": endings, "contracts": contracts})
