"""The games' pages list every option that does not describe itself with `says`, and give true defaults."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

import rummy_env

PAGES = Path(__file__).parents[3] / "docs" / "games"


def defaults_on(page):
    """The rows of a page's table of options."""
    section = (PAGES / f"{page}.md").read_text(encoding="utf-8").split("\n## Options\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(\w+)` \| (.+?) \|", section, re.MULTILINE))


@pytest.mark.parametrize("game", ["gin", "knock", "traditional", "kalooki-51", "kalooki-40", "kentucky", "indian"])
def test_the_table_of_options(game):
    inherited = defaults_on("kalooki-51") if game == "kalooki-40" else {}
    listed = defaults_on("README") | inherited | defaults_on(game)
    options = rummy_env.rules(game).options
    described = {option.name for option in fields(rummy_env.Rules) if option.metadata.get("says")}
    assert options.keys() - described <= listed.keys() <= options.keys()
    for name in listed.keys() - {"players", "hand_size", "turn_limit", "contracts"}:  # these are given in words
        assert listed[name] == f"`{options[name]}`".lower(), name
