import base64
import csv
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

import rummy_env
from rummy_experiments import compare, report, simulate, stakes, sweep, tournament

NAMES = ["<script>alert(1)</script>", '=HYPERLINK("x"),1', "$\\frac$ & [b]é{{7*7}}", "agent"]
AGENTS = dict.fromkeys(NAMES, "greedy")
RUNS = {
    "summary": lambda out: simulate("gin", AGENTS, hands=24, out=out),
    "cross_table": lambda out: tournament("gin", AGENTS, hands=2, repeats=2, out=out),
    "standings": lambda out: stakes("gin", AGENTS, rounds=5, out=out),
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("table", RUNS)
def test_the_page_is_whole_and_names_stay_text(table, tmp_path):
    RUNS[table](tmp_path)
    page = Page(report(tmp_path, feedback=1))
    assert set(NAMES) <= set(page.texts)
    assert "script" not in page.tags
    feedback = [link for link in page.links if link.startswith("feedback/")]
    assert len(set(feedback)) == len(NAMES) * (table == "cross_table")
    assert not any("script" in Page(tmp_path / unquote(link)).tags for link in feedback)
    page.links = [link for link in page.links if link not in feedback]
    assert len(page.links) == len(list(tmp_path.glob("*.png")))
    assert all(base64.b64decode(link.removeprefix("data:image/png;base64,"))[1:4] == b"PNG" for link in page.links)
    assert {row[0] for row in cells(tmp_path / "csv" / f"{table}.csv")[1:]} == {*NAMES, f"'{NAMES[1]}"} - {NAMES[1]}
    assert all(len(set(heading := cells(file)[0])) == len(heading) for file in tmp_path.glob("csv/*"))
    assert not any(cell.startswith("=") for file in tmp_path.glob("csv/*") for row in cells(file) for cell in row)


def test_numbers_stay_numbers_and_no_agent_is_built(tmp_path, rummy):
    (tmp_path / "bots").mkdir()
    bot = tmp_path / "bots" / "bot.py"
    bot.write_text("class Bot:\n    def act(self, view):\n        return view.legal_actions()[0]\n")
    found = compare("knock", f"{bot}::Bot", "greedy", hands=4, seed=0, out=tmp_path / "run")
    shutil.rmtree(bot.parent)
    assert str(tmp_path / "site" / "report.html") in rummy("report", tmp_path / "run", "--out", tmp_path / "site")
    heading, first, _ = cells(tmp_path / "site" / "csv" / "summary.csv")
    assert float(first[heading.index("mean_score")]) == found.summary["mean_score"][0] < 0

    (tmp_path / "run" / "findings" / "summary.parquet").write_bytes(b"damaged")
    assert "summary.parquet is damaged" in rummy.refusal("report", tmp_path / "run")
    assert "not a result folder" in rummy.refusal("report", tmp_path)


def test_the_page_takes_a_title_and_gives_the_seed_only_on_request(tmp_path, rummy, monkeypatch):
    monkeypatch.setattr("sys.argv", ["rummy", "tournament", "--seed", "918273645"])
    tournament("gin", ["greedy", "simple"], hands=2, seed=918273645, out=tmp_path)
    rummy("report", tmp_path, "--title", "<CS 101> cup", "--feedback", 1)
    assert Page(tmp_path / "report.html").texts.count("<CS 101> cup") == 2
    published = [tmp_path / "report.html", *tmp_path.glob("csv/*"), *tmp_path.glob("feedback/*")]
    assert not any(b"918273645" in path.read_bytes() for path in published)
    rummy("report", tmp_path, "--show-seed", "--feedback", 0)
    assert published[0].read_text(encoding="utf-8").count("918273645") == 2


def test_a_report_elsewhere_overwrites_nothing(tmp_path, rummy):
    first, second, site = (tmp_path / name for name in ("first", "second", "site"))
    for seed, folder in enumerate((first, second)):
        rummy("simulate", "gin", "greedy", "simple", "--hands", 10, "--seed", seed, "--out", folder)
    assert "holds another run" in rummy.refusal("report", first, "--out", second)
    assert not (second / "csv").exists()
    page = report(first, site).read_bytes()
    assert report(first, site).read_bytes() == page
    assert "is not from this report" in rummy.refusal("report", second, "--out", site)
    assert (site / "report.html").read_bytes() == page


def test_tables_and_panels_for_a_paper(tmp_path, rummy):
    rules = rummy_env.rules("gin", knock_limit=5)
    found = tournament(rules, {"[a]_&": "greedy", "b%": "random"}, hands=20, out=tmp_path / "run")
    words = (
        "report",
        tmp_path / "run",
        "--out",
        tmp_path,
        "--format",
        "LaTeX, pdf",
        "--format",
        "svg",
        "--feedback",
        0,
    )
    assert rummy.json(*words) == rummy.json(*words)  # the same bytes, or the second would be refused
    drawn = ["cross_table", "standings", "standings-1", "standings-2", "standings-3"]
    assert sorted(path.stem for path in tmp_path.glob("pdf/*.pdf")) == drawn
    assert (tmp_path / "tex" / "cross_points.tex").read_text().splitlines()[4:6] == [
        rf"{{[}}a]\_\& &  & {found.cross_points.iloc[0, 1]:g} \\",
        rf"b\% & $-${found.cross_points.iloc[0, 1]:g} &  \\",
    ]
    panel = (tmp_path / "svg" / "standings-2.svg").read_text()
    assert [text in panel for text in ("Points a hand", "b%", "knock_limit=5", "Rating")] == [True] * 3 + [False]
    [bar] = found.plot(name="cross_table").axes[0].child_axes
    assert bar.get_ylim() == (0, 1)
    with pytest.raises(rummy_env.RummyError, match="panel must be"):
        found.plot(panel=4)
    assert "unknown format 'docx'" in rummy.refusal("report", tmp_path / "run", "--format", "docx")


def test_every_title_names_the_house_rules():
    rules, agents = rummy_env.rules("gin", knock_limit=5, wall=4), ["greedy", "simple"]
    found = [
        simulate(rules, agents, hands=2),
        compare(rules, *agents, hands=2),
        stakes(rules, agents, rounds=2),
        sweep(rules, agents, hands=2, vary_rules={"target": [50, 60]}),
    ]
    assert all("gin (knock_limit=5, wall=4)" in each.plot().get_suptitle() for each in found)
