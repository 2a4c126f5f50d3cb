"""The adapter for Wechaty: what a personal account can do, and how it connects, listens and sends."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.adapters.backlog import Backlog
from bot.adapters.contract import Forbidden, Inbox, Rejected, Unavailable
from bot.adapters.wechaty.events import Events
from bot.adapters.wechaty.failures import Refused
from bot.adapters.wechaty.gateway import Gateway
from bot.adapters.wechaty.messages import MessageReader, recalled_id
from bot.adapters.wechaty.people import People
from bot.adapters.wechaty.refusals import Refusals
from bot.adapters.wechaty.wire import PLATFORM, WEB_ID_PREFIX, Kind, Message, Timeouts
from bot.domain.messages import Abilities, Address, Outgoing, Rate

log = logging.getLogger(__name__)

FETCH_TRIES = 3
_ACCOUNT_STATE = "account"
_UNFETCHED = None  # the lane of messages known only by id, and not yet by chat

# WeChat publishes no limits for personal accounts, and bans those that act like machines. So: a person's pace.
ABILITIES = Abilities(
    text_limit=2000,
    private_rates=(Rate(1, 1), Rate(20, 60)),
    group_rates=(Rate(1, 2), Rate(10, 60)),
    overall_rates=(Rate(1, 1), Rate(30, 60), Rate(600, 3600)),
    personal_account=True,
)


class WechatyAdapter:
    name = PLATFORM
    abilities = ABILITIES
    sees_group_forwards = True

    def __init__(
        self, endpoint: str, token: str, *, tls: bool, ca: Path | None, timeouts: Timeouts | None = None
    ) -> None:
        self._timeouts = timeouts or Timeouts()
        self._gateway = Gateway(endpoint, token, tls, ca, self._timeouts)
        self._reader = MessageReader(self._gateway, People(self._gateway, self._check_connection))
        self._backlog = Backlog()
        self._refusals = Refusals(self._timeouts.refusal)
        self._events: Events | None = None

    def join_link(self, code: str) -> None:
        return None

    async def connect(self) -> None:
        await self.disconnect()
        self._refusals.clear()  # time spent offline says nothing about a message
        self._gateway.open()
        self._events = Events(self._gateway, self._on_message, self._on_leave, self._timeouts)
        await self._events.log_in()

    async def listen(self, inbox: Inbox) -> None:
        await self._notice_new_ids(inbox)
        self._backlog.deliver_to(inbox)
        try:
            raise await self._connection.lost()
        finally:
            await self._backlog.pause(self._timeouts.shutdown)

    async def send(self, message: Outgoing) -> None:
        self._connection.raise_if_lost()
        try:
            if message.document:
                await self._gateway.send_file(message.chat.id, message.document)
            else:
                await self._gateway.send_text(message.chat.id, message.text)
        except Unavailable as failure:
            if not isinstance(failure, Refused):
                await self._check_connection()  # if that is sound, the puppet hangs on this one message
            if message.in_group and await self._removed_from(message.chat.id):
                raise Forbidden("the WeChat account is no longer in the group") from None
            if self._refusals.should_give_up(message):
                raise Rejected("the Wechaty puppet keeps refusing this message") from None
            raise
        self._refusals.forget(message.chat)

    async def disconnect(self) -> None:
        # We never ask the gateway to stop: its puppet would drop the login.
        events, self._events = self._events, None
        try:
            if events:
                await events.close()
        finally:
            self._gateway.close()

    @property
    def _connection(self) -> Events:
        if self._events is None or not self._events.account_id:
            raise Unavailable("not logged in to WeChat")
        return self._events

    async def _notice_new_ids(self, inbox: Inbox) -> None:
        """Tells the inbox if a login has replaced every id. The account's own id changes with the rest."""
        current, earlier = self._connection.account_id, await inbox.load_state(_ACCOUNT_STATE)
        if current != earlier:
            if earlier and (earlier.startswith(WEB_ID_PREFIX) or current.startswith(WEB_ID_PREFIX)):
                await inbox.ids_expired()
            await inbox.save_state(_ACCOUNT_STATE, current)

    async def _check_connection(self) -> None:
        await self._connection.check()

    def _on_message(self, message_id: str) -> None:
        self._backlog.add(_UNFETCHED, lambda _: self._fetch(message_id))

    def _on_leave(self, room_id: str, person_id: str) -> None:
        # It takes both lanes, as a message does, so that it follows whatever the person wrote before leaving.
        async def sort(_: Inbox) -> None:
            self._backlog.add(room_id, lambda inbox: inbox.left(Address(PLATFORM, room_id), person_id))

        self._backlog.add(_UNFETCHED, sort)

    async def _fetch(self, message_id: str) -> None:
        for _ in range(FETCH_TRIES):
            with suppress(Unavailable):
                message = await self._gateway.message(message_id)
                self._backlog.add(message.chat_id, partial(self._deliver, message))
                return
            await self._check_connection()
            await asyncio.sleep(self._timeouts.between_tries)
        log.error("The Wechaty gateway announced message %s, but cannot deliver it", message_id)

    async def _deliver(self, message: Message, inbox: Inbox) -> None:
        if message.kind is Kind.RECALL:
            await inbox.recalled(Address(PLATFORM, message.chat_id), recalled_id(message))
        elif incoming := await self._reader.incoming(message, self._connection.account_id):
            await inbox.receive(incoming)

    async def _removed_from(self, room_id: str) -> bool:
        try:
            members = (await self._gateway.room(room_id)).member_ids
        except Refused:
            return False
        return bool(members) and self._connection.account_id not in members
