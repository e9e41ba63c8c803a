"""Who wins a hand of Gin or Knock Rummy, and who pays what."""

import numpy as np

from rummy_env._games.knocking.kernel.deadwood import WORST, deadwood, value
from rummy_env._games.knocking.kernel.habits import note_habits
from rummy_env._games.knocking.kernel.layoff import defend, lay_out
from rummy_env._kernel.cards import NO_CARDS, Cards, count
from rummy_env._kernel.compiler.jit import kernel, linked_kernel
from rummy_env._kernel.layout import GIN, KNOCKED, NOBODY, STOCK, UNDERCUT, ViewStruct, end_hand, left_of


@kernel
def open_to_layoffs(view: ViewStruct, hands: np.ndarray, knocker: int) -> tuple[Cards, Cards]:
    """The sets and runs on which opponents may lay off: none in Knock Rummy, or after gin."""
    if view.rules.is_gin and deadwood(hands[knocker]):
        return lay_out(hands[knocker], view.rules.pack_cards)
    return NO_CARDS, NO_CARDS


@kernel
def _gin_winner(view: ViewStruct, counts: np.ndarray, knocker: int) -> int:
    rival = seat = left_of(view, knocker)
    while seat != knocker:
        if counts[seat] < counts[rival]:
            rival = seat
        seat = left_of(view, seat)
    tied = counts[rival] == counts[knocker] > 0
    return rival if counts[rival] < counts[knocker] or (tied and view.rules.tie_undercuts) else knocker


@kernel
def _share_knock_rummy(view: ViewStruct, counts: np.ndarray, knocker: int, least: float) -> None:
    """The lowest players share the win, but a knocker among them wins only alone or with no deadwood."""
    rivals = 0
    for seat in range(view.rules.players):
        rivals += seat != knocker and counts[seat] == least
    if knocker != NOBODY and (counts[knocker] == 0 or not rivals):
        view.wins[knocker] = 1
        return
    for seat in range(view.rules.players):
        if seat != knocker and counts[seat] == least:
            view.wins[seat] = 1 / rivals


@kernel
def pay(view: ViewStruct, knocker: int, is_big_gin: bool) -> int:
    """Turn each seat's deadwood, in `view.scores`, into its score, mark the winners, and return the ending."""
    rules, counts, least = view.rules, view.scores, float(WORST)
    for seat in range(rules.players):
        least = min(least, counts[seat])
    if rules.is_gin:
        view.wins[_gin_winner(view, counts, knocker)] = 1
    else:
        _share_knock_rummy(view, counts, knocker, least)

    bonus = penalty = 0
    if knocker == NOBODY:
        ending = STOCK
    elif not view.wins[knocker]:
        ending = UNDERCUT
        penalty = rules.undercut_bonus if rules.is_gin or counts[knocker] > least else 0
    elif counts[knocker]:
        ending, bonus = KNOCKED, rules.knock_bonus
    else:
        ending = GIN
        bonus = rules.big_gin_bonus if is_big_gin else rules.gin_bonus

    pot = 0.0
    for seat in range(rules.players):
        paid = 0.0 if view.wins[seat] else counts[seat] - least + bonus + (penalty if seat == knocker else 0)
        paid *= 1 + view.doubled
        view.scores[seat] = 0.0 - paid
        pot += paid
    for seat in range(rules.players):
        view.scores[seat] += pot * view.wins[seat]
    return ending


@linked_kernel
def show_down(view: ViewStruct, hands: np.ndarray, knocker: int) -> None:
    """Score the hands and end the deal. With NOBODY as knocker, Knock Rummy's stock has run out."""
    sets, runs = open_to_layoffs(view, hands, knocker)
    for seat in range(view.rules.players):
        view.scores[seat] = deadwood(hands[seat]) if seat == knocker else value(defend(hands[seat], sets, runs)[1])
        view.known[seat] = hands[seat]
    ending = pay(view, knocker, knocker != NOBODY and count(hands[knocker]) > view.rules.hand_size)
    view.knocker = knocker
    if view.rules.is_match:
        note_habits(view)
    end_hand(view, ending)
