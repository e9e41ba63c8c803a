"""The inputs of the belief network: what became of the cards around one card, as it bears on one opponent.

Each of a card's *features* sets one input, its *clue*, to 1. Networks of versions 1 and 2 read only the first features.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from rummy_agents._core.family_kernels import hidden_in
from rummy_env._kernel.cards import (
    JOKER,
    NO_CARDS,
    PACK,
    RANKS,
    Card,
    Cards,
    count,
    each,
    in_runs,
    in_sets,
    meldable,
    of_rank,
    only,
    rank_of,
)
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DISCARD, FAMILY_ACTIONS, ViewStruct, integers, read_event
from rummy_env.compiled._shared import hand, known, unseen

STATUSES, DETAILS = 8, 16
OFF_THE_EDGE, GONE, UNSEEN, MINE, DECLINED, THROWN, JUST_THROWN, THEIRS = range(STATUSES)
# A card's *detail* is its status, unless it is one of these. The last three are known to be the opponent's.
LAST_THROWN, LATELY_THROWN, JUST_DECLINED, LONG_DECLINED, SHOWN, IN_MELD, FOR_RUN, FOR_SET = range(STATUSES, DETAILS)
_MARGIN = 3
_LATELY = 4  # discards

_FIRST_SIZES = (*[STATUSES**3] * 4, STATUSES * 14, 16 * 14, 16 * 8, 14 * 14, 14 * 14, 32)
_SIZES = (*_FIRST_SIZES, *[DETAILS**2] * 3, *[45 * STATUSES] * 2, 64)
FIRST_FEATURES, FIRST_CLUES, FEATURES, CLUES = len(_FIRST_SIZES), sum(_FIRST_SIZES), len(_SIZES), sum(_SIZES)
_STARTS = tuple(accumulate(_SIZES, initial=0))
_BELOW, _ABOVE, _ASTRIDE, _SAME_RANK, _ITSELF, _TURN, _SHOWN, _LAST, _BEFORE_LAST, _SIZE = _STARTS[:FIRST_FEATURES]
_DETAIL_BELOW, _DETAIL_ABOVE, _DETAIL_OF_RANK, _RANK_BELOW, _RANK_ABOVE, _MATES = _STARTS[FIRST_FEATURES:-1]

EVIDENCE = [
    *integers("last before_last"),  # the ranks that the opponent threw, or 13 for no card or a joker
    *integers("turn shown hidden"),
    *integers("may_run beside_theirs beside_thrown"),  # unseen cards
    ("card_status", np.int8, (64 + 2 * _MARGIN,)),
    ("card_detail", np.int8, (64 + 2 * _MARGIN,)),
    ("rank_status", np.int8, (17,)),  # how many of each rank are unseen, theirs and unwanted, after a spare place
]


@kernel
def _mark(marks: np.ndarray, cards: Cards, mark: int) -> None:
    for card in each(cards & PACK):
        marks[_MARGIN + card] = mark


@kernel
def _note_ranks(missing: Cards, theirs: Cards, thrown: Cards, declined: Cards, evidence: Any) -> None:
    for rank in range(RANKS):
        held, unwanted = min(count(of_rank(theirs, rank)), 2), min(count(of_rank(thrown | declined, rank)), 2)
        evidence.rank_status[1 + rank] = (count(of_rank(missing, rank)) * 3 + held) * 3 + unwanted
    evidence.may_run = missing & in_runs(missing | theirs)
    evidence.beside_theirs = missing & (theirs << 1 | theirs >> 1)
    evidence.beside_thrown = missing & (thrown << 1 | thrown >> 1)


@kernel
def gather_evidence(view: ViewStruct, seat: int, evidence: Any) -> None:
    """Fill the EVIDENCE about one opponent."""
    evidence.last = evidence.before_last = 13
    last = recent = lately = just_offered = offered = NO_CARDS
    found = 0
    for at in range(view.log_size - 1, -1, -1):
        mover, action, card, _ = read_event(view.log[at])
        if DISCARD <= action < FAMILY_ACTIONS and mover != seat:
            just_offered, offered = just_offered | only(card) * (found <= 1), offered | only(card)
        elif DISCARD <= action < FAMILY_ACTIONS:
            found, lately = found + 1, lately | only(card)
            if found == 1:
                evidence.last, last, recent = rank_of(card), lately, lately
            elif found == 2:
                evidence.before_last, recent = rank_of(card), lately
            elif found == _LATELY:
                break
    status, detail = evidence.card_status[:], evidence.card_detail[:]
    mine, missing, theirs = hand(view), unseen(view) & PACK, known(view, seat) & PACK
    thrown, declined = view.thrown[seat] & PACK, view.declined[seat] & PACK
    status[:] = OFF_THE_EDGE
    _mark(status, ~mine & ~missing, GONE)
    _mark(status, missing, UNSEEN)
    _mark(status, mine, MINE)
    _mark(status, declined, DECLINED)
    _mark(status, thrown, THROWN)
    _mark(status, recent, JUST_THROWN)
    _mark(status, theirs, THEIRS)
    for place in range(len(status)):
        detail[place] = status[place]
    _mark(detail, known(view, view.seat), SHOWN)
    _mark(detail, declined & ~thrown & ~offered, LONG_DECLINED)
    _mark(detail, declined & just_offered, JUST_DECLINED)
    _mark(detail, lately & ~recent, LATELY_THROWN)
    _mark(detail, last, LAST_THROWN)
    _mark(detail, theirs, THEIRS)
    _mark(detail, theirs & ~in_runs(missing | theirs), FOR_SET)
    _mark(detail, theirs & ~in_sets(missing | theirs), FOR_RUN)
    _mark(detail, meldable(theirs), IN_MELD)
    _note_ranks(missing, theirs, thrown, declined, evidence)
    evidence.turn = min(view.turns // view.rules.players, 15)
    evidence.hidden = hidden_in(view, seat)
    evidence.shown = view.sizes[seat] - evidence.hidden


@kernel
def _of_its_rank(marks: np.ndarray, card: Card) -> tuple[int, int, int]:
    """The marks of the three other suits, in order."""
    a, b, c = marks[_MARGIN + (card ^ 16)], marks[_MARGIN + (card ^ 32)], marks[_MARGIN + (card ^ 48)]
    low, high = min(a, b, c), max(a, b, c)
    return low, a + b + c - low - high, high


@kernel
def write_clues(evidence: Any, card: Card, clues: np.ndarray) -> None:
    """One card's clues: all of them, or the first, as there is room."""
    status, detail, at, rank = evidence.card_status[:], evidence.card_detail[:], _MARGIN + card, rank_of(card)
    low, middle, high = _of_its_rank(status, card)
    down, up = (0, 0) if card == JOKER else (status[at - 1], status[at + 1])
    clues[0] = _BELOW + (down * STATUSES + status[at - 2]) * STATUSES + status[at - 3] if down else _BELOW
    clues[1] = _ABOVE + (up * STATUSES + status[at + 2]) * STATUSES + status[at + 3] if up else _ABOVE
    clues[2] = _ASTRIDE + (min(down, up) * STATUSES + max(down, up)) * STATUSES + high
    clues[3] = _SAME_RANK + (low * STATUSES + middle) * STATUSES + high
    clues[4] = _ITSELF + status[at] * 14 + rank
    clues[5] = _TURN + evidence.turn * 14 + rank
    clues[6] = _SHOWN + evidence.turn * 8 + min(evidence.shown, 7)
    clues[7] = _LAST + evidence.last * 14 + rank
    clues[8] = _BEFORE_LAST + evidence.before_last * 14 + rank
    clues[9] = _SIZE + min(evidence.hidden, 31)
    if len(clues) == FIRST_FEATURES:
        return
    _, middle, high = _of_its_rank(detail, card)
    clues[10] = _DETAIL_BELOW + detail[at - 1] * DETAILS + detail[at - 2] if down else _DETAIL_BELOW
    clues[11] = _DETAIL_ABOVE + detail[at + 1] * DETAILS + detail[at + 2] if up else _DETAIL_ABOVE
    clues[12] = _DETAIL_OF_RANK + middle * DETAILS + high
    # A neighbour that can make no set is likelier to be held for a run, and likewise for the cards of its own rank.
    clues[13] = _RANK_BELOW + evidence.rank_status[rank] * STATUSES + down if down else _RANK_BELOW
    clues[14] = _RANK_ABOVE + evidence.rank_status[rank + 2] * STATUSES + up if up else _RANK_ABOVE
    mates = of_rank(PACK, rank) & ~only(card)
    running, wanted = count(mates & evidence.may_run), count(mates & evidence.beside_theirs)
    clues[15] = _MATES + (running * 4 + wanted) * 4 + count(mates & evidence.beside_thrown)
