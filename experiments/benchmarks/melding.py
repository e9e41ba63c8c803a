"""Games with a table of melds, and Indian Rummy."""

from collections.abc import Iterator
from functools import partial

import numba
import numpy as np
import pandas as pd
from figures import Row, run_parts
from yardstick import beside, simple_bot_hands

import rummy_agents
import rummy_env
from rummy_agents._core.function_pointers import PolicyHandles, decide
from rummy_agents._td.rule_ranges import any_rules
from rummy_env._game.setup import Setup
from rummy_env._games.melding.kernel.state import NEVER
from rummy_env._kernel import play
from rummy_env._kernel.layout import NOBODY, ONE_TURN, OUT, TRUNCATED
from rummy_experiments import Estimate, simulate

GAMES = [game for game in rummy_env.games() if rummy_env.rules(game).spec.has_table]
SEED = 2_000  # no agent was tuned or trained on it


def table_sizes(game: str) -> tuple[int, ...]:
    return {"kentucky": (3, 4, 6), "contract-rummy": (3, 4), "indian": (2, 6)}.get(game, (2, 4))


def greedy_hands(game: str, seed: int) -> int:
    return int(simulate(game, ["greedy"] * 4, hands=6_000, seed=seed, workers=1).endings.sum())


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


def speed() -> Iterator[Row]:
    """Speed with four players.

    Four `greedy` agents play each game. OpenSpiel has none of these games, so its side is two-player Gin, whose hands
    are much shorter.
    """
    for game in (*GAMES, "indian"):
        yield beside(f"`{game}`, hands", partial(greedy_hands, game), simple_bot_hands, rounds=3)


def lead(game: str | rummy_env.Rules, players: int, first: str, second: str, hands: int = 6_000) -> Estimate:
    return simulate(game, [first, second], players=players, hands=hands, seed=SEED, workers=1).difference(0, 1)


def strength() -> Iterator[Row]:
    """Strength of the heuristics.

    Each figure is a lead in points a hand over 6,000 hands, for one of the first agent against copies of the second.
    The seed was not used in tuning.
    """
    for game in (*GAMES, "indian"):
        pairs = [("greedy", "random"), ("planner", "greedy")]
        pairs += [] if game in ("kentucky", "contract-rummy", "rummy-500", "indian") else [("planner:hold=0", "greedy")]
        for players in table_sizes(game):
            leads = {f"`{first}` over `{second}`": lead(game, players, first, second) for first, second in pairs}
            yield {"game": f"`{game}`", "players": players, **leads}


def champion() -> Iterator[Row]:
    """The champion against the planner.

    Each figure is its lead in points a hand, from lone hands against copies of `planner`. That is one of the opponents
    that it trained against, and in Traditional for four the only one but itself.
    """
    for game in GAMES:
        for players in table_sizes(game)[:2]:
            hands = {"traditional": 12_000 * (players - 1), "basic": 12_000, "contract-rummy": 8_400}.get(game, 4_000)
            found = lead(game, players, "champion", "planner", hands)
            yield {"game": f"`{game}`", "players": players, "hands": hands, "lead": found}


def mixes() -> Iterator[Row]:
    """The champion against the planner, under random house rules.

    These are the first ten mixes with five or more changed options that a fresh seed draws from the ranges of its
    training. Each lead is from 2,400 lone hands.
    """
    rng, found = np.random.default_rng(SEED), 0
    while found < 10:
        mix = any_rules("melding", rng)
        usual = rummy_env.rules(mix.base, players=mix.players).options
        changed = [name for name, value in mix.options.items() if value != usual[name]]
        if len(changed) >= 5:
            found += 1
            row = {"base": f"`{mix.base}`", "players": mix.players, "scoring": mix.scoring, "changes": len(changed)}
            yield row | {"lead": lead(mix, mix.players, "champion", "planner", 2_400)}


def versions() -> Iterator[Row]:
    """The champion against its earlier versions.

    A match is ten hands. Par is half of the matches or, against three copies, a quarter. The lead is in
    points a hand, within those matches.
    """
    tables = [(game, 2, 5_000) for game in ("traditional", "kalooki-51", "kalooki-40")]
    for game, players, matches in (*tables, ("kentucky", 4, 4_000), ("traditional", 4, 1_200)):
        for version in (1, 2) if players == 2 else (2,):
            agents = ["champion", f"champion:version={version}"]
            result = simulate(game, agents, players=players, matches=matches, seed=SEED, workers=1)
            won = [100 * result.summary.iloc[0][f"match_win_rate{end}"] for end in ("", "_low", "_high")]
            yield {
                "game": f"`{game}`",
                "players": players,
                "version": version,
                "matches": matches,
                "% won": won,
                "lead": result.difference(),
            }


def endings() -> Iterator[Row]:
    """How hands end.

    One agent plays every seat, for 5,000 deals at each table size above. The last two columns are for four players.
    """
    for game in GAMES:
        for agent in ("greedy", "planner"):
            hands = {size: self_play(agent, rummy_env.rules(game, players=size), 5_000) for size in table_sizes(game)}
            every, four = pd.concat(hands.values()), hands[4]
            yield {
                "game": f"`{game}`",
                "agent": f"`{agent}`",
                "truncated": f"{(every.ending == TRUNCATED).sum()} of {len(every):,}",
                "someone goes out": f"{four.ending.isin([OUT, ONE_TURN]).mean():.1%}",
                "turns": four.turns.mean(),
            }


def contracts() -> Iterator[Row]:
    """How often a Kentucky contract is laid.

    Four `planner` agents play 1,000 deals of each contract.
    """
    for contract in range(1, 11):
        row: Row = {"hand": contract}
        for wild_deuces, note in ((False, ""), (True, ", with `wild_deuces`")):
            laid = self_play("planner", rummy_env.rules("kentucky", wild_deuces=wild_deuces), 1_000, contract).laid
            row[f"by a given player{note}"] = f"{laid.mean() / 4:.0%}"
            row[f"by someone{note}"] = f"{(laid > 0).mean():.1%}"
        yield row


if __name__ == "__main__":
    run_parts(speed, strength, champion, mixes, versions, endings, contracts)
