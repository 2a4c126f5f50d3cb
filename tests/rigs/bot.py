"""An adapter with an inbox, and no service behind it."""

import asyncio

from bot.domain.messages import Outgoing

HOLD = "先别收"


def soon(awaitable):
    return asyncio.wait_for(awaitable, 30)


class Bot:
    """Its inbox stays busy with HOLD until it is released."""

    def __init__(self, adapter):
        self.adapter = adapter
        self.holding, self.release = asyncio.Event(), asyncio.Event()
        self.listening = None
        self.state = {}
        self._received = asyncio.Queue()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.adapter.disconnect()
            raise
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        await self.adapter.connect()
        self.listening = asyncio.create_task(self.adapter.listen(self))

    async def stop(self):
        self.listening.cancel()
        await asyncio.gather(self.listening, return_exceptions=True)
        await self.adapter.disconnect()

    async def receive(self, message):
        if message.text == HOLD:
            self.holding.set()
            await self.release.wait()
        self._received.put_nowait(message)

    async def left(self, chat, person_id):
        self._received.put_nowait(("left", chat, person_id))

    async def recalled(self, chat, message_id):
        self._received.put_nowait(("recalled", chat, message_id))

    async def undelivered(self, chat, key, failure):
        self._received.put_nowait(("undelivered", chat, key, type(failure)))

    async def ids_expired(self):
        self._received.put_nowait(("ids_expired",))

    async def load_state(self, name):
        return self.state.get(name)

    async def save_state(self, name, value):
        self.state[name] = value

    async def next(self):
        return await soon(self._received.get())

    async def rest(self):
        """Stops, and returns all that was received and not yet taken."""
        await self.stop()
        return [self._received.get_nowait() for _ in range(self._received.qsize())]

    async def answer(self, message, text="", document=None):
        await self.adapter.send(
            Outgoing(message.chat, text, document, in_group=message.in_group, thread=message.thread)
        )
