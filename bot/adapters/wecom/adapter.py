"""The adapter for WeCom's intelligent bot: how it connects, listens and sends."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from uuid import uuid4

from bot.adapters.backlog import Backlog
from bot.adapters.contract import Forbidden, Inbox, Rejected, Unavailable, Wait, WindowClosed
from bot.adapters.wecom.callbacks import CallbackReader
from bot.adapters.wecom.connection import Connection, Evicted
from bot.adapters.wecom.markdown import GROWTH, OWN_MARK, as_markdown
from bot.adapters.wecom.media import upload
from bot.adapters.wecom.protocol import (
    CHAT_RATES,
    GROUP_PREFIX,
    MAX_MARKDOWN_BYTES,
    MAX_UPLOAD_BYTES,
    PLATFORM,
    Command,
    Json,
    Timeouts,
)
from bot.domain.messages import Abilities, Address, Incoming, Outgoing

log = logging.getLogger(__name__)

_PRIVATE_CHAT, _GROUP_CHAT = 1, 2


class WecomAdapter:
    name = PLATFORM
    abilities = Abilities(
        text_limit=MAX_MARKDOWN_BYTES // GROWTH,
        file_limit=MAX_UPLOAD_BYTES,
        private_rates=CHAT_RATES,
        group_rates=CHAT_RATES,
    )
    sees_group_forwards = False

    def __init__(self, bot_id: str, secret: str, *, url: str, name: str = "", timeouts: Timeouts | None = None) -> None:
        """`name` is the bot's as people see it. Without it, where a mention ends has to be guessed."""
        self._credentials = {"bot_id": bot_id, "secret": secret}
        self._url = url
        self._timeouts = timeouts or Timeouts()
        self._callbacks = CallbackReader(name, self._timeouts.download)
        self._backlog = Backlog()
        self._connection: Connection | None = None
        self._unanswered: dict[tuple[Address, str | None], float] = {}  # by chat and req_id: until when
        self._latest: dict[Address, str] = {}  # each chat's last req_id
        self._inbox: Inbox | None = None
        self._evicted_at: float | None = None

    def join_link(self, code: str) -> None:
        return None

    async def connect(self) -> None:
        await self.disconnect()
        connection = await Connection.open(self._url, self._on_message, self._timeouts)
        try:
            await connection.request(Command.SUBSCRIBE, self._credentials)
        except BaseException:
            await connection.close()
            raise
        self._connection = connection

    async def listen(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._backlog.deliver_to(inbox)
        try:
            # The backlog runs on after this, so a slow delivery does not put off the next connection.
            raise await self._connected().ended()
        except Evicted as eviction:
            # One eviction may be a check that has already gone. Only a second shows a rival that stays.
            earlier, self._evicted_at = self._evicted_at, time.monotonic()
            if earlier is not None and self._evicted_at - earlier < 3 * self._timeouts.eviction:
                raise Wait(self._timeouts.eviction, str(eviction)) from None
            raise
        except asyncio.CancelledError:
            try:
                await self.disconnect()
            finally:
                await self._backlog.pause(self._timeouts.shutdown)
            raise

    async def send(self, message: Outgoing) -> None:
        connection = self._connected()
        if message.document:
            reply = pushed = await upload(connection, message.document)
        else:
            reply, pushed = self._text_bodies(message.text)
        if self._unanswered.pop((message.chat, message.thread), 0) > time.monotonic():
            # Only a refusal leads on to a push: a reply that went unacknowledged may well have been shown.
            with suppress(Rejected, Forbidden):
                await connection.request(Command.REPLY, reply, req_id=message.thread)
                return
        chat = message.chat.id.removeprefix(GROUP_PREFIX)
        kind = _PRIVATE_CHAT if chat == message.chat.id else _GROUP_CHAT
        try:
            await connection.request(Command.PUSH, {"chatid": chat, "chat_type": kind} | pushed)
        except (Wait, WindowClosed) as refusal:
            # Some chats take no push. Their last message can be answered for a day; after that the outbox waits.
            if req_id := await self._last_req_id(message.chat):
                with suppress(Rejected, Forbidden):
                    await connection.request(Command.REPLY, reply, req_id=req_id)
                    return
            raise refusal from None

    async def disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    def _connected(self) -> Connection:
        if self._connection is None:
            raise Unavailable("there is no connection to WeCom")
        return self._connection

    async def _last_req_id(self, chat: Address) -> str | None:
        if chat in self._latest or self._inbox is None:
            return self._latest.get(chat)
        return await self._inbox.load_state(_req_id_state(chat))

    def _text_bodies(self, text: str) -> tuple[Json, Json]:
        """Returns the text's two bodies: as a reply, which is a stream that ends at once, and as a push."""
        content = OWN_MARK + as_markdown(text)
        if not text.strip() or len(content.encode()) > MAX_MARKDOWN_BYTES:
            raise Rejected("the text is empty, or longer than WeCom takes")
        self._callbacks.note_own(content)
        return (
            {"msgtype": "stream", "stream": {"id": uuid4().hex, "finish": True, "content": content}},
            {"msgtype": "markdown", "markdown": {"content": content}},
        )

    def _on_message(self, req_id: str, body: Json) -> None:
        message = self._callbacks.read(req_id, body)
        if message is None:
            log.warning("Skipped a WeCom message whose id, sender or chat could not be read")
            return
        now = time.monotonic()
        self._unanswered = {key: until for key, until in self._unanswered.items() if until > now}
        if req_id:
            self._unanswered[message.chat, req_id] = now + self._timeouts.reply_window
            self._latest[message.chat] = req_id
        self._backlog.add(message.chat, partial(_deliver, message))


async def _deliver(message: Incoming, inbox: Inbox) -> None:
    await inbox.receive(message)
    if message.in_group and message.thread:  # it is groups that refuse pushes, and alerts come after restarts too
        await inbox.save_state(_req_id_state(message.chat), message.thread)


def _req_id_state(chat: Address) -> str:
    return f"req_id:{chat.id}"
