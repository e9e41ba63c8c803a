"""What a best response wins, by a walk over the tree of public moves (as in Johanson and others, 2011).

A *node* is one sequence of public moves. Going down, each node has the agent's lines that lead to it. Coming back, it
has a value for each hand that the responder might hold: the points that it wins with best play, summed over those
lines that fit beside its hand, each times its chance. The responder therefore never chooses by a card that it cannot
see. Its own past draws tell it nothing more, since each is still in its hand or was discarded in public.

Nodes are taken in batches, in which the moves differ only in their cards. Values are by estimate, node and hand.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from rummy_env._game.setup import Setup
from rummy_env._games.knocking.kernel.state import BIG_GIN, DISCARDING, KNOCK
from rummy_env._kernel.cards import Card
from rummy_env._kernel.layout import DISCARD, DRAW, NOBODY, PASS, TAKE, discard
from rummy_env._rules.cards import CODES
from rummy_experiments._games.knocking.exact import lines as line
from rummy_experiments._games.knocking.exact.questioning import Questioner

_MOST_NODES, _MOST_LINES = 256, 50_000  # in a batch, roughly
_KINDS = (DRAW, TAKE, PASS, DISCARD, KNOCK, BIG_GIN)  # the first id of each kind of move

# An agent that draws on its random stream is sampled, and the samples are split in two halves. There are then five
# estimates: a response to all the samples, one to each half, and each of the last two as played against the other half.
_HALVES = np.array([[0.5, 0.5], [1, 0], [0, 1], [0, 1], [1, 0]])  # the samples on which each is scored
_CHOOSERS = [0, 1, 2, 1, 2]  # the estimate by which each chooses its moves


class Walk:
    """The hands with one up-card, and the agent in one seat. It plays each starting hand with `samples` streams.

    Attributes:
        halves_differ: whether the two halves of the samples were anywhere played differently.
    """

    def __init__(self, setup: Setup, questioner: Questioner, seat: int, upcard: Card, samples: int) -> None:
        self._questioner, self._seat, self._samples, self.halves_differ = questioner, seat, samples, False
        self._cards, self._size = [CODES[card] for card in setup.rules.pack], setup.rules.hand_size
        self._states = setup.states(1, 0)
        self._view = self._states[0]["live_view"]
        self._choosers = _CHOOSERS if samples > 1 else [0]
        self._first = line.first_lines(self._cards, upcard, seat, self._size, samples)
        self._hands, self._drawn_hands = (
            np.sort([sum(1 << card for card in hand) for hand in combinations(self._cards, size)])
            for size in (self._size, self._size + 1)
        )
        self._knocks, self._big_gins = self._won_by(self._hands), self._won_by(self._drawn_hands)
        self._has_big_gin = setup.rules.big_gin_bonus is not None

    def _won_by(self, hands: np.ndarray) -> np.ndarray:
        won = np.zeros((len(hands), len(self._hands)))
        line.write_knocks(self._states, self._first, hands, self._hands, won)
        return won

    def points(self) -> tuple[float, float]:
        """The responder's points a hand: against samples that it has not met, and against those that it has."""
        rest = len(self._cards) - 1
        deals = math.comb(rest, self._size) * math.comb(rest - self._size, self._size)
        points = self._values(self._first, 0, ()).sum(axis=(1, 2)) / deals
        return float(points[-2:].mean()), float(points[0])

    def _values(self, lines: np.ndarray, depth: int, asked: tuple[int, ...]) -> np.ndarray:
        """The values of a batch of nodes, whose lines are in order of node. `asked` are the agent's earlier depths."""
        facts = self._facts(lines[np.flatnonzero(np.diff(lines["node"], prepend=-1))], depth)
        mover, is_discarding = int(self._view["mover"]), self._view["phase"] == DISCARDING
        hands = self._drawn_hands if mover == 1 - self._seat and is_discarding else self._hands
        values = np.zeros((len(self._choosers), len(facts), len(hands)))
        if mover == self._seat:
            self._add_agents_moves(values, lines, depth, asked)
        elif mover != NOBODY:
            (self._choose_discard if is_discarding else self._choose_draw)(values, lines, depth, asked, facts)
        elif self._view["knocker"] == self._seat:
            is_big = lines["moves"][0, depth - 1] == BIG_GIN
            held, won = (self._drawn_hands, self._big_gins) if is_big else (self._hands, self._knocks)
            values -= self._chances(lines, depth, held) @ np.nan_to_num(won)
        return values * (facts["piled"][:, None] & hands == 0)

    def _facts(self, lines: np.ndarray, depth: int) -> np.ndarray:
        """This also leaves `_view` at the last line's end."""
        facts = np.empty(len(lines), line.FACTS)
        line.write_facts(self._states, lines, depth, self._seat, facts)
        return facts

    def _chances(self, lines: np.ndarray, depth: int, hands: np.ndarray) -> np.ndarray:
        """By estimate, node and hand, the chance of the lines in which the agent now holds that hand."""
        shape = (2, lines["node"][-1] + 1, len(hands))
        half, held = lines["stream"] % self._samples % 2, np.searchsorted(hands, self._facts(lines, depth)["hand"])
        places = np.ravel_multi_index((half, lines["node"], held), shape)
        halves = np.bincount(places, lines["weight"], math.prod(shape)).reshape(shape)
        if self._samples == 1:
            return halves[:1]
        halves /= np.bincount(np.arange(self._samples) % 2)[:, None, None]
        self.halves_differ |= not np.allclose(halves[0], halves[1], rtol=1e-9, atol=0)
        return np.tensordot(_HALVES, halves, 1)

    def _showing_a_card(self, lines: np.ndarray, depth: int) -> np.ndarray:
        longer = np.empty(len(lines) * (len(self._cards) - self._size), line.LINE)
        return longer[: line.show_a_card(self._states, lines, depth, self._seat, longer)]

    def _after(
        self, longer: np.ndarray, depth: int, asked: tuple[int, ...]
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For lines that have a move of one kind at `depth`, batches of: the nodes before it, the moves, the values."""
        keys = longer["node"].astype(np.int64) << 8 | longer["moves"][:, depth]
        order = np.argsort(keys, kind="stable")
        keys, starts, nodes = np.unique(keys[order], return_index=True, return_inverse=True)
        batches = np.arange(len(keys)) // _MOST_NODES + starts // _MOST_LINES
        for numbers in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(batches)) + 1):
            span = slice(*np.searchsorted(nodes, [numbers[0], numbers[-1] + 1]))
            batch = longer.take(order[span])
            batch["node"] = nodes[span] - numbers[0]
            yield keys[numbers] >> 8, keys[numbers] & 255, self._values(batch, depth + 1, asked)

    def _merged(self, lines: np.ndarray, depth: int) -> np.ndarray:
        """One line for each node and hand, with the chance of them all."""
        held = np.searchsorted(self._hands, self._facts(lines, depth)["hand"])
        _, firsts, places = np.unique(lines["node"] * len(self._hands) + held, return_index=True, return_inverse=True)
        merged = lines.take(firsts)
        merged["weight"] = np.bincount(places, lines["weight"])
        return merged

    def _add_agents_moves(self, values: np.ndarray, lines: np.ndarray, depth: int, asked: tuple[int, ...]) -> None:
        asked, stock_size = (*asked, depth), int(self._view["stock_size"])
        if self._view["phase"] != DISCARDING and self._questioner.forgets_its_draws:
            lines = self._merged(lines, depth)
        answers = self._questioner.answers(lines, asked)
        kinds = np.searchsorted(_KINDS, answers["action"], side="right") - 1
        for kind in np.unique(kinds):
            chosen = answers[kinds == kind]
            longer = lines.take(chosen["line"])
            longer["moves"][:, depth] = chosen["action"]
            longer["weight"] *= chosen["chance"]
            if _KINDS[kind] == DRAW:
                longer["weight"] /= stock_size
                longer = self._showing_a_card(longer, depth)
            for before, _, after in self._after(longer, depth, asked):
                nodes, starts = np.unique(before, return_index=True)
                values[:, nodes] += np.add.reduceat(after, starts, axis=1)

    def _keep_better(self, best: np.ndarray, other: np.ndarray, is_legal: np.ndarray | bool = True) -> np.ndarray:
        return np.where((other > best)[self._choosers] & is_legal, other, best)

    def _choose_draw(
        self, values: np.ndarray, lines: np.ndarray, depth: int, asked: tuple[int, ...], facts: np.ndarray
    ) -> None:
        stock_size, values[:] = int(self._view["stock_size"]), -np.inf
        for action in self._view["legal"][: self._view["legal_count"]].tolist():
            longer = lines.copy()
            longer["moves"][:, depth] = action
            after = option = np.concatenate([found for *_, found in self._after(longer, depth, asked)], axis=1)
            if action != PASS:
                option = np.zeros_like(values)
                for card in self._cards:
                    holding, without = self._holding(card)
                    chance = 1 / stock_size if action == DRAW else (facts["top"] == card)[:, None]
                    option[:, :, without] += chance * after[:, :, holding]
            values[:] = self._keep_better(values, option)

    def _holding(self, card: Card) -> tuple[np.ndarray, np.ndarray]:
        """The places of the drawn hands that hold a card, and of the same hands without it."""
        holding = np.flatnonzero(self._drawn_hands >> card & 1)
        return holding, np.searchsorted(self._hands, self._drawn_hands[holding] - (1 << card))

    def _choose_discard(
        self, values: np.ndarray, lines: np.ndarray, depth: int, asked: tuple[int, ...], facts: np.ndarray
    ) -> None:
        played_on = np.zeros((len(values), len(facts), len(self._cards), len(self._hands)))
        discards = np.array([discard(card) for card in self._cards])
        self._facts(self._showing_a_card(lines[:1], depth), depth + 1)
        if self._view["mover"] != NOBODY:  # or else any discard ends the hand, with no score
            for before, moves, after in self._after(self._showing_a_card(lines, depth), depth, asked):
                played_on[:, before, (moves[:, None] == discards).argmax(axis=1)] = after
        chances, values[:] = self._chances(lines, depth, self._hands), -np.inf
        for place, card in enumerate(self._cards):
            holding, without = self._holding(card)
            best, can_knock = played_on[:, :, place, without], np.flatnonzero(~np.isnan(self._knocks[without, 0]))
            won = self._knocks[without[can_knock]] * (self._hands >> card & 1 == 0)
            best[:, :, can_knock] = self._keep_better(best[:, :, can_knock], chances @ won.T)
            is_legal = (facts["barred"] >> card & 1 == 0)[:, None]
            values[:, :, holding] = self._keep_better(values[:, :, holding], best, is_legal)
        if self._has_big_gin:
            values[:] = self._keep_better(values, chances @ self._big_gins.T)  # NaN is never the better
