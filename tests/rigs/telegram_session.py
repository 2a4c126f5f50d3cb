"""An adapter that listens to a rig, with no service behind it."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager

from bot.domain.messages import Address
from tests.rigs.telegram import TelegramRig


class Session:
    """The adapter's inbox. A message whose text is in `gates` is committed only once that event is set."""

    def __init__(self, rig, adapter):
        self.rig = rig
        self.adapter = adapter
        self.listener = None
        self.gates = {}
        self.entered = defaultdict(asyncio.Event)
        self._committed = asyncio.Queue()

    async def receive(self, message):
        self.entered[message.text].set()
        if message.text in self.gates:
            await self.gates[message.text].wait()
        self._committed.put_nowait(message)

    async def moved(self, old, new):
        self._committed.put_nowait((old, new))

    async def left(self, chat, person_id):
        self._committed.put_nowait(("left", chat, person_id))

    async def next(self):
        return await asyncio.wait_for(self._committed.get(), 30)

    async def rest(self):
        """All that was sent and not yet taken."""
        await until(lambda: not self.rig.api.updates)
        return [self._committed.get_nowait() for _ in range(self._committed.qsize())]

    def address(self, chat):
        return Address("telegram", str(self.rig.chat(chat).fields["id"]))


@asynccontextmanager
async def listening(rig, adapter=None):
    session = Session(rig, adapter or rig.adapter())
    try:
        await session.adapter.connect()
        session.listener = asyncio.create_task(session.adapter.listen(session))
        yield session
    finally:
        if session.listener:
            session.listener.cancel()
            await asyncio.gather(session.listener, return_exceptions=True)
        await session.adapter.disconnect()


@asynccontextmanager
async def telegram_session(**options):
    async with TelegramRig(flood_limits=False, **options) as rig, listening(rig) as session:
        yield session


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)
