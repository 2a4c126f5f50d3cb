"""/healthz and /metrics. Neither shows a review, a shop or a secret."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from bot.adapters.contract import Checkable
from bot.ledger import jobs, outbox
from bot.ledger.database import LedgerBusy
from bot.service.service import Service
from workers.runner import Queue


@contextmanager
def monitor(service: Service, host: str, port: int) -> Iterator[None]:
    """Serves both pages from a thread. Raises OSError if it cannot listen."""
    registry = service.context.metrics.registry
    registry.register(_Gauges(service))

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/healthz":
                    status, kind, body = _health(service)
                case "/metrics":
                    encode, kind = choose_encoder(self.headers.get("Accept", ""))
                    status, body = HTTPStatus.OK, encode(registry)
                case _:
                    status, kind, body = HTTPStatus.NOT_FOUND, "text/plain", b"Not found\n"
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body)

        def do_HEAD(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *args: object) -> None:
            """A line for every scrape would bury the log."""

    with ThreadingHTTPServer((host, port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _health(service: Service) -> tuple[HTTPStatus, str, bytes]:
    """The /healthz page. Healthy means that a review sent now would be answered."""
    platforms = {connection.platform.name: connection.is_up for connection in service.connections}
    writable, workers = service.context.ledger.is_writable, service.runner.workers(Queue.LIVE)
    healthy = writable and workers > 0 and any(platforms.values())
    report = {"healthy": healthy, "ledger_writable": writable, "workers": workers, "platforms": platforms}
    adapters = service.context.platforms.items()
    if problems := {name: one.problem for name, one in adapters if isinstance(one, Checkable) and one.problem}:
        report["problems"] = problems
    status = HTTPStatus.OK if healthy else HTTPStatus.SERVICE_UNAVAILABLE
    return status, "application/json", json.dumps(report).encode() + b"\n"


class _Gauges(Collector):
    """The gauges, read afresh for each scrape."""

    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        runner = self._service.runner
        with suppress(LedgerBusy):
            with self._service.context.ledger.read() as tx:
                backlog, unsent = jobs.backlog(tx), outbox.size(tx)
            sizes = {(queue,): size for queue, (size, _) in backlog.items()}
            ages = {(queue,): age for queue, (_, age) in backlog.items()}
            yield _gauge("backlog", "Reviews and pictures that wait.", sizes, "queue")
            yield _gauge("backlog_age_seconds", "How long the oldest has waited.", ages, "queue")
            yield _gauge("outbox", "Replies that have yet to leave.", {(): unsent})
        yield _gauge("workers", "Live workers.", {(queue,): runner.workers(queue) for queue in Queue}, "queue")
        roster = {(one.name, one.model, one.runtime.device, one.runtime.precision): 1 for one in runner.roster()}
        yield _gauge("worker_info", "1 for each live worker.", roster, "worker", "model", "device", "precision")
        connected = {(connection.platform.name,): connection.is_up for connection in self._service.connections}
        yield _gauge("connected", "1 while a platform is connected.", connected, "platform")


def _gauge(name: str, meaning: str, by_labels: Mapping[Any, float], *labels: str) -> Metric:
    gauge = GaugeMetricFamily(f"tingke_{name}", meaning, labels=labels)
    for values, number in by_labels.items():
        gauge.add_metric(values, number)
    return gauge
