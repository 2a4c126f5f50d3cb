"""All that the bot and its workers leave for each other in Redis. Every key expires, and any may be lost."""

from dataclasses import dataclass
from typing import Annotated, cast

from celery import Celery
from pydantic import ConfigDict, Field, TypeAdapter
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from workers.runner import LEASE_SECONDS, PULSE_SECONDS, Queue, Report, Task

PERFORM = "tingke.perform"
_TIMEOUTS = {"socket_timeout": 3.0, "socket_connect_timeout": 2.0}  # without them a dead Redis blocks the caller
_ROLL = "tingke:workers"
_ABSENT_AFTER = 3 * PULSE_SECONDS


@dataclass(frozen=True, slots=True)
class WorkerInfo:
    name: str
    model: str
    queues: tuple[Queue, ...]


_TASKS = TypeAdapter(tuple[Task], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
_REPORTS: TypeAdapter[Report] = TypeAdapter(Annotated[Report, Field(union_mode="smart")])
_WORKERS = TypeAdapter(WorkerInfo)


def celery_app(url: str) -> Celery:
    app = Celery("tingke", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"queue_order_strategy": "priority", **_TIMEOUTS},
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


class Broker:
    """Celery's message names a task, and the task lies here: so no text reaches Celery's logs, and a task
    expires by Redis's clock alone. Methods raise redis.RedisError."""

    def __init__(self, url: str) -> None:
        self.redis = Redis.from_url(url, retry=Retry(NoBackoff(), 1), **_TIMEOUTS)

    def leave(self, task: Task) -> None:
        self.redis.set(f"tingke:task:{task.lease}", _TASKS.dump_json((task,)), ex=LEASE_SECONDS)

    def take(self, lease: str) -> Task | None:
        found = cast("bytes | None", self.redis.getdel(f"tingke:task:{lease}"))
        return _TASKS.validate_json(found)[0] if found else None

    def report(self, to: str, report: Report) -> None:
        key = f"tingke:reports:{to}"
        with self.redis.pipeline() as both:
            both.rpush(key, _REPORTS.dump_json(report))
            both.expire(key, 6 * LEASE_SECONDS)
            both.execute()

    def next_report(self, to: str, seconds: float) -> Report | None:
        found = cast("tuple[bytes, bytes] | None", self.redis.blpop([f"tingke:reports:{to}"], seconds))
        return _REPORTS.validate_json(found[1]) if found else None

    def sign_in(self, worker: WorkerInfo) -> None:
        self.redis.zadd(_ROLL, {_WORKERS.dump_json(worker): self._now()})
        self.redis.expire(_ROLL, 60)

    def sign_out(self, worker: WorkerInfo) -> None:
        self.redis.zrem(_ROLL, _WORKERS.dump_json(worker))

    def workers(self) -> list[WorkerInfo]:
        """Celery's own ping goes unanswered while a solo worker is busy."""
        self.redis.zremrangebyscore(_ROLL, 0, self._now() - _ABSENT_AFTER)
        return [_WORKERS.validate_json(entry) for entry in cast("list[bytes]", self.redis.zrange(_ROLL, 0, -1))]

    def _now(self) -> float:
        seconds, microseconds = self.redis.time()
        return seconds + microseconds / 1e6
