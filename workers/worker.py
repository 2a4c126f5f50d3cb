"""One Celery worker. It keeps no state, and needs nothing but Redis and the model."""

import logging
import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress

from celery import signals
from redis import RedisError

from workers.broker import PERFORM, Broker, WorkerInfo, celery_app
from workers.cache import RedisCache
from workers.performer import Analyser, Performer, Scanner
from workers.runner import PULSE_SECONDS, Queue, Report

log = logging.getLogger(__name__)


def work(url: str, analyser: Analyser, scanner: Scanner, queues: Sequence[Queue] = tuple(Queue)) -> None:
    """Serves until SIGTERM, which lets the task in hand finish."""
    broker, app = Broker(url), celery_app(url)
    performer = Performer(analyser, scanner, RedisCache(broker.redis, analyser.fingerprint))
    served = tuple(queue for queue in Queue if queue in queues)
    worker = WorkerInfo(f"{socket.gethostname()}-{os.getpid()}", analyser.name, served)
    stopping = threading.Event()

    def perform(lease: str, bot: str) -> None:
        def send(report: Report) -> None:
            with suppress(RedisError):  # the lease runs out, and the ledger sends the task again
                broker.report(bot, report)

        with suppress(RedisError):
            if task := broker.take(lease):
                performer.perform(task, send)

    def pulse() -> None:
        while not stopping.is_set():
            with suppress(RedisError):
                broker.sign_in(worker)
            stopping.wait(PULSE_SECONDS)

    def on_ready(**_: object) -> None:
        log.info("Worker %s is ready: model %s, queues %s.", worker.name, worker.model, ", ".join(served))
        threading.Thread(target=pulse, daemon=True).start()

    app.task(name=PERFORM)(perform)
    signals.worker_ready.connect(on_ready, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # ours is set up already
    try:
        # Solo: CUDA cannot start in a fork, and the model uses every core by itself.
        app.Worker(
            hostname=worker.name,
            queues=[queue.value for queue in served],
            pool="solo",
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        stopping.set()
        with suppress(RedisError):
            broker.sign_out(worker)
