"""Keeps one platform connected, and tells its chats of gaps in which their messages may have been lost."""

import asyncio
import logging
import random
import time
from contextlib import suppress

from bot.adapters.contract import Adapter, Misconfigured, Unavailable, Wait
from bot.domain.replies import Reply, Urgency
from bot.ledger import outbox, presence, reply_windows, shops
from bot.ledger.database import LedgerBusy
from bot.service.context import Context
from bot.service.platform_inbox import PlatformInbox
from bot.service.sender import Sender

log = logging.getLogger(__name__)

_FIRST_BACK_OFF, _LONGEST_BACK_OFF = 0.5, 15.0
_STEADY_AFTER = 30.0
_HEARTBEAT_SECONDS = 10.0
_UNNOTICED = 90.0  # for so long, a connection that has died in silence can pass for a live one
# A long gap is told to every chat in use, and a short one only to those in mid-conversation.
_SHORT_GAP, _MID_CONVERSATION, _IN_USE = 60, 600, 7 * 86_400


class Connection:
    def __init__(self, context: Context, platform: Adapter) -> None:
        self.platform = platform
        self.sender = Sender(context, platform)
        self._context = context
        self._inbox = PlatformInbox(context, platform, self.sender)

    @property
    def is_up(self) -> bool:
        return self.sender.connected.is_set()

    async def run(self) -> None:
        """Runs until the platform has no more messages, as a terminal at its end. Raises Misconfigured."""
        sending = asyncio.create_task(self.sender.run())
        try:
            await self._stay_connected()
        finally:
            sending.cancel()
            await asyncio.wait([sending])

    async def _stay_connected(self) -> None:
        back_off, last_reason = _FIRST_BACK_OFF, ""
        while True:
            began = time.monotonic()
            try:
                return await self._serve()
            except Misconfigured:
                raise
            except Unavailable as failure:
                reason, asked = str(failure), failure.seconds if isinstance(failure, Wait) else 0
            except Exception:
                log.exception("The connection to %s failed", self.platform.name)
                reason, asked = "an error of ours", 0
            if time.monotonic() - began > _STEADY_AFTER:
                back_off, last_reason = _FIRST_BACK_OFF, ""
            if reason != last_reason:
                log.warning("%s is offline: %s. Trying again.", self.platform.name, reason.rstrip("."))
            await asyncio.sleep(max(asked, back_off * random.uniform(0.8, 1)))
            back_off, last_reason = min(2 * back_off, _LONGEST_BACK_OFF), reason

    async def _serve(self) -> None:
        try:
            await self.platform.connect()
            log.info("%s is connected.", self.platform.name)
            await asyncio.to_thread(self._note_online, returning=True)
            self.sender.connected.set()
            heartbeat = asyncio.create_task(self._heartbeat())
            try:
                await self.platform.listen(self._inbox)
            finally:
                self.sender.connected.clear()
                heartbeat.cancel()
                await asyncio.to_thread(self._note_online, returning=False)
        finally:
            await self.platform.disconnect()

    async def _heartbeat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            await asyncio.to_thread(self._note_online, returning=False)
            await asyncio.to_thread(self._prune)

    def _prune(self) -> None:
        """Deletes what the outbox no longer needs. It runs only while connected, so late failures are heard first."""
        with suppress(LedgerBusy), self._context.ledger.write() as tx:
            outbox.prune(tx, self.platform.name)
            reply_windows.prune(tx)

    def _note_online(self, *, returning: bool) -> None:
        """Records the time. After a gap that the platform does not bridge, it tells the chats what to send again."""
        abilities = self.platform.abilities
        with suppress(LedgerBusy), self._context.ledger.write() as tx:
            since = presence.note_online(tx, self.platform.name)
            if not returning or since is None or tx.now - since < abilities.keeps_messages_for:
                return
            lately = _MID_CONVERSATION if tx.now - since < _SHORT_GAP else _IN_USE
            lost = since - _UNNOTICED, tx.now - abilities.keeps_messages_for
            for chat in shops.active_chats(tx, self.platform.name, since - lately):
                voice = self._context.voice(chat)
                left, back = (voice.say("period.moment", at=voice.local(at)) for at in lost)
                notice = Reply(voice.say("notice.offline", since=left, until=back), urgency=Urgency.NOTICE)
                outbox.post(tx, chat.destination(), notice, may_reroute=False)
