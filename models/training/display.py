"""Shows a run's progress: a bar on a terminal, and plain lines anywhere else."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID, TextColumn

_LINES = 20  # for a stage, where there is no terminal


class Display:
    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}
        self._losses: deque[float] = deque(maxlen=25)

    def note(self, line: str) -> None:
        self._bars.console.print(line, markup=False, highlight=False, soft_wrap=True)

    def advance(self, stage: str, done: int, total: int, loss: float | None = None) -> None:
        if loss is not None:
            self._losses.append(loss)
        detail = "" if loss is None else f"loss {fmean(self._losses):.3f}"
        if first := stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage, total=total, completed=done, detail=detail)
        self._bars.update(self._tasks[stage], completed=done, detail=detail)
        if self._bars.disable and (first or done == total or done % max(total // _LINES, 1) == 0):
            self.note(f"{stage} {done}/{total} {detail}".strip())


@contextmanager
def display() -> Iterator[Display]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[detail]}"))
    with Progress(*columns, console=console, disable=not console.is_terminal, speed_estimate_period=300) as bars:
        yield Display(bars)
