"""The contract between the bot and whatever runs the model. A runner never retries: only the ledger does."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from models.page import Page, PictureFault
from models.results import Analysis

LEASE_SECONDS = 10  # a task that nobody begins, or whose worker falls silent, is void after this
LONGEST_TASK_SECONDS = 600  # a model that hangs would otherwise keep its lease for ever
PULSE_SECONDS = 2.0  # how often a worker says that it lives, and what it is working on


class Queue(StrEnum):
    """In order of priority."""

    LIVE = "live"
    OCR = "ocr"
    BULK = "bulk"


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


Report = Working | Analysed | Scanned | Failed
Listener = Callable[[Report], None]


class Runner(Protocol):
    def start(self, listener: Listener) -> None:
        """`listener` is called from another thread."""

    def workers(self, queue: Queue) -> int:
        """How many are serving the queue now. Never blocks."""

    def submit(self, task: Task) -> None:
        """A task that cannot be sent is dropped, and its lease runs out."""

    def close(self) -> None: ...
