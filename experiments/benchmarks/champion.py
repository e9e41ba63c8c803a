"""The champion and the master.

These are Gin, Knock Rummy and Indian Rummy; the games with a table have their own section. The seed was used in neither
training nor tuning. A lead is an agent's points a hand less those of the agent that it plays against, whose copies have
the other seats.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from figures import Row, run_parts
from yardstick import beside, simple_bot_hands

import rummy_agents
import rummy_env
from rummy_agents._td.rule_ranges import any_rules
from rummy_experiments import Estimate, simulate
from rummy_experiments._stats.intervals import Measured

SEED = 6_000_000
GIN, SECOND = "gin-standard", "champion:version=2"


def lead(rules: rummy_env.Rules, hands: int) -> Estimate:
    return simulate(
        rules, ["champion", rules.spec.heuristic], players=rules.players, hands=hands, seed=SEED
    ).difference()


def matches(rules: rummy_env.Rules, first: str, second: str, count: int) -> Row:
    row = simulate(rules, [first, second], players=rules.players, matches=count, seed=SEED).summary.iloc[0]
    won, points = ([row[f"{name}{end}"] for end in ("", "_low", "_high")] for name in ("match_win_rate", "mean_score"))
    return {"matches": count, "% won": [100 * share for share in won], "points a hand": points}


def gin_matches(first: str, second: str, count: int) -> Row:
    return {"agent": f"`{first}`", "against": f"`{second}`"} | matches(rummy_env.rules(GIN), first, second, count)


def gin() -> Iterator[Row]:
    """Matches of Gin.

    These are `gin-standard` matches to 100. For comparison, the public version of the EAAI-21 challenge's winner takes
    76.8% ± 0.8 from `simple`, under that challenge's referee, which lays off differently.
    """
    for rival in ("simple", "expert", SECOND):
        yield gin_matches("champion", rival, 10_000)


def master_at_gin() -> Iterator[Row]:
    """The master at Gin.

    The time is the CPU's for both players, over the master's moves.
    """
    moves = simulate(GIN, ["master", SECOND], hands=60, seed=SEED).hands["decisions"].sum() / 2
    start = time.process_time()
    simulate(GIN, ["master", SECOND], hands=60, seed=SEED)
    milliseconds = 1000 * (time.process_time() - start) / moves
    yield gin_matches("master", SECOND, 1_500) | {"ms a move": milliseconds}


def version_2() -> Iterator[Row]:
    """Against version 2 in other games for two.

    In a pool every score is a penalty.
    """
    for game, count in {"gin": 6_000, "knock": 6_000, "indian": 10_000, "indian-pool": 2_000}.items():
        yield {"game": f"`{game}`"} | matches(rummy_env.rules(game), "champion", SECOND, count)


def table_sizes() -> Iterator[Row]:
    """Against the best heuristic, by table size.

    The heuristic is `expert` in Gin and Knock Rummy, and `planner` in Indian Rummy. A lead is from 3,600 hands.
    """
    for game in ("gin", "gin-standard", "gin-oklahoma", "knock", "knock-standard", "indian"):
        fewest, most = rummy_env.rules(game).spec.players
        tables = [rummy_env.rules(game, players=players) for players in range(fewest, most + 1)]
        yield {"game": f"`{game}`"} | {f"{each.players} seats": lead(each, 3_600) for each in tables}


def house_rules() -> Iterator[Row]:
    """Against the best heuristic, under random house rules.

    Each family has four tables with changed options, drawn as in training but from a fresh seed, for 2,400 hands.
    """
    rng = np.random.default_rng(SEED)
    for family in ("knocking", "indian"):
        drawn = (any_rules(family, rng) for _ in range(1_000))
        changed = [rules for rules in drawn if rules != rummy_env.rules(rules.name, players=rules.players)]
        for rules in changed[:4]:
            yield {"game": f"`{rules.name}`", "players": rules.players, "lead": lead(rules, 2_400)}


def _mean_error(moves: pd.DataFrame, said: str, came: str) -> Estimate:
    by_deal = (moves[came] - moves[said]).groupby(moves["deal"])
    return Measured.ratio(by_deal.sum().to_numpy(), by_deal.size().to_numpy(float)).estimate


def _predictions(hands: int) -> Iterator[tuple[int, str, float, float]]:
    seats = [rummy_agents.make("champion").bind(GIN, seat) for seat in range(2)]
    for deal in range(SEED, SEED + hands):
        game, said = rummy_env.Game(GIN, seed=deal), []
        while not game.is_over:
            player = seats[(view := game.view()).seat]
            move = player.act(view)
            said.append((view.seat, move.kind, player.values(view)[move]))
            game.play(move)
        yield from ((deal, kind, value, game.outcomes[0].scores[seat]) for seat, kind, value in said)


def calibration() -> Iterator[Row]:
    """Calibration of its values.

    Two champions play 4,000 hands of `gin-standard`. The error is the hand's score less the value of the move made.
    """
    moves = pd.DataFrame(_predictions(4_000), columns=["deal", "kind", "value", "score"])
    edges, names = [-np.inf, -10, -3, 3, 10, np.inf], ["under -10", "-10 to -3", "-3 to 3", "3 to 10", "over 10"]
    for groups in (moves["kind"], "value " + pd.cut(moves["value"], edges, labels=names).astype(str)):
        for name, group in sorted(moves.groupby(groups), key=lambda each: each[1]["value"].mean()):
            error = _mean_error(group, "value", "score")
            yield {"moves": name, "count": len(group), "mean value": group["value"].mean(), "mean error": error}


def _chances(rules: rummy_env.Rules, count: int) -> Iterator[tuple[int, float, float]]:
    """For a third of the moves in each match's first hand: the per cent that it gave itself, and that it then won."""
    player, rng = rummy_agents.make("champion").bind(rules), np.random.default_rng(SEED)
    for deal in range(SEED, SEED + count):
        totals = rng.integers(rules.target, size=2) if rules.target else (rng.integers(-80, 81), 0)
        game, said = rummy_env.Game(rules, seed=deal, totals=list(map(int, totals))), []
        while not game.is_over:
            move = player.act(view := game.view())
            if not view.hand_number and rng.random() < 1 / 3 and not move.kept:
                said.append((view.seat, player.win_chances(view)[move]))
            game.play(move)
        yield from ((deal, 100 * chance, 100 * (seat in game.winners) / len(game.winners)) for seat, chance in said)


