"""The whole bot, with the model in its own process and with one Celery worker.

--asked reviews are sent one by one, then three files of --bulk rows, then more single reviews for --seconds while
another shop's file of --rows is at work. The worker's peak memory comes last.
"""

import asyncio
import time
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.common import show, start
from benchmarks.deployed import Bot, as_csv, numbered, peak_megabytes, serving, table
from models.cascade import Cascade

_CHATS = 20
_FILES = 3
_LONG_REVIEW = "橙子很甜，就是发货慢了两天，" * 70  # warms each bot up, and takes a worker's memory to its peak


async def one_review(bots: dict[str, Bot], cascade: Cascade, texts: list[str]) -> None:
    alone: list[float] = []
    whole: dict[str, list[float]] = {name: [] for name in bots}
    for text in texts:
        for name, bot in bots.items():
            whole[name].append(await bot.ask(text))
        await asyncio.sleep(0.02)  # until the last bot has put its reply away
        began = time.perf_counter()
        cascade.analyse([text])
        alone.append(time.perf_counter() - began)
    model = 1e3 * np.percentile(alone, [50, 95])
    show("one review, the model alone", f"median {model[0]:.0f} ms, p95 {model[1]:.0f} ms")
    for name, seconds in whole.items():
        median, high = 1e3 * np.percentile(seconds, [50, 95]) - model
        show(f"one review, {name}, against the model alone", f"median {median:+.0f} ms, p95 {high:+.0f} ms")


async def bulk(bots: dict[str, Bot], texts: Iterator[str], size: int) -> None:
    seconds = dict.fromkeys(bots, 0.0)
    for _ in range(_FILES):
        rows = table(texts, size)
        for name, bot in bots.items():
            seconds[name] += (await bot.follow(rows))[-1][0]
    for name in bots:
        show(f"bulk, {name}", f"{_FILES * size / seconds[name]:.1f} reviews a second")
    show("bulk, Celery against in-process", f"{seconds['in-process'] / seconds['Celery']:.2f}x")


async def under_load(name: str, bot: Bot, texts: Iterator[str], size: int, seconds: float) -> None:
    """From the upload until every row is stored, and for at least so many seconds."""
    before, waits = bot.stored(), list[float]()
    await bot.upload("reviews.csv", as_csv(table(texts, size)))
    end = time.perf_counter() + seconds
    async with asyncio.timeout(seconds + 180):
        while not waits or time.perf_counter() < end or bot.stored() - before < size:
            waits.append(await bot.ask(next(texts)))
    figures = f"median {np.median(waits):.2f} s, longest {max(waits):.2f} s of {len(waits)}"
    show(f"one review beside {size:,} rows, {name}", figures)


async def measure(options: Namespace) -> None:
    source, texts = options.source, numbered(options.texts)
    cascade = source.load()  # first, so that no process below is measured while it compiles
    async with serving(source, redis=True) as remote:
        worker = remote.site.worker()
        async with serving(source, redis=False) as local:
            bots = {"in-process": local, "Celery": remote}
            await remote.workers_ready(1)
            for bot in bots.values():
                await bot.open_shops(*(f"merchant {number}" for number in range(min(_CHATS, 2 * options.asked))))
                await bot.ask(_LONG_REVIEW)
            await one_review(bots, cascade, list(islice(texts, options.asked)))
            await bulk(bots, texts, options.bulk)
            await under_load("in-process", local, texts, options.rows, options.seconds)
        await under_load("Celery", remote, texts, options.rows, options.seconds)
        show(f"the worker's peak memory, with {source.segmenter}", f"{peak_megabytes(worker):.0f} MB")


if __name__ == "__main__":
    asyncio.run(measure(start(__doc__, asked=200, bulk=250, rows=50_000, seconds=20.0)))
