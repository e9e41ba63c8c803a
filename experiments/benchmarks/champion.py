"""The champion and the master.

The seed was used in neither training nor tuning. A lead is an agent's points a hand less those of the agent that it
plays against, whose copies have the other seats.
"""

import time
from collections.abc import Iterator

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
GIN, FIRST = "gin-standard", "champion:version=1"
MELDING = ("traditional", "kalooki-51", "kalooki-40", "kentucky")


def lead(rules: rummy_env.Rules, first: str, second: str, hands: int, luck: bool = False) -> Estimate:
    result = simulate(rules, [first, second], players=rules.players, hands=hands, seed=SEED, luck=luck)
    return result.difference(adjusted=luck)


def matches(rules: rummy_env.Rules, first: str, second: str, count: int, seed: int = SEED) -> Row:
    row = simulate(rules, [first, second], players=rules.players, matches=count, seed=seed).summary.iloc[0]
    won, points = ([row[f"{name}{end}"] for end in ("", "_low", "_high")] for name in ("match_win_rate", "mean_score"))
    return {"matches": count, "% won": [100 * share for share in won], "points a hand": points}


def gin_matches(first: str, second: str, count: int, seed: int = SEED) -> Row:
    return {"agent": f"`{first}`", "against": f"`{second}`"} | matches(rummy_env.rules(GIN), first, second, count, seed)


def gin() -> Iterator[Row]:
    """Matches of Gin.

    These are `gin-standard` matches to 100. For comparison, the public version of the EAAI-21 challenge's winner takes
    76.8% ± 0.8 from `simple`, under that challenge's referee, which lays off differently.
    """
    for rival in ("simple", "expert", FIRST):
        yield gin_matches("champion", rival, 10_000)


def master_at_gin() -> Iterator[Row]:
    """The master at Gin.

    Each row is another seed. The time is the CPU's for both players, over the master's moves.
    """
    moves = simulate(GIN, ["master", FIRST], hands=200, seed=SEED).hands["decisions"].sum() / 2
    start = time.process_time()
    simulate(GIN, ["master", FIRST], hands=200, seed=SEED)
    milliseconds = 1000 * (time.process_time() - start) / moves
    yield gin_matches("master", FIRST, 10_000) | {"ms a move": milliseconds}
    yield gin_matches("master", FIRST, 10_000, SEED + 1_000_000)


def version_1() -> Iterator[Row]:
    """Against version 1 in the other games.

    The lead is from lone hands, which it plays for points. In a match it plays to win, at a cost in points. Par is half
    of the matches, or in Kentucky, with its four players, a quarter.
    """
    for game, hands in ({"knock": 96_000} | dict.fromkeys(MELDING, 72_000) | {"kentucky": 24_000}).items():
        rules = rummy_env.rules(game)
        lone = {"game": f"`{game}`", "hands": hands, "lead": lead(rules, "champion", FIRST, hands)}
        yield lone | matches(rules, "champion", FIRST, hands // 12)


def master() -> Iterator[Row]:
    """The master against the champion.

    The leads are adjusted for luck.
    """
    for game, hands in ({GIN: 30_000, "knock": 30_000} | dict.fromkeys((*MELDING, "indian"), 8_000)).items():
        found = lead(rummy_env.rules(game), "master", "champion", hands, luck=True)
        yield {"game": f"`{game}`", "hands": hands, "lead": found}


def _hands(rules: rummy_env.Rules) -> int:
    return {"gin": 24_000, "knock": 96_000, "traditional": 120_000, "kalooki": 60_000}.get(rules.game, 12_000)


def table_sizes() -> Iterator[Row]:
    """Against the best heuristic, by table size.

    The heuristic is `expert` in Gin and Knock Rummy, and `planner` elsewhere.
    """
    for game in rummy_env.games():
        fewest, most = rummy_env.rules(game).spec.players
        tables = [rummy_env.rules(game, players=players) for players in range(fewest, most + 1)]
        leads = {f"{each.players} seats": lead(each, "champion", each.spec.heuristic, _hands(each)) for each in tables}
        yield {"game": f"`{game}`", **leads}


def house_rules() -> Iterator[Row]:
    """Against the best heuristic, under random house rules.

    Each family has four tables with changed options, drawn as in training but from a fresh seed.
    """
    rng = np.random.default_rng(SEED)
    for family in ("knocking", "melding", "indian"):
        drawn = (any_rules(family, rng) for _ in range(1_000))
        changed = [rules for rules in drawn if rules != rummy_env.rules(rules.name, players=rules.players)]
        for rules in changed[:4]:
            found = lead(rules, "champion", rules.spec.heuristic, _hands(rules))
            yield {"game": f"`{rules.name}`", "players": rules.players, "lead": found}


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

    Two champions play 12,000 hands of `gin-standard`. The error is the hand's score less the value of the move made.
    """
    moves = pd.DataFrame(_predictions(12_000), columns=["deal", "kind", "value", "score"])
    edges, names = [-np.inf, -10, -3, 3, 10, np.inf], ["under -10", "-10 to -3", "-3 to 3", "3 to 10", "over 10"]
    for groups in (moves["kind"], "value " + pd.cut(moves["value"], edges, labels=names).astype(str)):
        for name, group in sorted(moves.groupby(groups), key=lambda each: each[1]["value"].mean()):
            by_deal = (group["score"] - group["value"]).groupby(group["deal"])
            error = Measured.ratio(by_deal.sum().to_numpy(), by_deal.size().to_numpy(float)).estimate
            yield {"moves": name, "count": len(group), "mean value": group["value"].mean(), "mean error": error}


def speed() -> Iterator[Row]:
    """Speed of the champion."""

    def hands(seed: int) -> int:
        return len(simulate(GIN, ["champion", "champion"], hands=2_000, seed=seed, workers=1).hands)

    yield beside("two of `champion`, hands of Gin", hands, simple_bot_hands)


if __name__ == "__main__":
    run_parts(gin, master_at_gin, version_1, master, table_sizes, house_rules, calibration, speed)
