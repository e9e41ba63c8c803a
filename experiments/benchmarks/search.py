"""Search."""

import time
from collections.abc import Iterator

from figures import Row, run_parts

from rummy_experiments import simulate

SEED = 3_000  # the search was tuned on other seeds
SAMPLES_AND_HANDS = {
    "gin": (256, 600),
    "knock": (256, 600),
    "traditional": (64, 300),
    "kalooki-51": (32, 300),
    "kalooki-40": (32, 300),
    "kentucky": (16, 120),
}


def over_greedy() -> Iterator[Row]:
    """What search adds to `greedy`.

    The lead is its points a hand less `greedy`'s, at each game's usual table size.
    """
    for game, (samples, hands) in SAMPLES_AND_HANDS.items():
        simulate(game, ["search:samples=2", "greedy"], hands=1, workers=1)  # compiles
        start = time.process_time()
        lead = simulate(game, [f"search:samples={samples}", "greedy"], hands=hands, seed=SEED, workers=1).difference()
        cost = 1000 * (time.process_time() - start) / hands
        yield {"game": f"`{game}`", "samples": samples, "hands": hands, "lead": lead, "CPU ms a hand": cost}


if __name__ == "__main__":
    run_parts(over_greedy)
