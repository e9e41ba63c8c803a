"""Labels in any script, and rows that would flatten a plot."""

import warnings

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from rummy_experiments._display import plots
from rummy_experiments._display.plots import intervals, titled


@pytest.fixture
def fonts(monkeypatch):
    """Matplotlib's usual fonts alone are installed."""
    usual = [font for font in font_manager.fontManager.ttflist if font.name.startswith(("DejaVu", "Last Resort"))]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", usual)
    for cached in (plots._family_with, plots._say_once):
        cached.cache_clear()
    yield font_manager.fontManager
    plots._family_with.cache_clear()


def drawn(text):
    chart = titled(text, 3, 1)
    with warnings.catch_warnings(action="error"):
        return chart._repr_png_()


def test_a_label_that_no_font_has_gets_one_plain_note(fonts, capsys):
    drawn("é ♠")
    assert not capsys.readouterr().err
    drawn("山"), drawn("田中")
    assert capsys.readouterr().err.count("no installed font has them") == 1


def test_an_installed_font_that_has_the_characters_is_used(fonts, tmp_path, capsys):
    box = drawn("山")
    pen, font = TTGlyphPen(None), FontBuilder(1000, isTTF=True)
    pen.moveTo((0, 0)), pen.lineTo((400, 800)), pen.lineTo((800, 0)), pen.closePath()
    font.setupGlyphOrder([".notdef", "mountain"])
    font.setupCharacterMap({ord("山"): "mountain"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "mountain": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (900, 0), "mountain": (900, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "One Glyph", "styleName": "Bold"})
    font.setupOS2(usWeightClass=700), font.setupPost()
    font.save(tmp_path / "font.ttf")
    fonts.addfont(tmp_path / "font.ttf")
    plots._family_with.cache_clear(), plots._say_once.cache_clear(), capsys.readouterr()
    assert drawn("山") != box
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("means", "off_scale"),
    [([30, 10, 0, -20, -1500], 1), ([900, 10, 0, -20, -1500], 2), ([300, 100, 0, -200], 0), ([0, -1500], 0)],
)
def test_a_hopeless_entrant_leaves_the_scale_to_the_others(means, off_scale):
    axes = titled("", 4, 3).subplots()
    frame = pd.DataFrame({"rating": means}).eval("rating_low = rating - 8").eval("rating_high = rating + 8")
    intervals(axes, frame, "rating", "Rating")
    low, high = axes.get_xlim()
    assert sum(not low < mean < high for mean in means) == off_scale
    assert [text.get_text().strip("◄► ") for text in axes.texts] == [f"{mean:+} ± 8" for mean in means]
