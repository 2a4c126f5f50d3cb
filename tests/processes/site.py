"""A deployment with merchants on Telegram, which remembers all that they have sent."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager, closing
from itertools import count

from bot.ledger import reviews
from bot.ledger.database import Ledger
from tests.processes.launch import PATIENCE, Deployment
from tests.processes.stand_in import GO, WAITING, WAITS
from tests.rigs.telegram import TelegramRig

ROWS = 60


async def eventually(condition, what="a condition"):
    """`until`, for a test whose event loop must go on serving its rigs."""
    deadline = time.monotonic() + PATIENCE
    while not (found := await asyncio.to_thread(condition)):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.25)
    return found


async def told(rig, person, words):
    """The first message that holds them. A notice that work is under way may come before it."""
    async with asyncio.timeout(PATIENCE):
        while words not in (text := (await rig.seen(person, PATIENCE)).text):
            pass
    return text


class Site:
    def __init__(self, rig, machine):
        self.rig, self.machine = rig, machine
        self.redis, self.worker, self.bot = machine.redis(), machine.stand_in(), machine.serve()
        self.sent = []
        self.seconds_to_finish = None  # of the last load, from the end of its fault
        self._serials = count(1)

    def review(self, mark=""):
        self.sent.append(f"第{next(self._serials)}单的橙子很甜，水分也足{mark}")
        return self.sent[-1]

    def merchant(self):
        return f"merchant{next(self._serials)}"

    async def say(self, mark=""):
        """From a new merchant, who is returned."""
        await self.rig.say(person := self.merchant(), self.review(mark))
        return person

    async def upload(self, marks):
        table = "\n".join(["评价内容", *map(self.review, marks)])
        await self.rig.send_file(person := self.merchant(), "评价.csv", table.encode())
        return person

    async def hold_worker(self, sending):
        """Returns once the worker is in the middle of a review marked WAITS, where it stays until `let_go`."""
        for name in (GO, WAITING):
            (self.machine.folder / name).unlink(missing_ok=True)
        person = await sending
        await eventually((self.machine.folder / WAITING).exists, "the worker to begin")
        return person

    def let_go(self):
        (self.machine.folder / GO).touch()

    @asynccontextmanager
    async def mid_load(self):
        """Half a file is done, a task is in hand, reviews are queued, and more arrive just as the block begins."""
        uploader = await self.hold_worker(self.upload([WAITS if row == ROWS // 2 else "" for row in range(ROWS)]))
        people = [await self.say() for _ in range(3)]
        await eventually(lambda: self.machine.metric("tingke_backlog", queue="live") == 3, "reviews to be queued")
        people += [await self.say() for _ in range(3)]
        yield people
        self.let_go()
        began = time.monotonic()
        assert "没能分析" not in await told(self.rig, uploader, f"读到 {ROWS} 条评价")
        for person in people:
            await told(self.rig, person, "好评 #1")
        self.seconds_to_finish = time.monotonic() - began
        await self.check_ledger()

    async def stored(self):
        def read():
            with closing(Ledger(self.machine.home)) as ledger, ledger.read() as tx:
                return list(reviews.every_review(tx))

        return await asyncio.to_thread(read)

    async def check_ledger(self, *, given_up=()):
        """All that was sent is stored exactly once, and has its result unless it holds one of those marks."""
        stored = await self.stored()
        assert Counter(review.text for review in stored) == Counter(self.sent)
        for review in stored:
            is_bad = any(mark in review.text for mark in given_up)
            assert (review.failed, review.verdict is None) == (is_bad, is_bad), review.text
        assert "橙子" not in self.machine.logs()


@asynccontextmanager
async def site_in(folder):
    async with TelegramRig(flood_limits=False) as rig:  # a bot that was killed cannot know when it last sent
        with Deployment(folder, TINGKE_ACCESS="open", **rig.environment()) as machine:
            site = Site(rig, machine)
            await eventually(lambda: site.bot.poll() or machine.health().get("healthy"), "the bot to be healthy")
            assert site.bot.poll() is None, "the bot did not start"
            yield site
