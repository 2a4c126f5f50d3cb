"""What `tingke doctor` looks at. Each failure says how to mend it."""

import asyncio
import json
import os
import shutil
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from http.client import HTTPConnection, HTTPException
from typing import Any

from redis import RedisError

from bot.adapters.contract import Adapter, Checkable, Misconfigured, Unavailable
from bot.cli import assembly, lock
from bot.errors import OperatorError
from bot.ledger import jobs
from bot.ledger.database import LEDGER_FILE
from bot.settings import Settings
from lexicons.errors import LexiconError
from models.errors import ModelError
from models.runtime import Runtime
from workers.broker import Broker
from workers.runner import Queue, WorkerInfo, common_model

_FAILURES = (OperatorError, ModelError, LexiconError, OSError)
_MB = 1_000_000
_SPARE_BYTES = 200 * _MB  # for attachments, and the log of a large import


class State(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Finding:
    state: State
    part: str
    message: str


def examine(timeout: float) -> Iterator[Finding]:
    try:
        settings = Settings.load()
        platforms = assembly.platforms(settings)
    except (OperatorError, Misconfigured) as error:
        yield Finding(State.FAILED, "settings", str(error))
        return
    yield Finding(State.OK, "settings", "All are valid.")
    yield _checked("ledger", lambda: _ledger(settings))
    yield _checked("disk", lambda: _disk(settings))
    if settings.redis_url and platforms:
        yield Finding(State.NOTE, "model", "The workers run it, so the bot does not load it.")
    else:
        yield _model(settings)
    yield from _redis(settings)
    if not platforms:
        yield Finding(State.NOTE, "platform", assembly.NO_PLATFORM)
    elif lock.is_running(settings.home, "serve"):
        yield from _ask_running_bot(settings, platforms, timeout)
    else:
        yield from (asyncio.run(_connect_briefly(platform, timeout)) for platform in platforms)


def _checked(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(State.OK, part, check())
    except _FAILURES as error:
        return _failure(part, error)


def _failure(part: str, error: Exception) -> Finding:
    if isinstance(error, OSError):
        return Finding(State.FAILED, part, f"Cannot use {error.filename}: {error.strerror}. Check its permissions.")
    return Finding(State.FAILED, part, str(error))


def _ledger(settings: Settings) -> str:
    path = settings.home / LEDGER_FILE
    if not path.exists():
        return f"There is none in {settings.home} yet. The first start makes it."
    with closing(lock.open_ledger(settings.home)) as ledger:
        if not ledger.is_sound():
            raise OperatorError(f"{path} is damaged. Restore a backup with `tingke restore`.")
        with ledger.read() as tx:
            waiting = sum(size for size, _ in jobs.backlog(tx).values())
    return f"{path} is sound. Reviews and pictures that wait: {waiting:,}."


def _disk(settings: Settings) -> str:
    home, path = settings.home.absolute(), settings.home / LEDGER_FILE
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise OperatorError(f"Cannot write in {nearest}. Set TINGKE_HOME to a folder of this user's.")
    # /forget rewrites the ledger, through a copy and its log.
    free, needed = shutil.disk_usage(nearest).free, _SPARE_BYTES + (2 * path.stat().st_size if path.exists() else 0)
    if free < needed:
        raise OperatorError(f"TINGKE_HOME has {free // _MB:,} MB free, and needs {needed // _MB:,}. Make room.")
    return f"{free // _MB:,} MB are free."


def _model(settings: Settings) -> Finding:
    try:
        cascade = assembly.analyser(settings)
    except _FAILURES as error:
        return _failure("model", error)
    began = time.monotonic()
    cascade.analyse(["发货很快，橘子也甜"])
    took = f"{(time.monotonic() - began) * 1000:.0f} ms"
    message = f"{cascade.name} on {cascade.runtime}, with {settings.segmenter}, judged a review in {took}."
    return _with_warning("model", message, cascade.runtime)


def _with_warning(part: str, message: str, runtime: Runtime) -> Finding:
    return Finding(State.NOTE if runtime.warning else State.OK, part, f"{message} {runtime.warning}".strip())


def _redis(settings: Settings) -> Iterator[Finding]:
    if settings.redis_url is None:
        yield Finding(State.NOTE, "redis", "None is set, so the bot runs the model itself.")
        return
    try:
        broker = Broker(assembly.checked_redis_url(settings.redis_url))
        workers = broker.workers()
    except OperatorError as error:
        yield Finding(State.FAILED, "redis", str(error))
    except RedisError as error:
        advice = "Start Redis, or correct the host and the port."
        yield Finding(State.FAILED, "redis", f"Cannot reach TINGKE_REDIS_URL ({type(error).__name__}). {advice}")
    else:
        if broker.saves_to_disk():
            advice = "Start it with --save '' --appendonly no."
            yield Finding(State.NOTE, "redis", f"It answers, but may save reviews in transit to its disk. {advice}")
        else:
            yield Finding(State.OK, "redis", "It answers.")
        yield _checked("workers", lambda: _workers(workers))
        for worker in workers:
            message = f"{worker.name} runs {worker.model} on {worker.runtime}, for {', '.join(worker.queues)}."
            yield _with_warning("worker", message, worker.runtime)


def _workers(workers: Sequence[WorkerInfo]) -> str:
    if unserved := [queue for queue in Queue if not any(queue in worker.queues for worker in workers)]:
        raise OperatorError(f"None serves {', '.join(unserved)}. Start `tingke worker` with this TINGKE_REDIS_URL.")
    if (model := common_model(workers)) is None:
        listed = ", ".join(f"{worker.name} has {worker.model}" for worker in workers if worker.analyses_text)
        raise OperatorError(f"Their models differ: {listed}. Give all the same version and TINGKE_MODEL.")
    return f"{len(workers)} alive, with the model {model}."


def _ask_running_bot(settings: Settings, platforms: Sequence[Adapter], timeout: float) -> Iterator[Finding]:
    """Asks the running bot about its platforms. One may allow a single connection, and drop the bot's for ours."""
    if settings.monitor == "off":
        yield Finding(State.NOTE, "serve", "It is running. With TINGKE_MONITOR off, its platforms cannot be checked.")
        return
    try:
        health = _health(settings.monitor, timeout)
        writable, connected = health["ledger_writable"], health["platforms"]
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        advice = "If it is not just starting, restart it with these settings."
        yield Finding(State.FAILED, "serve", f"It does not answer at TINGKE_MONITOR ({settings.monitor}). {advice}")
        return
    if writable:
        yield Finding(State.OK, "serve", "It is running.")
    else:
        yield Finding(State.FAILED, "serve", "It cannot write to TINGKE_HOME. Its log says why.")
    for platform in platforms:
        name = platform.name
        if problem := health.get("problems", {}).get(name):
            yield Finding(State.FAILED, name, problem)
        elif isinstance(platform, Checkable) and (failure := asyncio.run(_try(name, platform.check(), timeout))):
            yield failure
        elif connected.get(name):
            yield Finding(State.OK, name, "`tingke serve` is connected.")
        elif name in connected:
            yield Finding(State.FAILED, name, "`tingke serve` is not connected. Its log says why.")
        else:
            yield Finding(State.FAILED, name, "`tingke serve` was started without it. Restart it.")


def _health(address: str, timeout: float) -> Any:
    with closing(HTTPConnection(address, timeout=timeout)) as bot:
        bot.request("GET", "/healthz")
        return json.load(bot.getresponse())


async def _connect_briefly(platform: Adapter, timeout: float) -> Finding:
    async def reach() -> None:
        if isinstance(platform, Checkable):
            await platform.check()
        await platform.connect()

    try:
        failure = await _try(platform.name, reach(), timeout)
    finally:
        await platform.disconnect()
    return failure or Finding(State.OK, platform.name, "It takes these settings.")


async def _try(name: str, attempt: Awaitable[None], timeout: float) -> Finding | None:
    """Returns what went wrong with an attempt to reach a platform, if anything did."""
    try:
        async with asyncio.timeout(timeout):
            await attempt
    except (Misconfigured, Unavailable) as failure:
        return Finding(State.FAILED, name, f"{str(failure).rstrip('.')}.")
    except TimeoutError:
        advice = "Check its address. If it awaits a login, run `tingke serve` in a terminal."
        return Finding(State.FAILED, name, f"Not connected after {timeout:g} s. {advice}")
    return None
