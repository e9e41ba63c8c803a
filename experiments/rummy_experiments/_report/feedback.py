"""Each entrant's feedback from a tournament: how it did against whom, and which of its errors cost most.

Late entries will be dealt the same cards, so unless the seed is given away, feedback names no card and no hand.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from rummy_env._base.errors import RummyError
from rummy_experiments._play.judge import Judge
from rummy_experiments._play.sources import opened_all
from rummy_experiments._review.findings import Review
from rummy_experiments._review.review import parts_of, reviewed
from rummy_experiments._studies.findings import Figures, Findings

FEEDBACK = "feedback"
HANDS = 100  # that are reviewed for each entrant


class _Feedback(Findings):
    review: Review | None = None

    def _shown(self) -> dict[str, pd.DataFrame]:
        return self.tables

    def figures(self) -> Figures:
        if not self.review or self.review.kinds.empty:
            return {}
        from rummy_experiments._review.figures import kinds_figure

        return {"kinds": kinds_figure(self.review)}


def feedback_pages(folder: Path, cup: Findings, hands: int, show_cards: bool) -> Iterator[tuple[str, str, Findings]]:
    """For each entrant: its name, the path of its page, and what goes on that."""
    tables, judge, files = opened_all(folder) if cup.standings["hands"].any() else {}, Judge(), set()
    for row in range(len(cup.standings)):
        standing = cup.standings.iloc[[row]]
        name, place = standing["agent"].item(), standing["place"].item()
        pairs, forfeits = (frame[frame["agent"] == name].drop(columns="agent") for frame in (cup.pairs, cup.forfeits))
        shown = {"Standing": standing.drop(columns=["games", "mean_place"]), "Against each opponent": pairs}
        notes = [f"{name} is in place {place} of {len(cup.standings)}."]
        page = _Feedback(f"Feedback for {name}", shown | ({"Forfeits": forfeits} if len(forfeits) else {}), notes)
        if standing["hands"].item():
            try:
                page.review = reviewed(parts_of(tables, name, None, hands), judge, name, progress=None)
            except RummyError:  # its words may name cards
                page.notes.append("Its moves cannot be reviewed, since they were not stored.")
        if page.review:
            page.notes += [f"{page.review.title}.", *page.review.notes]
            found = {heading: frame.drop(columns="player") for heading, frame in page.review._shown().items()}
            page.tables["Its moves"] = found.pop("Players").loc[:, :"blunders"]
            for heading, frame in found.items():
                if len(frame) and (show_cards or heading == "Errors by kind"):
                    page.tables[heading] = frame
        file = re.sub(r"[^\w-]+", "-", name).strip("-").lower()[:40]
        file = f"{file}-{row}" if file in files or not file else file
        files.add(file)
        yield name, f"{FEEDBACK}/{file}.html", page
