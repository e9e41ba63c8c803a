"""`dataset(format="chat")`: an agent's decisions, as the conversations that fine-tuning tools read."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

import numpy as np

from rummy_agents._llm.reply import chat_messages, reply_for
from rummy_env._base.files import atomic
from rummy_env._rules.actions import Action
from rummy_experiments._simulation.decisions import DatasetPlan, PartJob
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.runner import Runner, progress_bar
from rummy_experiments._simulation.storing.folder import ResultError, announce_reuse, write_bytes
from rummy_experiments._simulation.storing.staleness import stale
from rummy_experiments._simulation.storing.store import UNFINISHED
from rummy_experiments._simulation.storing.stored import stored_schedule

_FILE = "chat.jsonl"
_MOST_HANDS_IN_A_PART = 50


class ChatPlan(DatasetPlan):
    format: Literal["chat"] = "chat"

    @classmethod
    def of(cls, planned: DatasetPlan) -> "ChatPlan":
        chunk = min(planned.chunk_samples, _MOST_HANDS_IN_A_PART)
        return cls.model_validate(planned.model_dump() | {"chunk_samples": chunk})


class ChatDataset:
    """A folder of conversations, as `dataset` returns it and `load` opens it. `len` gives their number.

    Attributes:
        files: a list of the one file, `chat.jsonl`.
    """

    def __init__(self, folder: Path) -> None:
        planned = stored_schedule(folder, ChatPlan)
        self.folder, self.files, self.hands, self.rules = folder, [folder / _FILE], planned.samples, planned.setup.rules
        if not self.files[0].exists():
            raise ResultError(f"{folder} holds a dataset that is not finished: give its command again to go on")

    def __len__(self) -> int:
        with self.files[0].open("rb") as file:
            return sum(1 for _ in file)

    def __repr__(self) -> str:
        return f"<Dataset of conversations from {self.hands:,} hands of {self.rules.name}, in {self.files[0]}>"


class _ChatPart(PartJob):
    """Plays one chunk of a plan, and makes a line of each move that the first agent chose itself."""

    def __call__(self) -> bytes:
        return "".join(line for deal in self._deals for line in self._lines(deal)).encode()

    def _lines(self, deal: int) -> Iterator[str]:
        plan = self._plan
        (game, driver), [numbers] = plan.driver_at(deal, self._agents, self._folder), plan.agents_at(np.array([deal]))
        with closing(driver):
            while (seat := game.seat) is not None and not self._stopped:
                view, random_moves = game.view(), driver.usage[seat].random_moves
                made = driver.step()
                is_own_choice = len(view.legal_actions()) > 1 and driver.usage[seat].random_moves == random_moves
                if is_own_choice and plan.agents[numbers[seat]] == plan.agents[0]:
                    move = Action(made) if isinstance(made, str) else plan.setup.family.action(view, int(made))
                    yield json.dumps({"messages": [*chat_messages(view), reply_for(move)]}) + "\n"
            driver.end_hand()


def write_chat(runner: Runner, folder: Path, planned: ChatPlan, table: Table, verify: bool) -> ChatDataset:
    """Write the parts that the folder lacks, and then join them into one file, which is how some tools want it."""
    whole, parts = folder / _FILE, [folder / UNFINISHED / f"{number:06}.jsonl" for number in range(planned.chunks)]
    if begun := next((file for file in (whole, parts[0]) if file.exists()), None):
        if verify and not table.is_slow:
            [again] = runner.workers.in_order([_ChatPart(planned, table.agents, 0, folder)], alone=True)
            with begun.open("rb") as stored:
                if stored.read(len(again)) != again:
                    raise stale(folder, table.agents)
        announce_reuse(folder, "the conversations stored")
    if begun != whole:
        missing = [number for number, part in enumerate(parts) if not part.exists()]
        jobs = (_ChatPart(planned, table.agents, number, folder) for number in missing)
        made = runner.workers.in_order(jobs, alone=len(missing) == 1)
        total = sum(len(planned.chunk(number)) for number in missing)
        with progress_bar(total, "hands", runner.progress) as advance, closing(made):
            for number, lines in zip(missing, made, strict=True):
                write_bytes(parts[number], lines)
                advance(len(planned.chunk(number)))
        with atomic(whole) as scratch, scratch.open("wb") as file:
            file.writelines(part.read_bytes() for part in parts)
    shutil.rmtree(folder / UNFINISHED, ignore_errors=True)
    return ChatDataset(folder)
