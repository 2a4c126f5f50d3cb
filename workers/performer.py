"""Carries out a task. Both runners call this, so a review is treated alike with Redis and without."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from typing import NoReturn, Protocol

from models.errors import DeviceLost
from models.page import BadPicture, Page
from models.results import Analysis
from models.runtime import Runtime
from workers.runner import (
    LONGEST_TASK_SECONDS,
    PULSE_SECONDS,
    Analysed,
    Failed,
    Interrupted,
    Listener,
    Queue,
    Report,
    Scanned,
    Task,
    Working,
)

log = logging.getLogger(__name__)


class Analyser(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...

    @property
    def runtime(self) -> Runtime: ...

    def analyse(self, texts: Sequence[str]) -> list[Analysis]: ...


class Scanner(Protocol):
    def read(self, content: bytes) -> Page: ...


class Cache(Protocol):
    def get(self, texts: Sequence[str]) -> dict[str, Analysis]: ...

    def put(self, analyses: dict[str, Analysis]) -> None: ...


class Performer:
    def __init__(self, analyser: Analyser, scanner: Scanner, cache: Cache | None = None) -> None:
        self.analyser = analyser
        self._scanner = scanner
        self._cache = cache

    def perform(self, task: Task, report: Listener) -> None:
        """Run the task and report its outcome. Until then, report Working at every pulse to keep the lease alive."""
        finished, deadline = threading.Event(), time.monotonic() + LONGEST_TASK_SECONDS

        def pulse() -> None:
            while not finished.wait(PULSE_SECONDS):
                if time.monotonic() > deadline:
                    # Nothing can interrupt native code, and the process would go on saying that it is healthy.
                    _end_process(f"A task has taken {LONGEST_TASK_SECONDS} seconds.")
                report(Working(task.lease))

        report(Working(task.lease))
        threading.Thread(target=pulse, daemon=True).start()
        outcome: Report
        try:
            outcome = self._scan(task) if task.queue is Queue.OCR else self._analyse(task)
        except DeviceLost as error:
            report(Interrupted(task.lease))
            _end_process(str(error))
        except Exception as error:
            log.exception("A task of %d failed", len(task.jobs))
            outcome = Failed(task.lease, type(error).__name__)
        finally:
            finished.set()
        report(outcome)

    def _scan(self, task: Task) -> Scanned:
        try:
            return Scanned(task.lease, task.jobs[0], page=self._scanner.read(task.picture))
        except BadPicture as bad:
            return Scanned(task.lease, task.jobs[0], fault=bad.fault)

    def _analyse(self, task: Task) -> Analysed:
        began = time.monotonic()
        known = self._cache.get(task.texts) if self._cache else {}
        unknown = [text for text in dict.fromkeys(task.texts) if text not in known]
        fresh = dict(zip(unknown, self.analyser.analyse(unknown), strict=True))
        if self._cache:
            self._cache.put(fresh)
        analyses = tuple(known.get(text) or fresh[text] for text in task.texts)
        cached = sum(text in known for text in task.texts)
        return Analysed(task.lease, task.jobs, analyses, cached, time.monotonic() - began)


def _end_process(reason: str) -> NoReturn:
    """Exits at once, from any thread, for a fault that only a new process recovers from."""
    log.critical("%s This process ends, to be started again.", reason)
    os._exit(1)
