"""The inbox that an adapter is given. It notes what each event means for sending, and passes messages on."""

import logging
import re
from contextlib import suppress
from functools import partial

from bot.adapters.contract import Adapter
from bot.chat.returning import offer_return_code
from bot.domain.messages import Address, Incoming
from bot.domain.replies import Reply
from bot.ledger import adapter_state, invites, outbox, return_codes, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.service.committing import commit
from bot.service.context import Context
from bot.service.inbox import Receiver
from bot.service.reply_quota import ReplyQuota, is_working_for
from bot.service.sender import Sender

log = logging.getLogger(__name__)

_ASKS_FOR_MORE = re.compile(r"\W*(?:请?继续发?吧?|接着发|more|continue)\W*", re.IGNORECASE)


class PlatformInbox:
    def __init__(self, context: Context, platform: Adapter, sender: Sender) -> None:
        self._context = context
        self._ledger = context.ledger
        self._platform = platform
        self._sender = sender
        self._receiver = receiver = Receiver(context, platform, sender.sent)
        self.moved, self.left, self.recalled = receiver.moved, receiver.left, receiver.recalled
        self.settled, self.undelivered = receiver.settled, sender.undelivered

    async def receive(self, message: Incoming) -> None:
        if message.from_link:
            if not await commit(self._ledger, partial(_is_spent_link, message)):
                await self._receiver.receive(message)
        elif quota := self._sender.quota:
            await self._receive_under(quota, message)
        else:
            await self._receiver.receive(message)
            if message.meant_for_me and (message.temporary_ids or self._was_out_of_reach(message.chat)):
                await commit(self._ledger, partial(self._back_in_touch, message))

    async def ids_expired(self) -> None:
        if shop_ids := await commit(self._ledger, lambda tx: return_codes.cut_off(tx, self._platform.name)):
            log.warning(
                "A new login on %s has changed every id, which cuts its chats off from their shops (%s). A private "
                "chat comes back with its return code. For an owner with none: tingke invite --shop NUMBER --owner",
                self._platform.name,
                ", ".join(map(str, shop_ids)),
            )

    async def load_state(self, name: str) -> str | None:
        return await commit(self._ledger, lambda tx: adapter_state.load(tx, self._platform.name, name))

    async def save_state(self, name: str, value: str) -> None:
        await commit(self._ledger, lambda tx: adapter_state.save(tx, self._platform.name, name, value))

    async def _receive_under(self, quota: ReplyQuota, message: Incoming) -> None:
        quota.receiving.add(message.chat)  # so that what was held leaves room for the answer
        try:
            if await commit(self._ledger, partial(self._renew, quota, message)):
                await self._receiver.receive(message)
        finally:
            quota.receiving.discard(message.chat)
            self._sender.woken.set()

    def _renew(self, quota: ReplyQuota, message: Incoming, tx: Tx) -> bool:
        """Renews the chat's quota. Returns whether the message asks for anything but the replies that were held."""
        chat = shops.find_chat(tx, message.chat)
        if chat and shops.was_delivered(tx, chat, message.message_id, message.text, edited=False):
            return False
        quota.renew(tx, message)
        outbox.resume(tx, message.chat)
        if not (chat and _ASKS_FOR_MORE.fullmatch(message.text)):
            return True
        shops.note_delivery(tx, chat, message.message_id, message.text)
        if not (outbox.has_mail(tx, message.chat) or is_working_for(tx, chat)):
            outbox.post(tx, chat.destination(), Reply(self._context.voice(chat).say("quota.no_more")))
        return False

    def _was_out_of_reach(self, chat: Address) -> bool:
        with suppress(LedgerBusy), self._ledger.read() as tx:
            may_be_cut_off = self._platform.abilities.personal_account
            return outbox.has_held(tx, chat) or (may_be_cut_off and return_codes.is_cut_off(tx, chat))
        return True

    def _back_in_touch(self, message: Incoming, tx: Tx) -> None:
        if message.temporary_ids and return_codes.is_cut_off(tx, message.chat):
            return  # sent before the login that cut the chat off, so it still needs its return code
        outbox.resume(tx, message.chat)
        if chat := shops.find_chat(tx, message.chat):
            return_codes.mark_in_touch(tx, chat.id)
            if message.temporary_ids:
                offer_return_code(tx, self._context.voice(chat), chat)


def _is_spent_link(message: Incoming, tx: Tx) -> bool:
    """Whether somebody who has joined is only finding the chat again, by the link that let them in."""
    _, _, code = message.text.partition(" ")
    return bool(code and shops.find_chat(tx, message.chat) and not invites.find(tx, code))
