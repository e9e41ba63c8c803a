"""Fits the networks of the luck correction, and writes them to rummy_experiments/_luck/weights/.

    python experiments/fit_luck.py [GAME...]

Each is trained to leave the least variance in the corrected score of a hand, as in MIVAT (White and Bowling, 2009). The
seats are filled at random from a pool of agents. Each pair of them learns its own mixture of the network's terms, so
the terms come to span the differences between styles of play.
"""

import sys
import time
from typing import NamedTuple

import numba
import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array

import rummy_agents
from rummy_agents._core.function_pointers import PolicyHandles, refresh
from rummy_agents._core.nn.network import Network
from rummy_agents._core.nn.optimiser import Optimiser
from rummy_agents._core.play_loop import play_hand
from rummy_env import rules
from rummy_env._game.setup import Setup
from rummy_env._kernel.layout import MAX_PLAYERS
from rummy_env._kernel.play import shuffle_pack, start
from rummy_env._kernel.rng import branch
from rummy_experiments._luck.events import EVENTS, MAX_EVENTS, MAX_OUTCOMES, OUTCOME_FEATURES, SITUATION_FEATURES
from rummy_experiments._luck.meter import TERMS, WEIGHTS
from rummy_experiments._luck.trace import list_events

SEED, HANDS_A_BATCH, BATCHES_KEPT, VISITS = 41, 64, 600, 2
LEARNING_RATE, MIXTURE_RATE, WARM_UP = 0.003, 0.02, 50
WIDTHS = (SITUATION_FEATURES + OUTCOME_FEATURES, 96, 32, MAX_PLAYERS * TERMS)
GENERAL_WEIGHT = 0.3  # of the error left by the first term alone, which is all that a lone record can use


class Recipe(NamedTuple):
    """`tables` are presets with their sizes, and `pool` is agents with their shares of the seats."""

    steps: int
    tables: list[tuple[str, int]]
    pool: dict[str, float]


_KNOCKERS = {
    "champion": 5,
    "expert": 4,
    "greedy": 2,
    "simple": 2,
    "greedy:knock=0": 2,
    "greedy:knock=5": 1,
    "random": 0.5,
}
_MELDERS = {"champion": 2, "planner": 4, "greedy": 4, "random": 0.15}
RECIPES = {
    "gin": Recipe(
        6_000, [("gin", 2), ("gin-standard", 2)] * 4 + [("gin-oklahoma", 2), ("gin", 3), ("gin", 4)], _KNOCKERS
    ),
    "knock": Recipe(
        1_500, [("knock", 2)] * 3 + [("knock-standard", 2), ("knock", 3), ("knock", 4), ("knock", 5)], _KNOCKERS
    ),
    "traditional": Recipe(600, [("traditional", players) for players in (2, 2, 3, 2, 4, 2, 6)], _MELDERS),
    "kalooki": Recipe(
        600,
        [("kalooki-51", 2), ("kalooki-40", 2)] * 2 + [("kalooki-40-standard", 2), ("kalooki-51", 3), ("kalooki-40", 5)],
        _MELDERS,
    ),
    "kentucky": Recipe(400, [("kentucky", players) for players in (4, 4, 3, 4, 4, 6)], _MELDERS),
    "basic": Recipe(600, [("basic", players) for players in (2, 2, 3, 2, 4, 2, 6)], _MELDERS),
    "rummy-500": Recipe(600, [("rummy-500", players) for players in (2, 2, 3, 2, 4, 2, 6)], _MELDERS),
    "contract-rummy": Recipe(300, [("contract-rummy", players) for players in (4, 4, 3, 4, 5)], _MELDERS),
    "romme": Recipe(600, [("romme", players) for players in (2, 2, 3, 2, 4, 2, 6)], _MELDERS),
    "indian": Recipe(600, [("indian", players) for players in (2, 2, 3, 2, 4, 2, 6)], _MELDERS),
}


