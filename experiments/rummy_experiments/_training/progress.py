"""Showing a run as it goes: a bar on the terminal, and charts in TensorBoard if that is installed."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


class TrainingProgress:
    def __init__(self, bar: Progress, board: Any) -> None:
        self._bar, self._task, self._board = bar, bar.add_task("", total=1), board

    def advance(self, progress: float, steps: int, scalars: Mapping[str, float]) -> None:
        self._bar.update(self._task, completed=progress, description=f"{steps:,} steps")
        for name, number in scalars.items() if self._board else ():
            self._board.add_scalar(name, number, steps)

    def say(self, line: str) -> None:
        if not self._bar.disable:
            self._bar.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
        if self._board:
            self._board.flush()


@contextmanager
def showing_progress(folder: Path, shown: bool | None) -> Iterator[TrainingProgress]:
    """By default, the bar is drawn only on a terminal."""
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"), TimeRemainingColumn()
    hidden = not (sys.stderr.isatty() if shown is None else shown)
    with ExitStack() as stack:
        board = None
        if find_spec("tensorboard"):
            from tensorboard.summary import Writer

            board = stack.enter_context(closing(Writer(str(folder / "tensorboard"))))
        bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False, transient=True, disable=hidden)
        yield TrainingProgress(stack.enter_context(bar), board)
