"""A compiled agent reads the same facts as a Python one."""

from collections import Counter

import numba
import numpy as np
import pytest

from rummy_env import compiled as c
from rummy_env._rules.cards import CODES, NAMES, names_in
from tests.env.melding.positions import Position


@numba.njit
def read(views, card):
    view = views[0]
    masks = c.hand(view), c.discardable(view), c.wilds(view), c.layoffs(view), c.loose(view), c.unseen(view)
    numbers = c.copies(view, card), c.unseen_copies(view, card), c.card_value(view, card), c.left_by_lay_down(view)
    seat = c.seat(view)
    facts = c.meld_count(view), c.calls_left(view, seat), c.kentucky(view), c.known(view, seat)
    return masks, numbers, facts, c.has_opened(view, seat), c.meld(view, 0).astype(np.int64)


def test_readers():
    view = Position("kalooki-51", "KS KS KD KC 8H 2C", ("5H 6H JK=7H",)).game().view()
    masks, numbers, facts, opened, meld = read(view._records, CODES["KS"])
    hand, discardable, wilds, layoffs, loose, unseen = (" ".join(names_in(mask)) for mask in masks)
    assert hand == discardable == "2C KC KD 8H KS"
    assert (wilds, layoffs, loose) == ("JK", "4H 8H JK", "2C 8H KS")
    assert set(unseen.split()) == set(Counter(view.rules.pack) - Counter(view.hand + view.discard_pile))
    assert (numbers, facts, opened) == ((2, 0, 10, 2), (1, 0, -1, 0), True)
    assert [NAMES[card] for card in meld] == ["5H", "6H", "JK"]
    with pytest.raises(IndexError, match="no such card"):
        read(view._records, 64)
