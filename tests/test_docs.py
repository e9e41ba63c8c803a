"""The README and the docs: their Python runs, their commands exist, and their links lead somewhere."""

import re
import shlex
import textwrap
from pathlib import Path

import pytest
import typer

from rummy_experiments._cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    """Each block's code, after enough blank lines to give it the page's own line numbers."""
    text = page.read_text(encoding="utf-8")
    found = (block for block in FENCE.finditer(text) if block[1] in languages)
    return ["\n" * text.count("\n", 0, block.start(2)) + textwrap.dedent(block[2]) for block in found]


def over(pages):
    return pytest.mark.parametrize("page", [pytest.param(page, id=str(page.relative_to(ROOT))) for page in pages])


@over(page for page in PAGES if blocks(page, "python"))
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for code in blocks(page, "python"):
        exec(compile(code, page, "exec"), namespace)


@over(page for page in PAGES if blocks(page, "sh", "bash", "console"))
def test_the_commands_and_their_options_exist(page):
    known = typer.main.get_command(commands()).commands
    lines = "\n".join(blocks(page, "sh", "bash", "console")).replace("\\\n", " ")
    for line in re.findall(r"^(?:\$ )?(?:\S*/)?rummy (\w.*)", lines, re.MULTILINE):
        name, *words = shlex.split(line.partition(" | ")[0], comments=True)
        assert name in known, line
        options = {flag for option in known[name].params for flag in (*option.opts, *option.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= options | {"--help"}, line


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@over(PAGES)
def test_the_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCE.sub("", page.read_text(encoding="utf-8"))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
