"""Lines of play, as the agent sees them: its own cards and every public move.

A line holds a whole pack and legal moves, so the engine can play it. The cards that the agent has not seen lie in any
order, and are exchanged as the line goes on to show them.
"""

from itertools import combinations
from typing import Any

import numpy as np

from rummy_env._games.knocking.kernel.deadwood import deadwood
from rummy_env._games.knocking.kernel.showdown import show_down
from rummy_env._kernel.cards import NO_CARDS, Card, count, each, has, including, lowest
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DRAW, State, discard, integers, top_of_pile
from rummy_env._kernel.play import deal_pack, start, step

MOST_CARDS = 16
MOST_TURNS = 10  # for each player
DEALER = 1  # so seat 0 plays first

LINE = np.dtype(
    [
        ("pack", np.int8, (MOST_CARDS,)),
        ("moves", np.uint8, (4 * MOST_TURNS + 2,)),  # two a turn, and two passes on the up-card
        ("stream", np.int32),  # the number of the agent's random stream
        ("node", np.int32),  # the same in lines whose public moves are the same
        ("weight", np.float64),  # the chance of the agent's draws and choices
    ],
    align=True,
)
# At the end of a line: the agent's hand, the pile, the cards that the mover may not discard, and the top discard.
FACTS = np.dtype(integers("hand piled barred top"))


def first_lines(cards: list[Card], upcard: Card, seat: int, hand_size: int, samples: int) -> np.ndarray:
    """So many lines for each hand that the agent could be dealt, each with a random stream of its own."""
    packs = []
    for hand in combinations([card for card in cards if card != upcard], hand_size):
        rest = [card for card in cards if card != upcard and card not in hand]
        hands = (hand, rest[:hand_size])
        packs += [[*hands[seat], *hands[1 - seat], upcard, *rest[hand_size:]]] * samples
    lines = np.zeros(len(packs), LINE)
    lines["pack"][:, : len(cards)], lines["weight"] = packs, 1.0
    lines["stream"] = np.arange(len(lines)) + cards.index(upcard) * len(lines)
    return lines


@kernel
def _replay(state: State, line: Any, depth: int) -> None:
    start(state, line.stream, 0)
    for place in range(state.live_view.rules.pack_size):
        state.pack[place] = line.pack[place]
    state.live_view.dealer = DEALER
    deal_pack(state)
    for move in range(depth):
        step(state, line.moves[move])


@kernel
def replay(states: np.ndarray, lines: np.ndarray, depth: int) -> None:
    """Deal each line in a state of its own, and make its first `depth` moves."""
    for row in range(len(lines)):
        _replay(states[row], lines[row], depth)


@kernel
def write_facts(states: np.ndarray, lines: np.ndarray, depth: int, seat: int, facts: np.ndarray) -> None:
    state, view = states[0], states[0].live_view
    for row in range(len(lines)):
        _replay(state, lines[row], depth)
        facts[row].hand, facts[row].piled = state.hands[seat], view.piled
        facts[row].barred, facts[row].top = view.hand & ~view.discardable, top_of_pile(view)


@kernel
def _exchange(line: Any, size: int, one: Card, other: Card) -> None:
    for place in range(size):
        if line.pack[place] == one:
            line.pack[place] = other
        elif line.pack[place] == other:
            line.pack[place] = one


@kernel
def show_a_card(states: np.ndarray, lines: np.ndarray, depth: int, seat: int, longer: np.ndarray) -> int:
    """Write the lines in which the agent, in `seat`, draws each card that it might, or sees each discard that it might.

    Which it is depends on who is to move. Returns the number of lines written.
    """
    state, view, written = states[0], states[0].live_view, 0
    size = view.rules.pack_size
    for row in range(len(lines)):
        _replay(state, lines[row], depth)
        unseen = hidden = state.hands[1 - seat] & ~view.known[1 - seat]
        for place in range(size - view.stock_size, size):
            unseen = including(unseen, state.pack[place])
        if view.mover == seat:
            cards, stand_in = unseen, int(state.pack[size - view.stock_size])
        else:
            cards, stand_in = view.discardable | (unseen if hidden else NO_CARDS), lowest(hidden)
        for card in each(cards):
            longer[written] = lines[row]
            line = longer[written]
            line.moves[depth] = DRAW if view.mover == seat else discard(card)
            if has(unseen, card):
                _exchange(line, size, card, stand_in)
            written += 1
    return written


@kernel
def write_knocks(states: np.ndarray, lines: np.ndarray, hands: np.ndarray, others: np.ndarray, won: np.ndarray) -> None:
    """What a knock with each of `hands` wins from each of `others`, under the first line's up-card.

    It is 0 where they share a card, and NaN if that hand has too much deadwood. A hand with a card more is a big gin.
    """
    state, view = states[0], states[0].live_view
    for row, hand in enumerate(hands):
        for column, other in enumerate(others):
            if not hand & other:
                _replay(state, lines[0], 0)
                if deadwood(hand) > (view.knock_limit if count(hand) == count(other) else 0):
                    won[row, :] = np.nan
                    break
                state.hands[0], state.hands[1] = hand, other
                show_down(view, state.hands, 0)
                won[row, column] = view.scores[0]
