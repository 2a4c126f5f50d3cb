"""One Celery worker. It keeps no state, and needs nothing but Redis and the model."""

import logging
import os
import socket
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from celery.worker import state
from celery.worker.consumer import Consumer
from redis import RedisError

from workers.broker import PERFORM, Broker, Outage, celery_app
from workers.cache import RedisCache
from workers.performer import Analyser, Performer, Scanner
from workers.runner import PULSE_SECONDS, Queue, Report, WorkerInfo

log = logging.getLogger(__name__)


class _EagerConsumer(Consumer):  # type: ignore[misc]
    def ensure_connected(self, conn: Any) -> Any:
        """Try to connect every second. Celery's own pause grows to 30, and it has no setting for that."""
        return conn.ensure_connection(interval_start=1, interval_step=0, interval_max=1, callback=state.maybe_shutdown)


def work(
    url: str, analyser: Analyser, scanner: Scanner, queues: Sequence[Queue] = tuple(Queue), alive: Path | None = None
) -> int:
    """Serves until SIGTERM or Ctrl-C, which lets the task in hand finish, and returns an exit status.

    `alive` is touched whenever Redis has heard from the worker.
    """
    broker, app = Broker(url), celery_app(url)
    performer = Performer(analyser, scanner, RedisCache(broker.redis, analyser.fingerprint))
    served = tuple(queue for queue in Queue if queue in queues)
    worker = WorkerInfo(f"{socket.gethostname()}-{os.getpid()}", analyser.name, served, analyser.runtime)
    stopping = threading.Event()
    pulse = threading.Thread(target=_pulse, args=(broker, worker, alive, stopping), daemon=True)

    def on_ready(**_: object) -> None:
        listed = ", ".join(served)
        log.info("Worker %s is ready: model %s on %s, queues %s.", worker.name, worker.model, worker.runtime, listed)
        pulse.start()

    @app.task(name=PERFORM)  # type: ignore[untyped-decorator]
    def perform(lease: str, bot: str) -> None:
        _perform(broker, performer, lease, bot)

    signals.worker_ready.connect(on_ready, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # ours is set up already
    warnings.simplefilter("ignore", SecurityWarning)  # as root, it advises an option that only Celery's command has
    # Solo: CUDA cannot start in a fork, and the model uses every core by itself.
    celery_worker = app.Worker(
        hostname=worker.name,
        queues=[queue.value for queue in served],
        consumer_cls=_EagerConsumer,
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    try:
        celery_worker.start()  # it raises nothing, even where it has crashed
        return 1 if state.should_stop is None else 0  # a signal sets it
    finally:
        stopping.set()
        if pulse.is_alive():
            pulse.join()


def _perform(broker: Broker, performer: Performer, lease: str, bot: str) -> None:
    """Fetch a task and run it. If Redis fails, the lease runs out and the ledger sends the task again."""

    def send(report: Report) -> None:
        with suppress(RedisError):
            broker.report(bot, report)

    try:
        with suppress(RedisError):
            if task := broker.take(lease):
                performer.perform(task, send)
    except ValueError:  # Celery would log its message, which quotes the task
        log.error("A task cannot be read or answered. Run the same version of tingke everywhere.")


def _pulse(broker: Broker, worker: WorkerInfo, alive: Path | None, stopping: threading.Event) -> None:
    outage = Outage()
    while not stopping.is_set():
        with outage.noted():
            broker.sign_in(worker)
            if alive:
                with suppress(OSError):
                    alive.touch()
        stopping.wait(PULSE_SECONDS)
    with suppress(RedisError):
        broker.sign_out(worker)
