"""The contract between the bot and whatever runs the model. A runner never retries: only the ledger does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Protocol

from models.page import Page, PictureFault
from models.results import Analysis
from models.runtime import Runtime

LEASE_SECONDS = 10  # a task that nobody begins, or whose worker falls silent, is void after this
LONGEST_TASK_SECONDS = 600  # a model that hangs would otherwise keep its lease for ever
PULSE_SECONDS = 2.0  # how often a worker says that it lives, and what it is working on


class Queue(StrEnum):
    """The kinds of work, in order of priority."""

    LIVE = "live"
    OCR = "ocr"
    BULK = "bulk"


@dataclass(frozen=True, slots=True)
class WorkerInfo:
    name: str
    model: str
    queues: tuple[Queue, ...]
    runtime: Runtime

    @property
    def analyses_text(self) -> bool:
        return self.queues != (Queue.OCR,)


def common_model(workers: Iterable[WorkerInfo]) -> str | None:
    """The model that all the workers on text share, or None if there is no such worker or they differ."""
    models = {worker.model for worker in workers if worker.analyses_text}
    return models.pop() if len(models) == 1 else None


@dataclass(frozen=True, slots=True)
class Task:
    lease: str
    queue: Queue
    jobs: tuple[int, ...]  # the ledger's ids, handed back with the results
    texts: tuple[str, ...] = ()
    picture: bytes = b""


@dataclass(frozen=True, slots=True)
class Working:
    lease: str


@dataclass(frozen=True, slots=True)
class Analysed:
    lease: str
    jobs: tuple[int, ...]
    analyses: tuple[Analysis, ...]
    cached: int  # how many came from the cache
    seconds: float


@dataclass(frozen=True, slots=True)
class Scanned:
    lease: str
    job: int
    page: Page | None = None
    fault: PictureFault | None = None


@dataclass(frozen=True, slots=True)
class Failed:
    lease: str
    reason: str  # the error's type alone: its message might quote a review


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The worker lost its device and is ending. The task's reviews are not to blame."""

    lease: str
    # Reports cross Redis as bare JSON, where this would otherwise read as Working.
    interrupted: Literal[True] = True


Report = Working | Analysed | Scanned | Failed | Interrupted
Listener = Callable[[Report], None]


class Runner(Protocol):
    def start(self, listener: Listener) -> None:
        """Begin passing reports to `listener`, which is called from another thread."""

    def workers(self, queue: Queue) -> int:
        """How many are serving the queue now. Never blocks."""

    def roster(self) -> Sequence[WorkerInfo]:
        """The workers that are alive now. Never blocks."""

    def model(self) -> str | None:
        """The name that a new analysis would carry, or None while that is uncertain. Never blocks."""

    def submit(self, task: Task) -> None:
        """Hand a task to a worker. One that cannot be sent is dropped, and its lease runs out."""

    def close(self) -> None: ...
