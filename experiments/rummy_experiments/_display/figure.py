"""The figure that every plot is drawn on. It finds fonts for labels in any script."""

import io
import sys
import warnings
from functools import cache

from matplotlib import font_manager, get_cachedir
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text


@cache
def _family_with(character: str) -> str | None:
    """The name of a font that has a character, Matplotlib's usual one if possible."""
    usual = font_manager.findfont(font_manager.FontProperties())
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.fname != usual, font.name)):
        if font.name.replace(" ", "").lstrip(".").startswith("LastResort"):  # it has a box for every character
            continue
        try:
            if font_manager.get_font(font.fname).get_char_index(ord(character)):
                return font.name
        except (OSError, RuntimeError):  # a font that was removed after Matplotlib listed it
            continue
    return None


@cache
def _say_once(note: str) -> None:
    print(note, file=sys.stderr)


class Chart(Figure):
    def draw(self, renderer: RendererBase) -> None:
        lacking: set[str] = set()
        for text in self.findobj(Text):
            families = {each: _family_with(each) for each in text.get_text() if not each.isascii()}
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *filter(None, families.values())])))
            lacking |= {character for character, family in families.items() if not family}
        if lacking:
            _say_once(
                "Some characters of the labels are drawn as boxes, since no installed font has them. Install one that "
                f"does, such as Noto Sans CJK, and delete the font list in {get_cachedir()}."
            )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """So that a notebook shows it even where pyplot has never been used."""
        self.savefig(picture := io.BytesIO(), format="png", dpi=90)
        return picture.getvalue()