def win_chances() -> Iterator[Row]:
    """Calibration of its win chances.

    Two champions play from a random score: any short of the target in Gin, and a lead of up to 80 before the last one
    or three hands of another game. The error is the per cent of matches won less the chance given, for the moves in
    each tenth. Gin has 4,000 matches, the last hand of Indian Rummy 8,000, and the others 2,000.
    """
    tables = {f"`{GIN}`": rummy_env.rules(GIN), "`gin`": rummy_env.rules("gin")}
    tables |= {f"`indian`, {hands} to play": rummy_env.rules("indian", rounds=hands) for hands in (1, 3)}
    tables |= {f"`{game}`, 1 to play": rummy_env.rules(game, rounds=1) for game in ("traditional", "kalooki-51")}
    rows: list[Row] = [{"chance": f"{10 * tenth} to {10 * tenth + 10}%"} for tenth in range(10)]
    for (name, rules), count in zip(tables.items(), (4_000, 4_000, 8_000, 2_000, 2_000, 2_000), strict=True):
        moves = pd.DataFrame(_chances(rules, count), columns=["deal", "said", "won"])
        for tenth, group in moves.groupby((moves["said"] // 10).clip(upper=9).astype(int)):
            rows[tenth][name] = _mean_error(group, "said", "won")
    yield from rows


def speed() -> Iterator[Row]:
    """Speed of the champion."""

    def hands(agent: str, seed: int) -> int:
        return len(simulate(GIN, [agent, agent], hands=2_000, seed=seed, workers=1).hands)

    for agent in ("champion", SECOND):
        yield beside(f"two of `{agent}`, hands of Gin", partial(hands, agent), simple_bot_hands)


if __name__ == "__main__":
    run_parts(gin, master_at_gin, version_2, table_sizes, house_rules, calibration, win_chances, speed)
