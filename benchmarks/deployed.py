"""A real `tingke serve` behind the tests' Telegram server, and merchants who time it. Linux only."""

import asyncio
import csv
import io
import os
import re
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from datetime import date, timedelta
from itertools import count, cycle
from pathlib import Path
from typing import Any

from sqlalchemy import Select, func, select

from bot.ledger import schema
from bot.ledger.database import Ledger
from bot.settings import PREFIX
from models.loading import ModelSource
from tests.processes.launch import PATIENCE, Deployment, until
from tests.rigs.telegram import TelegramRig

HEADER = ("评价内容", "评价时间", "商品名称")
PRODUCTS = ("猕猴桃", "脐橙", "红富士", "芒果", "鸡蛋")
Row = tuple[str, str, str]

_CHAT_RESTS = 1.2  # seconds; Telegram lets a chat have one reply a second
_BETWEEN_REVIEWS = 0.04  # and all chats together thirty
_STORED = select(func.coalesce(func.max(schema.reviews.c.id), 0))
_JUDGED = select(_STORED.scalar_subquery() - func.count()).select_from(schema.jobs)


class Bot:
    def __init__(self, site: Any, rig: Any, process: Any, ledger: Ledger) -> None:
        self.site, self.rig, self.process, self.ledger = site, rig, process, ledger
        self._answered_at: dict[str, float] = {}

    async def open_shops(self, *people: str) -> None:
        """They take turns at `ask`."""
        for person in people:
            await self.rig.say(person, "/start")
        for person in people:
            await self.rig.seen(person, PATIENCE)
            self._answered_at[person] = time.perf_counter()

    async def ask(self, text: str) -> float:
        """The seconds until the reply reaches the chat that has rested longest."""
        person, answered_at = min(self._answered_at.items(), key=lambda chat: chat[1])
        await asyncio.sleep(max(_BETWEEN_REVIEWS, answered_at + _CHAT_RESTS - time.perf_counter()))
        began = time.perf_counter()
        await self.rig.say(person, text)
        await self.rig.seen(person, PATIENCE)
        self._answered_at[person] = time.perf_counter()
        return self._answered_at[person] - began

    async def upload(self, name: str, content: bytes) -> None:
        """From a new shop."""
        await self.rig.send_file(f"uploader {time.monotonic_ns()}", name, content)

    async def follow(self, rows: Sequence[Row]) -> list[tuple[float, int]]:
        """Uploads the rows. Returns, for each moment at which more were judged, the seconds so far and how many."""
        content, before = as_csv(rows), self.judged()
        progress, began = [(0.0, 0)], time.perf_counter()
        await self.upload("reviews.csv", content)
        while progress[-1][1] < len(rows):
            await self.wait(lambda: self.judged() - before > progress[-1][1])
            progress.append((time.perf_counter() - began, self.judged() - before))
        return progress

    async def wait(self, condition: Callable[[], bool]) -> None:
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.025)

    async def workers_ready(self, wanted: int) -> None:
        await asyncio.to_thread(until, lambda: self.site.metric("tingke_workers", queue="bulk") == wanted, "workers")

    def stored(self) -> int:
        return self._number(_STORED)

    def judged(self) -> int:
        return self._number(_JUDGED)

    def _number(self, query: Select[Any]) -> int:
        with self.ledger.read() as tx:
            return int(tx.sql.execute(query).scalar_one())


@asynccontextmanager
async def serving(source: ModelSource, *, redis: bool) -> AsyncIterator[Bot]:
    """Of the user's settings only the model's are kept, so that no real platform or ledger is reached."""
    folders = {"MODEL": source.folder, "BASE_MODEL": source.base_folder, "PKUSEG_MODEL": source.pkuseg_folder}
    ours = {name: folder and folder.absolute() for name, folder in folders.items()}
    ours |= {"SEGMENTER": source.segmenter, "THREADS": source.threads, "ACCESS": "open"}
    async with TelegramRig() as rig:
        with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder), **rig.environment()) as site:
            unset = dict.fromkeys(name for name in os.environ if name.upper().startswith(PREFIX))
            site.settings = unset | site.settings | {PREFIX + name: value for name, value in ours.items()}
            if redis:
                site.redis()
            else:
                site.settings["TINGKE_REDIS_URL"] = None
            with closing(Ledger(site.home)) as ledger:
                bot = Bot(site, rig, site.serve(), ledger)
                await rig.listening()
                yield bot


def numbered(texts: Sequence[str]) -> Iterator[str]:
    """The reviews over and over, each made new to the ledger and to the cache."""
    return (f"{text} {serial}" for text, serial in zip(cycle(texts), count()))


def table(texts: Iterator[str], size: int) -> list[Row]:
    days = [str(date(2025, 1, 1) + timedelta(day)) for day in range(90)]
    return [(next(texts), days[row % len(days)], PRODUCTS[row % len(PRODUCTS)]) for row in range(size)]


def as_csv(rows: Sequence[Row]) -> bytes:
    content = io.StringIO()
    csv.writer(content).writerows([HEADER, *rows])
    return content.getvalue().encode()


def peak_megabytes(process: Any) -> float:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(kibibytes) * 1024 / 1e6