@numba.njit
def _play(states, handles, seatings, first_deal, meter, scores, events_out, outcomes_out):
    """Play a hand for each seating, and append its events to flat arrays. Returns how many events there were."""
    state, events, count = states[0], meter[1][0], 0
    situations, drawers, starts = events_out
    outcomes, surprises = outcomes_out
    for hand, seating in enumerate(seatings):
        players = len(seating)
        start(state, 0, first_deal + hand)
        for seat in range(players):
            refresh(handles[seating[seat]], branch(first_deal + hand, seat))
        play_hand(state, handles, seating)
        scores[hand] = state.live_view.scores[:players]
        meter[0][0].deal_number = first_deal + hand
        shuffle_pack(meter[0][0])
        list_events(state.live_view, meter[0], np.empty((0, 0), np.int8), events)
        row = starts[count]
        for at in range(events.starts[events.count]):
            surprises[row + at] = events.surprises[at]
            for feature in range(OUTCOME_FEATURES):
                outcomes[row + at, feature] = events.outcomes[at, feature]
        for event in range(events.count):
            for feature in range(SITUATION_FEATURES):
                situations[count, feature] = events.situations[event, feature]
            drawers[count], starts[count + 1] = hand * players + events.seats[event], row + events.starts[event + 1]
            count += 1
    return count


class Batch(NamedTuple):
    """Hands of one table. `agents` and `scores` are by hand and seat, and `drawers` indexes those, flattened."""

    table: int
    agents: np.ndarray
    scores: np.ndarray
    situations: np.ndarray
    drawers: np.ndarray
    starts: np.ndarray
    outcomes: np.ndarray
    surprises: np.ndarray


def batches(recipe, rng):
    """Fresh hands, from each table in turn."""
    most = HANDS_A_BATCH * MAX_EVENTS
    events = np.empty((most, SITUATION_FEATURES), np.float32), np.empty(most, int), np.zeros(most + 1, int)
    most = HANDS_A_BATCH * MAX_OUTCOMES
    outcomes, tables = (np.empty((most, OUTCOME_FEATURES), np.float32), np.empty(most, np.float32)), []
    for name, players in recipe.tables:
        played, policies, numbers = rules(name, players=players), [], []
        for number, agent in enumerate(recipe.pool):
            try:
                policies += [rummy_agents.make(agent)._compiled(played)] * players
                numbers.append(number)
            except rummy_agents.AgentError:  # it does not play at this table
                continue
        meter = Setup(played).states(2, SEED), np.zeros(1, EVENTS)
        tables.append((Setup(played).states(1, SEED), PolicyHandles(policies), np.array(numbers), meter))
    for made in range(sys.maxsize):
        table = made % len(tables)
        (states, seated, numbers, meter), players = tables[table], recipe.tables[table][1]
        shares = np.array(list(recipe.pool.values()))[numbers]
        chosen, scores = (
            rng.choice(len(numbers), (HANDS_A_BATCH, players), p=shares / shares.sum()),
            np.empty((HANDS_A_BATCH, players)),
        )
        seatings = chosen * players + np.arange(players)
        count = _play(states, seated.handles, seatings, made * HANDS_A_BATCH, meter, scores, events, outcomes)
        kept = [
            events[0][:count],
            events[1][:count],
            events[2][: count + 1],
            *(each[: events[2][count]] for each in outcomes),
        ]
        yield Batch(recipe.tables.index(recipe.tables[table]), numbers[chosen], scores, *map(np.copy, kept))


