"""Luck correction."""

from collections.abc import Iterator

from figures import Row, run_parts

import rummy_env
from rummy_experiments import simulate

SEED = 8_000_000  # the networks were fitted on another
TABLES = [
    *(("gin-standard", *pair, 6_000) for pair in [("champion", "expert"), ("expert", "greedy"), ("simple", "greedy")]),
    ("gin", "champion", "greedy:knock=0", 6_000),
    ("knock", "champion", "greedy", 6_000),
    *((game, "planner", "greedy", 2_400) for game in ("traditional", "kalooki-51", "kalooki-40", "kentucky", "indian")),
]


def saving() -> Iterator[Row]:
    """Hands saved.

    The factor is how many times more hands the plain score needs for as narrow an interval. Both use rotated seating.
    The lead is the first agent's over the second.
    """
    for game, first, second, hands in TABLES:
        players = rummy_env.rules(game).players
        result = simulate(game, [first, second], players=players, hands=hands, seed=SEED, luck=True)
        plain, adjusted = result.difference(), result.difference(adjusted=True)
        factor = ((plain.high - plain.low) / (adjusted.high - adjusted.low)) ** 2
        table = {"game": f"`{game}`", "agents": f"`{first}`, `{second}`", "hands": hands}
        yield table | {"lead": plain, "adjusted": adjusted, "factor": factor}


if __name__ == "__main__":
    run_parts(saving)
