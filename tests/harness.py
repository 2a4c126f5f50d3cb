"""The whole bot in the test's own process: a real ledger, runner, model and adapter, and a clock that can be moved."""

import asyncio
import io
import re
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from python_calamine import CalamineWorkbook

from bot.chat.replies.voice import Language, Voice
from bot.ledger import invites, reviews
from bot.ledger.database import Ledger
from bot.service.service import Service
from models.ocr import Ocr
from workers.local import LocalRunner
from workers.performer import Performer

SHANGHAI = ZoneInfo("Asia/Shanghai")
PATIENCE = 60
OCR = Ocr(1)


class Clock:
    def __init__(self):
        self.offset = 0.0

    def __call__(self):
        return time.time() + self.offset

    def set(self, moment):
        """To a time in Shanghai, from where it runs on."""
        self.offset = datetime.fromisoformat(moment).replace(tzinfo=SHANGHAI).timestamp() - time.time()

    def advance(self, seconds):
        self.offset += seconds


class Watched:
    """A real adapter, which also tells the test when a message has been taken in. Unless `paced`, it never waits."""

    def __init__(self, adapter, *, paced=False):
        self._adapter = adapter
        unpaced = {} if paced else {"private_rates": (), "group_rates": (), "overall_rates": ()}
        self.abilities = replace(adapter.abilities, **unpaced)
        self.taken = asyncio.Queue()
        self.addresses = set()
        self.inbox = None

    def __getattr__(self, name):
        return getattr(self._adapter, name)

    async def listen(self, inbox):
        self.inbox = inbox
        await self._adapter.listen(self)

    async def receive(self, message):
        await self.inbox.receive(message)
        self.addresses.add(message.chat)
        self.taken.put_nowait(message)

    async def moved(self, old, new):
        await self.inbox.moved(old, new)
        self.addresses.add(new)

    async def left(self, chat, person_id):
        await self.inbox.left(chat, person_id)
        self.taken.put_nowait(person_id)

    async def recalled(self, chat, message_id):
        await self.inbox.recalled(chat, message_id)
        self.taken.put_nowait(message_id)

    async def settled(self, chat):
        await self.inbox.settled(chat)

    async def undelivered(self, chat, key, failure):
        await self.inbox.undelivered(chat, key, failure)

    async def ids_expired(self):
        await self.inbox.ids_expired()

    async def load_state(self, name):
        return await self.inbox.load_state(name)

    async def save_state(self, name, value):
        await self.inbox.save_state(name, value)


class Desk:
    """One platform of a running bot."""

    def __init__(self, rig, platform, ledger):
        self.rig, self.platform, self.ledger = rig, platform, ledger
        self.clock = ledger.clock

    async def settle(self, messages=0):
        """Waits until that many more messages are taken in, and every chat is answered."""
        async with asyncio.timeout(PATIENCE):
            for _ in range(messages):
                await self.platform.taken.get()
            for address in list(self.platform.addresses) * 2:  # one chat's answer may raise an alert in another
                await self.platform.inbox.settled(address)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)

    async def unread(self, chat):
        """What the bot has sent to a person, or to "group", since the last look."""
        seen = []
        while True:
            try:
                seen.append(await self.rig.seen(chat, timeout=getattr(self.rig, "lag", 0.002)))
            except TimeoutError:
                return seen

    async def answers(self, sending, chat, messages=1):
        await sending
        await self.settle(messages)
        return await self.unread(chat)

    async def ask(self, person, text, *, in_group=False):
        """The words of all that the bot answers. In the group, the bot is mentioned."""
        saying = self.rig.say(person, text, in_group=in_group, mention=in_group)
        return words(await self.answers(saying, "group" if in_group else person))

    async def upload(self, person, name, content, **options):
        return await self.answers(self.rig.send_file(person, name, content, **options), person)

    async def open_shop(self, person, *, in_group=False):
        with self.ledger.write() as tx:
            code = invites.create(tx)
        return await self.ask(person, f"/join {code}", in_group=in_group)

    async def invitation(self, admin):
        return re.search(r"\b[A-Z2-9]{10}\b", await self.ask(admin, "/invite"))[0]

    async def bring_in(self, admin, person, *, in_group=False):
        """Joins a person's chat, or the group, to the admin's shop."""
        return await self.ask(person, f"/join {await self.invitation(admin)}", in_group=in_group)

    def stored(self):
        with self.ledger.read() as tx:
            return list(reviews.every_review(tx))

    def on_disk(self):
        return b"".join(path.read_bytes() for path in self.ledger.home.rglob("*") if path.is_file())


@asynccontextmanager
async def running(home, analyser, *rigs, clock=None, language="zh", open_access=False, paced=False, adapters=None):
    """Yields a Desk for each rig, or the one Desk where there is one rig."""
    ledger = Ledger(home, clock or Clock())
    platforms = [Watched(adapter, paced=paced) for adapter in adapters or [rig.adapter() for rig in rigs]]
    runner = LocalRunner(Performer(analyser, OCR))
    service = Service(ledger, runner, platforms, Voice(Language(language), SHANGHAI), open_access=open_access)
    task = asyncio.create_task(service.run())
    try:
        async with asyncio.timeout(PATIENCE):
            while not all(platform.inbox for platform in platforms) and not task.done():
                await asyncio.sleep(0.005)
        desks = [Desk(rig, platform, ledger) for rig, platform in zip(rigs, platforms, strict=True)]
        for desk in desks:
            desk.service = service
        yield desks if len(desks) > 1 else desks[0]
    finally:
        service.stop()
        await task
        ledger.close()


def words(seen):
    return "\n".join(message.text for message in seen if message.text)


def sheet(content, index=0):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(index, load_merged_cells=False)
        .to_python()
    )


def csv_of(*rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()
