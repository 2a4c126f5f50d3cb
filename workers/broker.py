"""All that the bot and its workers leave for each other in Redis. Any of it may be lost."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, cast

from celery import Celery
from pydantic import ConfigDict, Field, TypeAdapter
from redis import AuthenticationError, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from workers.runner import LEASE_SECONDS, PULSE_SECONDS, Report, Task, WorkerInfo

log = logging.getLogger(__name__)

PERFORM = "tingke.perform"
_TIMEOUTS = {"socket_timeout": 3.0, "socket_connect_timeout": 2.0}  # without them a dead Redis blocks the caller
_ROLL = "tingke:workers"
_ABSENT_AFTER = 3 * PULSE_SECONDS


_TASKS = TypeAdapter(tuple[Task], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
_REPORTS: TypeAdapter[Report] = TypeAdapter(Annotated[Report, Field(union_mode="smart")])
_WORKERS = TypeAdapter(WorkerInfo)


def celery_app(url: str) -> Celery:
    url = url.replace(";", "%3B")  # to Celery it would part two brokers
    app = Celery("tingke", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        broker_read_url=url,  # or another program's CELERY_BROKER_URL would win
        broker_write_url=url,
        # Left to itself, Celery takes any certificate.
        broker_use_ssl=url.lower().startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,  # as when Redis is out of memory
        broker_transport_options={
            # An acknowledgement kept in Redis fails when Redis dies, and its worker then never takes another task.
            "ack_emulation": False,
            "health_check_interval": 5,  # a connection that died in silence goes unnoticed for twice as long
            "queue_order_strategy": "priority",
            **_TIMEOUTS,
        },
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # it affects no task of ours; unset, it warns
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


class Outage:
    """Swallows Redis's errors, and logs one line when they begin and one when they end."""

    def __init__(self) -> None:
        self.is_on = False

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            if not self.is_on:
                log.warning("Cannot use TINGKE_REDIS_URL (%s); reviews wait in the ledger.", type(error).__name__)
            self.is_on = True
        else:
            if self.is_on:
                log.info("Redis is back.")
            self.is_on = False


class Broker:
    """Tasks, reports and the list of live workers, in Redis. Methods raise redis.RedisError.

    Celery's message only names a task. So no text reaches Celery's logs, and a task expires by Redis's clock alone.
    """

    def __init__(self, url: str) -> None:
        self.redis = Redis.from_url(url, retry=Retry(NoBackoff(), 1), **_TIMEOUTS)

    def leave(self, task: Task) -> None:
        self.redis.set(f"tingke:task:{task.lease}", _TASKS.dump_json((task,)), ex=LEASE_SECONDS)

    def take(self, lease: str) -> Task | None:
        key = f"tingke:task:{lease}"
        with self.redis.pipeline() as both:  # GETDEL came with Redis 6.2, and Ubuntu 22.04 has 6.0
            both.get(key)
            both.delete(key)
            found, _ = both.execute()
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
        """The workers with a recent heartbeat. Celery's own ping goes unanswered while a solo worker is busy."""
        self.redis.zremrangebyscore(_ROLL, 0, self._now() - _ABSENT_AFTER)
        present = []
        for entry in cast("list[bytes]", self.redis.zrange(_ROLL, 0, -1)):
            with suppress(ValueError):  # one of another version must not hide the rest
                present.append(_WORKERS.validate_json(entry))
        return present

    def saves_to_disk(self) -> bool:
        """Whether Redis keeps its data on disk. False if it will not say, as a hosted one may not."""
        with suppress(RedisError):
            saving = {name: self.redis.config_get(name).get(name) for name in ("save", "appendonly")}
            return bool(saving["save"]) or saving["appendonly"] == "yes"
        return False

    def _now(self) -> float:
        seconds, microseconds = self.redis.time()
        return seconds + microseconds / 1e6


def refuses(url: str) -> bool:
    """Whether Redis rejects this URL's password, certificate or options. False if nothing answers."""
    try:
        with Broker(url).redis as client, celery_app(url) as app:
            app.connection_for_write().release()  # Celery reads the options anew, and knows fewer
            client.ping()
    except (AuthenticationError, ResponseError, TypeError, ValueError):  # the last two: an option that it lacks
        return True
    except RedisError as error:
        return isinstance(error.__context__, ssl.SSLCertVerificationError | FileNotFoundError)
    return False
