"""/healthz and /metrics. Neither shows a review, a shop or a secret."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.adapters.contract import Checkable
from bot.ledger import jobs, outbox
from bot.ledger.database import LedgerBusy
from bot.service.service import Service
from workers.runner import Queue


@contextmanager
def monitor(service: Service, host: str, port: int) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            page = {"/healthz": _health, "/metrics": _metrics}.get(self.path.partition("?")[0])
            status, kind, body = page(service) if page else (HTTPStatus.NOT_FOUND, "text/plain", b"Not found\n")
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


def _metrics(service: Service) -> tuple[HTTPStatus, str, bytes]:
    metrics = service.context.metrics
    with suppress(LedgerBusy), service.context.ledger.read() as tx:
        for queue, (size, age) in jobs.backlog(tx).items():
            metrics.backlog.labels(queue).set(size)
            metrics.backlog_age.labels(queue).set(age)
        metrics.outbox.set(outbox.size(tx))
    for queue in Queue:
        metrics.workers.labels(queue).set(service.runner.workers(queue))
    metrics.worker_info.clear()
    for worker in service.runner.roster():
        metrics.worker_info.labels(worker.name, worker.model, worker.runtime.device, worker.runtime.precision).set(1)
    for connection in service.connections:
        metrics.connected.labels(connection.platform.name).set(connection.is_up)
    return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(metrics.registry)
