"""Method.

Speeds differ severalfold between machines, so each is given beside OpenSpiel's `gin_rummy`, measured in the same run.

- The two sides are timed by turns for several rounds, after a warm-up, and the medians are compared.
- Rates are for one core. They are taken by the process's CPU time, so work on other threads counts. The ratios
  too depend on the processor, by up to a factor of two.
- Our side of a simulation is the whole of `simulate`: dealing, checking each action, lay-offs, scoring, a row for each
  hand and the summary.
- OpenSpiel's side is its own C++ loop, `evaluate_bots`, with its own C++ bots: its simple bot where hands are counted,
  and its random bot where decisions are. Its start states are cloned, since making a new one is slow. Its chance moves
  are not counted as decisions.
- The games and bots are close, and not the same. OpenSpiel's [rules differ](../../docs/games/gin.md#presets) in three
  small ways, and its players lay their melds by explicit moves.
"""

import statistics
import time
from collections.abc import Callable

import pyspiel
from figures import Row

GAME = pyspiel.load_game("gin_rummy")
BLANK = GAME.new_initial_state()
ROUNDS = 5


def rate(work: Callable[[int], int], round: int = 0) -> float:
    """Things done in a CPU second by `work(round)`, which returns how many it did."""
    start = time.process_time()
    done = work(round)
    return done / (time.process_time() - start)


def beside(
    what: str, ours: Callable[[int], int], theirs: Callable[[int], int], rounds: int = ROUNDS, name: str = "OpenSpiel"
) -> Row:
    """Time the two by turns, after a warm-up, and give the median rates and their ratio."""
    ours(rounds)
    pairs = [(rate(ours, round), rate(theirs, round)) for round in range(rounds)]
    our_rate, their_rate = map(statistics.median, zip(*pairs, strict=True))
    return {"work": what, "a second": our_rate, name: their_rate, "times": our_rate / their_rate}


def simple_bot_hands(seed: int, hands: int = 400) -> int:
    """OpenSpiel's simple bot against itself, in its C++ loop."""
    bots = [pyspiel.make_simple_gin_rummy_bot(GAME.get_parameters(), seat) for seat in range(2)]
    for hand in range(hands):
        pyspiel.evaluate_bots(BLANK.clone(), bots, seed * hands + hand)
    return hands


def random_decisions(seed: int, hands: int = 250) -> int:
    """Random play in OpenSpiel's C++ loop, counting the players' decisions."""
    bots = [pyspiel.make_uniform_random_bot(seat, seed + seat) for seat in range(2)]
    states = [BLANK.clone() for _ in range(hands)]
    for hand, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed * hands + hand)
    # A chance move deals each card that has left the stock, and counting those costs OpenSpiel's side little.
    return sum(state.move_number() - (52 - state.stock_size()) for state in states)
