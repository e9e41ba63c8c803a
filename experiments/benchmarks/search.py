"""What `search` adds to its base: `python search.py [BASE [GAME…]]`."""

import sys
import time

from yardstick import machine

from rummy_experiments import simulate

SEED = 3_000  # the search was tuned on other seeds

# Samples and hands, for about twelve CPU-minutes in all on top of greedy.
SIZES = {
    "gin": (256, 2_000),
    "knock": (256, 2_000),
    "traditional": (256, 1_000),
    "kalooki-51": (64, 600),
    "kalooki-40": (128, 1_200),
    "kentucky": (32, 480),
}
# Other bases can be far slower, so they get less: the champion takes about an hour.
SMALLER_SIZES = {
    "gin": (256, 1_000),
    "knock": (256, 1_000),
    "traditional": (64, 600),
    "kalooki-51": (64, 400),
    "kalooki-40": (64, 400),
    "kentucky": (32, 240),
}


def lead(game: str, base: str) -> None:
    samples, hands = (SIZES if base == "greedy" else SMALLER_SIZES)[game]
    agents = [f"search:base=({base}),samples={samples}", base]
    simulate(game, [f"search:base=({base}),samples=2", base], hands=1, workers=1)  # compiles
    start = time.process_time()
    difference = simulate(game, agents, hands=hands, seed=SEED, workers=1).difference(0, 1)
    cost = f"{1000 * (time.process_time() - start) / hands:.0f}"
    ahead = f"{difference.mean:.1f} ± {difference.high - difference.mean:.1f}"
    print(game, samples, hands, ahead, cost, sep=" | ", flush=True)


if __name__ == "__main__":
    print(machine())
    print("game | samples | hands | lead in points a hand | CPU ms a hand")
    base, *games = sys.argv[1:] or ["greedy"]
    for game in games or SIZES:
        lead(game, base)
