"""OpenSpiel's gin rummy as the yardstick for speed, and a fair way to time anything beside it.

Start states are cloned, since making one costs OpenSpiel 2 ms. Rates are for one core: they are taken by CPU time.
"""

import argparse
import platform
import statistics
import time
from collections.abc import Callable

import pyspiel

GAME = pyspiel.load_game("gin_rummy")
BLANK = GAME.new_initial_state()
ROUNDS = 5


def rate(work: Callable[[int], int], round: int = 0) -> float:
    """Things done in a CPU second by `work(round)`, which returns how many it did."""
    start = time.process_time()
    done = work(round)
    return done / (time.process_time() - start)


def beside(what: str, ours: Callable[[int], int], theirs: Callable[[int], int], rounds: int = ROUNDS) -> float:
    """Time the two by turns, after a warm-up, and print the median rates and their ratio."""
    ours(rounds)
    pairs = [(rate(ours, round), rate(theirs, round)) for round in range(rounds)]
    our_rate, their_rate = map(statistics.median, zip(*pairs, strict=True))
    print(f"{what}: {our_rate:,.0f}/s against {their_rate:,.0f}/s, {our_rate / their_rate:.3g} times", flush=True)
    return our_rate / their_rate


def simple_bot_hands(seed: int, hands: int = 1_000) -> int:
    """OpenSpiel's simple bot against itself, in its C++ loop."""
    bots = [pyspiel.make_simple_gin_rummy_bot(GAME.get_parameters(), seat) for seat in range(2)]
    for hand in range(hands):
        pyspiel.evaluate_bots(BLANK.clone(), bots, seed * hands + hand)
    return hands


def random_decisions(seed: int, hands: int = 500) -> int:
    """Random play in OpenSpiel's C++ loop, counting the players' decisions."""
    bots = [pyspiel.make_uniform_random_bot(seat, seed + seat) for seat in range(2)]
    states = [BLANK.clone() for _ in range(hands)]
    for hand, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed * hands + hand)
    # A chance move deals each card that has left the stock, and counting those costs OpenSpiel's side little.
    return sum(state.move_number() - (52 - state.stock_size()) for state in states)


def machine() -> str:
    return f"{platform.machine()}, Python {platform.python_version()}, OpenSpiel {pyspiel.__version__}"


def run_parts(description: str, parts: dict[str, Callable[[], None]]) -> None:
    """Run a benchmark's parts in order, or those that `--only` names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    wanted = parser.parse_args().only
    print(machine())
    for name, part in parts.items():
        if name in wanted:
            part()