class Fit:
    """A network in training, with each pair of agents' mixture of its terms and their mean score at each table."""

    def __init__(self, recipe, scale, rng):
        self.optimiser, self.scale, agents = Optimiser(Network.random(WIDTHS, rng)), scale, len(recipe.pool)
        self.mixtures = rng.normal(0, 0.3, (agents, agents, TERMS)) * (np.arange(TERMS) > 0)
        self.means = np.zeros((len(recipe.tables), agents, agents))
        self.is_sound = np.array([agent != "random" for agent in recipe.pool])

    def learn(self, batch, step, rate):
        """Take one step of gradient descent. Returns the mean squares of the scores, before and after correction."""
        (hands, players), rows, sizes = batch.scores.shape, len(batch.surprises), np.diff(batch.starts)
        activities = self.optimiser.network.activities(np.hstack([batch.situations.repeat(sizes, 0), batch.outcomes]))
        by_drawer = csr_array(
            (batch.surprises, batch.drawers.repeat(sizes), np.arange(rows + 1)), (rows, hands * players)
        )
        by_offset = (by_drawer.T @ activities[-1]).reshape(hands, players, MAX_PLAYERS, TERMS)
        terms = sum(np.roll(by_offset[:, :, offset], offset, axis=1) for offset in range(players))

        pairs = [(batch.agents, np.roll(batch.agents, offset, axis=1)) for offset in range(1, players)]
        mixture = np.eye(TERMS)[0] + np.mean([self.mixtures[pair] for pair in pairs], axis=0)
        scores = batch.scores / self.scale - np.mean([self.means[batch.table][pair] for pair in pairs], axis=0)
        error = (terms * mixture).sum(axis=2) - scores
        term_slopes = error[..., None] * mixture
        term_slopes[..., 0] += (
            GENERAL_WEIGHT * (terms[..., 0] - scores) * self.is_sound[batch.agents].all(axis=1)[:, None]
        )
        for pair in pairs:
            share = rate / LEARNING_RATE / len(pairs) / players
            np.add.at(
                self.means[batch.table], pair, -np.minimum(0.03, 2 / step**0.5 + 0.003) * error / len(pairs) / players
            )
            np.add.at(self.mixtures, pair, -share * MIXTURE_RATE * error[..., None] * terms / players)
        self.mixtures *= 1 - 0.002 * rate / LEARNING_RATE

        slopes = np.zeros_like(by_offset)
        for offset in range(players):
            slopes[:, :, offset] = np.roll(term_slopes, -offset, axis=1) / (hands * players * (players - 1))
        self.optimiser.descend(activities, by_drawer @ slopes.reshape(hands * players, -1), rate)
        return np.mean(scores**2), np.mean(error**2), np.mean((terms[..., 0] - scores) ** 2)

    def weights(self):
        """The network in points, with each term after the first scaled so that its weight is about 1 in a mixture."""
        spreads = np.sqrt(np.mean(self.mixtures**2, axis=(0, 1)))
        factors = self.scale * np.tile([1, *spreads[1:]], MAX_PLAYERS).astype(np.float32)
        *hidden, last = self.optimiser.network.layers
        return Network([*hidden, last * factors]).tensors("luck")


def fit(game):
    recipe, rng, began = RECIPES[game], np.random.default_rng(SEED), time.process_time()
    fitted, fresh = Fit(recipe, rules(recipe.tables[0][0]).spec.usual_score, rng), batches(recipe, rng)
    kept, squares = [], np.zeros(3)
    for step in range(1, recipe.steps + 1):
        rate = LEARNING_RATE * min(1, 1.5 * (1.01 - step / recipe.steps))
        if step % VISITS == 0 and step > WARM_UP:
            fitted.learn(kept[rng.integers(len(kept))], step, rate)
        else:
            kept = [*kept[-BATCHES_KEPT:], next(fresh)]
            found = fitted.learn(kept[-1], step, rate)
            squares += np.array(found) * (kept[-1].table == 0)
        if step % (recipe.steps // 10) == 0:
            cuts, minutes = squares[0] / squares[1:], (time.process_time() - began) / 60
            print(
                f"{game}, {minutes:.1f} CPU-minutes: variance cut {cuts[0]:.2f} times, {cuts[1]:.2f} by the first term",
                flush=True,
            )
            squares[:] = 0
    safetensors.numpy.save_file(fitted.weights(), WEIGHTS / f"{game}.safetensors")


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        fit(name)
