"""The champion's strength and speed, on seeds that it was not trained or tuned on: `python champion.py [GAME…]`."""

import sys
import time

from yardstick import machine

import rummy_env
from rummy_experiments import simulate

SEED = 6_000_000
MATCHES = 20_000
GIN_RIVALS = ("simple", "simple:knock=0", "expert")
HANDS = dict.fromkeys(("gin", "traditional", "kalooki-51", "kalooki-40", "kentucky"), 40_000) | {"knock": 400_000}
TIMED_HANDS = 10_000


def gin_matches() -> None:
    print("against | matches won | hands won | points a hand")
    for rival in GIN_RIVALS:
        row = simulate("gin-standard", ["champion", rival], matches=MATCHES, seed=SEED).summary.iloc[0]
        figures = (
            f"{row[name] * scale:.1f} ± {(row[f'{name}_high'] - row[name]) * scale:.1f}"
            for name, scale in (("match_win_rate", 100), ("hand_win_rate", 100), ("mean_score", 1))
        )
        print(rival, *figures, sep=" | ", flush=True)


def gin_speed() -> None:
    for rival in ("simple", "champion"):
        simulate("gin-standard", ["champion", rival], hands=2, workers=1)  # compiles
        start = time.process_time()
        simulate("gin-standard", ["champion", rival], hands=TIMED_HANDS, seed=SEED, workers=1)
        print(f"against {rival}: {TIMED_HANDS / (time.process_time() - start):,.0f} hands/s on one core", flush=True)


def lead(game: str) -> None:
    rules = rummy_env.rules(game)
    rival = rules.spec.heuristic
    found = simulate(rules, ["champion", rival], hands=HANDS[game], players=rules.players, seed=SEED).difference(0, 1)
    print(f"{game} | {rival} | {found.mean:.2f} ± {found.high - found.mean:.2f} points a hand ahead", flush=True)


if __name__ == "__main__":
    print(machine())
    for name in sys.argv[1:] or ["gin-standard", *HANDS]:
        if name == "gin-standard":
            gin_speed()
            gin_matches()
        else:
            lead(name)
