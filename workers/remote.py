"""The runner that hands tasks to Celery workers."""

import logging
import threading
import time
import uuid

from kombu.exceptions import OperationalError
from redis import RedisError

from workers.broker import PERFORM, Broker, Outage, celery_app
from workers.runner import Listener, Queue, Task, WorkerInfo, common_model

log = logging.getLogger(__name__)

_ROLL_CALL_SECONDS = 0.5


class CeleryRunner:
    def __init__(self, url: str) -> None:
        self._broker = Broker(url)
        self._celery = celery_app(url)
        self._name = uuid.uuid4().hex  # several bots may share one Redis and its workers
        self._workers: list[WorkerInfo] = []
        self._closing = threading.Event()

    def start(self, listener: Listener) -> None:
        threading.Thread(target=self._listen, args=(listener,), daemon=True).start()

    def workers(self, queue: Queue) -> int:
        return sum(queue in worker.queues for worker in self._workers)

    def roster(self) -> list[WorkerInfo]:
        return self._workers

    def model(self) -> str | None:
        return common_model(self._workers)

    def submit(self, task: Task) -> None:
        try:
            self._broker.leave(task)
            self._celery.send_task(PERFORM, (task.lease, self._name), queue=task.queue.value)
        except (RedisError, OperationalError) as error:
            log.warning("Redis did not take a task (%s); it will be sent again.", type(error).__name__)

    def close(self) -> None:
        self._closing.set()
        self._celery.close()

    def _listen(self, listener: Listener) -> None:
        outage, called_at = Outage(), 0.0
        while not self._closing.is_set():
            with outage.noted():
                if time.monotonic() - called_at >= _ROLL_CALL_SECONDS:
                    self._workers, called_at = self._broker.workers(), time.monotonic()
                self._pass_on_report(listener)
            if outage.is_on:
                self._workers = []
                self._closing.wait(1)

    def _pass_on_report(self, listener: Listener) -> None:
        try:
            if report := self._broker.next_report(self._name, _ROLL_CALL_SECONDS):
                listener(report)
        except ValueError:
            log.warning("A worker's report cannot be read. Run the same version of tingke everywhere.")
