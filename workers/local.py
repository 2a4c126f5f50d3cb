"""The runner for a machine with no Redis: one thread for text and one for pictures."""

import itertools
import threading
import time
from queue import PriorityQueue

from workers.performer import Performer
from workers.runner import LEASE_SECONDS, Listener, Queue, Task, WorkerInfo

_Entry = tuple[int, int, float, Task | None]  # priority, arrival, expiry, and no task to end the thread


class LocalRunner:
    def __init__(self, performer: Performer) -> None:
        self._performer = performer
        self._arrivals = itertools.count()
        self._texts: PriorityQueue[_Entry] = PriorityQueue()
        self._pictures: PriorityQueue[_Entry] = PriorityQueue()
        self._threads: list[threading.Thread] = []

    def start(self, listener: Listener) -> None:
        for waiting in (self._texts, self._pictures):
            self._threads.append(threading.Thread(target=self._work, args=(waiting, listener), daemon=True))
            self._threads[-1].start()

    def workers(self, queue: Queue) -> int:
        return 1

    def roster(self) -> list[WorkerInfo]:
        return [WorkerInfo("in-process", self.model(), tuple(Queue), self._performer.analyser.runtime)]

    def model(self) -> str:
        return self._performer.analyser.name

    def submit(self, task: Task) -> None:
        waiting = self._pictures if task.queue is Queue.OCR else self._texts
        waiting.put((list(Queue).index(task.queue), next(self._arrivals), time.monotonic() + LEASE_SECONDS, task))

    def close(self) -> None:
        for waiting in (self._texts, self._pictures):
            waiting.put((-1, next(self._arrivals), 0.0, None))
        for thread in self._threads:
            thread.join(LEASE_SECONDS / 2)

    def _work(self, waiting: PriorityQueue[_Entry], listener: Listener) -> None:
        while True:
            _, _, expiry, task = waiting.get()
            if task is None:
                return
            if time.monotonic() < expiry:
                self._performer.perform(task, listener)
