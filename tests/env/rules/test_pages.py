"""The games' pages name every preset and every option of a game with a table, and give true defaults."""

import re
from pathlib import Path

import pytest

import rummy_env
from rummy_env._rules.options import option_schemas

PAGES = Path(__file__).parents[3] / "docs" / "games"


def text_of(page):
    return (PAGES / f"{page}.md").read_text(encoding="utf-8")


def words_in_table(page, heading):
    section = text_of(page).split(f"{heading}\n")[1].split("\n## ")[0]
    return set(re.findall(r"`([\w-]+)`", "".join(line for line in section.splitlines() if line.startswith("|"))))


def test_every_preset_is_listed():
    assert words_in_table("README", "# The games") == set(rummy_env.games())


def test_every_option_of_a_game_with_a_table_is_listed_with_its_choices():
    options = rummy_env.rules("basic").options
    choices = {choice for name in options for choice in option_schemas()[name].get("enum", ())}
    assert words_in_table("your-own", "## The options of a game with a table") == options.keys() | choices


@pytest.mark.parametrize("game", ["gin", "knock", "traditional", "kalooki-51", "indian"])
def test_the_defaults_in_brackets_are_true(game):
    given = {name: int(value) for name, value in re.findall(r"`(\w+)`\s\((\d+)\)", text_of(game))}
    options = rummy_env.rules("indian-pool" if game == "indian" else game).options
    assert given and given.items() <= options.items()
