"""Playing cards as small images, drawn with the fonts that come with Matplotlib."""

from functools import cache

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from rummy_env._rules.cards import JOKER_NAME

WIDTH, HEIGHT = 68, 96
BACK = "back"
_FINE = 4  # cards are drawn this much larger and then reduced, which smooths their edges
_SUITS = {"C": ("♣", "#1B1F24"), "D": ("♦", "#C4202F"), "H": ("♥", "#C4202F"), "S": ("♠", "#1B1F24")}
_COURT = {"J": "♞", "Q": "♛", "K": "♚"}

# For each rank, the heights of the pips in each side column and in the middle one, from 0 at the top to 1.
_THREE_DOWN, _FOUR_DOWN = (0, 1 / 2, 1), (0, 1 / 3, 2 / 3, 1)
_PIPS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "2": ((), (0, 1)),
    "3": ((), _THREE_DOWN),
    "4": ((0, 1), ()),
    "5": ((0, 1), (1 / 2,)),
    "6": (_THREE_DOWN, ()),
    "7": (_THREE_DOWN, (1 / 4,)),
    "8": (_THREE_DOWN, (1 / 4, 3 / 4)),
    "9": (_FOUR_DOWN, (1 / 2,)),
    "T": (_FOUR_DOWN, (1 / 6, 5 / 6)),
}


@cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(findfont(f"DejaVu Sans:weight={'bold' if bold else 'normal'}"), size)


def _write(card: Image.Image, x: float, y: float, text: str, size: int, colour: str, bold: bool = False) -> None:
    ImageDraw.Draw(card).text((_FINE * x, _FINE * y), text, colour, font(_FINE * size, bold), anchor="mm")


def _panel(card: Image.Image, inset: tuple[int, int], fill: str, outline: str) -> None:
    x, y = (_FINE * side for side in inset)
    ImageDraw.Draw(card).rounded_rectangle((x, y, card.width - 1 - x, card.height - 1 - y), 5 * _FINE, fill, outline, 4)


def _half(name: str, upright: bool) -> Image.Image:
    """The corner index and the pips of the top half. The upright half also has those on the middle line."""
    half = Image.new("RGBA", (_FINE * WIDTH, _FINE * HEIGHT))
    rank, (suit, colour) = name[0], _SUITS[name[1]]
    _write(half, 10, 11, rank.replace("T", "10"), 12 if rank == "T" else 14, colour, bold=True)
    _write(half, 10, 24, suit, 13, colour)
    sides, middle = _PIPS.get(rank, ((), ()))
    for x, heights in ((-9.5, sides), (9.5, sides), (0, middle)):
        for height in heights:
            share = height if upright else 1 - height
            if height <= 1 / 2 if upright else height > 1 / 2:
                _write(half, WIDTH / 2 + x, 21 + share * (HEIGHT - 42), suit, 15, colour)
    return half if upright else half.rotate(180)


@cache
def face(name: str) -> Image.Image:
    """A card, a joker or the BACK. A wild card in a run, such as `JK=8H`, is marked with what it stands for."""
    card, middle = Image.new("RGBA", (_FINE * WIDTH, _FINE * HEIGHT), "#7A808800"), (WIDTH / 2, HEIGHT / 2)
    name, _, stands_for = name.partition("=")
    _panel(card, (0, 0), "#FFFEFA", "#7A8088")
    if name == BACK:
        _panel(card, (4, 4), "#28508C", "#1B3A69")
        _write(card, *middle, "❖", 34, "#9DB8E0")
    elif name == JOKER_NAME:
        for place, letter in enumerate("JOKER"):
            _write(card, 10, 10 + 11 * place, letter, 11, "#6B2FA0", bold=True)
        _write(card, WIDTH / 2 + 6, HEIGHT / 2, "★", 38, "#6B2FA0")
    else:
        suit, colour = _SUITS[name[1]]
        if name[0] in _COURT:
            _panel(card, (18, 16), "#FBEFC9", "#C9A227")
        if name[0] not in _PIPS:
            _write(card, *middle, _COURT.get(name[0], suit), 34, colour)
        for upright in (True, False):
            card.alpha_composite(_half(name, upright))
    if stands_for:
        suit, colour = _SUITS[stands_for[1]]
        _write(card, 11, HEIGHT - 23, stands_for[0].replace("T", "10"), 11, colour)
        _write(card, 11, HEIGHT - 11, suit, 12, colour)
    return card.reduce(_FINE)
