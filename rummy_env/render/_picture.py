"""Games and views as pictures. The size depends on the rules alone, so a game's pictures make a film."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from rummy_env._family.view import BaseView
from rummy_env._rules.outcomes import Arrangement, Outcome
from rummy_env.render._faces import BACK, HEIGHT, WIDTH, face, font
from rummy_env.render._text import count_text, dropped_text, heading_lines, outcome_text

_FELT, _CHALK, _GOLD = "#1E6045", "#E8F1EB", "#FFD666"
_WIDE, _MARGIN, _CAPTION = 960, 20, 26
_ROW = _CAPTION + HEIGHT + 14
_TOP = 48
_GAP = 14  # between groups of cards
_TABLE_ROWS = 2
_MELD_STEP, _HAND_STEP = 20, 48

Groups = Sequence[Sequence[str]]


class _Felt:
    def __init__(self, rows: int) -> None:
        self.image = Image.new("RGB", (_WIDE, _TOP + rows * _ROW + 8), _FELT)

    def write(self, x: float, y: float, text: str, colour: str = _CHALK, bold: bool = False) -> None:
        ImageDraw.Draw(self.image).text((x, y), text, colour, font(15, bold))

    def lay(self, row: int, groups: Groups, step: float, left: float = _MARGIN) -> list[float]:
        """Lay out groups of overlapping cards, closer together if they would not fit. Return where each begins."""
        groups = [group for group in groups if group]
        needed = sum(step * (len(group) - 1) + WIDTH + _GAP for group in groups) - WIDTH - _GAP
        squeeze, starts = min(1.0, (_WIDE - _MARGIN - WIDTH - left) / max(needed, 1)), []
        for group in groups:
            starts.append(left)
            for card in group:
                self.image.paste(face(card), (round(left), _TOP + row * _ROW + _CAPTION), face(card))
                left += squeeze * step
            left += squeeze * (WIDTH + _GAP - step)
        return starts

    def caption(self, row: int, text: str, left: float = _MARGIN, stressed: bool = False) -> None:
        self.write(left, _TOP + row * _ROW + 4, text, _GOLD if stressed else _CHALK, stressed)


def _draw_piles(felt: _Felt, view: BaseView) -> None:
    felt.caption(0, f"Stock: {view.stock_size}")
    felt.lay(0, [[BACK] * min(view.stock_size, 3)], 3)
    felt.caption(0, "Discards, top last", left=130)
    shown = view.rules.spec.max_held if view.rules.take_discard == "deep" else 32 if view.rules.spec.has_cut else 36
    felt.lay(0, [view.discard_pile[-shown:]], _MELD_STEP, left=130)
    if view.rules.spec.has_cut:
        felt.caption(0, "Cut", left=_WIDE - _MARGIN - WIDTH)
        felt.lay(0, [[view.details["cut"]]], 0, left=_WIDE - _MARGIN - WIDTH)


def _draw_table(felt: _Felt, view: BaseView) -> None:
    in_a_row = max(6, math.ceil(len(view.table) / _TABLE_ROWS))
    for row in range(_TABLE_ROWS):
        melds = view.table[row * in_a_row : (row + 1) * in_a_row]
        for place, left in enumerate(felt.lay(1 + row, melds, _MELD_STEP), start=row * in_a_row):
            felt.caption(1 + row, f"Meld {place}" if in_a_row < 10 else str(place), left)
    if not view.table:
        felt.caption(1, "No melds yet")


def _open_hand(hand: Arrangement) -> tuple[Groups, str]:
    if hand.dropped:
        return [], "dropped"
    laid_off = f" after laying off {len(hand.laid_off)}" if hand.laid_off else ""
    worth = f"deadwood {hand.deadwood}{laid_off}" if hand.distance is None else count_text(hand)
    return [*hand.melds, hand.laid_off, hand.unmelded], worth


def _hand(view: BaseView, outcome: Outcome | None, seat: int) -> tuple[Groups, str]:
    """A seat's cards as they may be seen, and a few words on them."""
    if outcome:
        groups, words = _open_hand(outcome.hands[seat])
        words = words if view.hand_sizes[seat] or not view.rules.pool else "out"
        return groups, f"{words}, scores {outcome.scores[seat]:+g}"
    if seat == view.seat:
        groups, words = _open_hand(view._arranged())
        return groups, words + dropped_text(view, seat)
    size, known = view.hand_sizes[seat], view.known[seat]
    return [known, [BACK] * (size - len(known))], f"{size} card{'s' * (size != 1)}{dropped_text(view, seat)}"


def drawn(views: Sequence[BaseView], outcome: Outcome | None = None) -> Image.Image:
    """What one seat knows or, given every seat's view, a game with each hand face up."""
    view, players = views[0], views[0].rules.players
    first_hand = 1 + _TABLE_ROWS * view.rules.spec.has_table
    felt, heading = _Felt(first_hand + players), heading_lines(view)
    if outcome:
        heading[0] = f"{view.rules.name}. {outcome_text(view.rules, outcome).splitlines()[0]}"
    felt.write(_MARGIN, 8, heading[0], bold=True)
    felt.write(_MARGIN, 28, "   ".join(heading[1:]))
    _draw_piles(felt, view)
    if first_hand > 1:
        _draw_table(felt, view)
    for seat in range(players):
        groups, words = _hand(views[seat % len(views)], outcome, seat)
        felt.caption(first_hand + seat, f"Seat {seat}: {words}", stressed=seat == view.mover)
        felt.lay(first_hand + seat, groups, _HAND_STEP)
    return felt.image
