"""Takes in one platform's messages: decides whether each is for the bot, fetches its files, and commits it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.actions.roles import leave_group
from bot.actions.submitting import Origin
from bot.actions.undoing import recall_message
from bot.actions.uploading import Download
from bot.adapters.contract import Adapter, Unavailable
from bot.chat.commands.command import Call
from bot.chat.commands.registry import parse_command
from bot.chat.messages import ParsedMessage, parse_message
from bot.chat.routing import route
from bot.chat.strangers import Strangers
from bot.domain.messages import Address, Attachment, Incoming
from bot.domain.replies import Destination, Reply
from bot.domain.shops import Actor, Chat, Role
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from bot.ledger import batches, members, notices, outbox, requests, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.service.committing import commit
from bot.service.context import Context

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
_LOOK_AGAIN_SECONDS = 0.1


class Receiver:
    def __init__(self, context: Context, platform: Adapter, sent: asyncio.Event) -> None:
        self._context = context
        self._ledger = context.ledger
        self._platform = platform
        voice = context.voice_on(platform)
        self._strangers = Strangers(context.ledger, platform, voice, context.codes, open_access=context.open_access)
        self._sent = sent

    async def receive(self, message: Incoming) -> None:
        downloads: list[Download] = []  # kept across tries: a link may expire while the disk is full
        while True:
            try:
                return await self._receive(message, downloads)
            except LedgerBusy:
                await asyncio.sleep(_RETRY_SECONDS)
            except Exception:
                log.exception("A message on %s could not be handled", self._platform.name)
                with suppress(LedgerBusy):
                    await asyncio.to_thread(self._apologise, message)
                return None

    async def moved(self, old: Address, new: Address) -> None:
        await self._change(lambda tx: shops.move_chat(tx, old, new))

    async def left(self, chat: Address, person_id: str) -> None:
        await self._change(lambda tx: leave_group(tx, chat, person_id))

    async def recalled(self, chat: Address, message_id: str) -> None:
        await self._change(lambda tx: recall_message(tx, chat, message_id))

    async def settled(self, chat: Address) -> None:
        while True:
            self._sent.clear()
            with self._ledger.read() as tx:
                known = shops.find_chat(tx, chat)
                is_busy = known and (
                    batches.is_busy(tx, known.id)
                    or requests.has_request(tx, known.id)
                    or notices.has_notice(tx, known.id)
                )
                if not (is_busy or outbox.has_mail(tx, chat)):
                    return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._sent.wait(), _LOOK_AGAIN_SECONDS)

    async def _receive(self, message: Incoming, downloads: list[Download]) -> None:
        with self._ledger.read() as tx:
            chat = shops.find_chat(tx, message.chat)
            if not self._is_for_us(message, chat):
                return
            if chat and shops.was_delivered(tx, chat, message.message_id, message.text, edited=message.edited):
                return
            if message.edited and not (chat and shops.was_delivered(tx, chat, message.message_id, "", edited=False)):
                message = replace(message, edited=False)  # only its edit made it ours, by adding a mention
        if chat is None and not await asyncio.to_thread(self._strangers.receive, message):
            return
        parsed = await asyncio.to_thread(parse_message, message)
        if not (downloads or (message.edited and message.attachments)):
            downloads += [await _download(attachment) for attachment in parsed.content.attachments]
        await asyncio.to_thread(self._commit, message, parsed, downloads, await _runs_group(message, parsed))

    def _is_for_us(self, message: Incoming, chat: Chat | None) -> bool:
        if chat is None:
            return message.meant_for_me
        may_be_old = self._platform.abilities.personal_account or message.edited
        if may_be_old and message.sent_at.timestamp() < chat.joined_at:
            return False
        is_forward = bool(message.forward or message.record or message.record_withheld)
        parsed = parse_command(message.text) if message.answers else None
        is_command = parsed is not None and (  # in reply to the bot, it needs no mention
            parsed.cannot_be_a_review or (parsed.command.about_a_review and parsed.set_apart)
        )
        return message.meant_for_me or is_command or (message.in_group and chat.takes_forwards and is_forward)

    def _commit(self, message: Incoming, parsed: ParsedMessage, downloads: list[Download], runs_group: bool) -> None:
        with self._ledger.write(durable=True) as tx:
            chat = shops.find_chat(tx, message.chat)
            if chat is None or shops.was_delivered(tx, chat, message.message_id, message.text, edited=message.edited):
                return
            shops.note_delivery(tx, chat, message.message_id, message.text)
            member = members.meet(tx, chat, message.sender)
            if self._platform.abilities.trusted and not member.is_admin:
                members.name_admin(tx, member.id, chat.id)
                member = members.by_id(tx, member.id)
            replied_to = [message.quoted.sender] if message.quoted and message.quoted.sender != message.sender else []
            pointed_at = tuple(person for person in message.mentions or replied_to if person.id)
            origin = Origin(
                Actor(member, chat, runs_group),
                message.message_id,
                message.thread,
                message.more_may_follow,
                message.edited,
            )
            call = Call(tx, origin, self._context.voice(chat), self._platform, self._context.codes, pointed_at)
            route(call, message, parsed, downloads, self._context.attachments)

    async def _change(self, change: Callable[[Tx], None]) -> None:
        await commit(self._ledger, change, durable=True)

    def _apologise(self, message: Incoming) -> None:
        with self._ledger.write() as tx:
            if chat := shops.find_chat(tx, message.chat):
                to = Destination(message.chat, message.in_group, message.message_id, message.thread)
                outbox.post(tx, to, Reply(self._context.voice(chat).say("command.failed")))


async def _download(attachment: Attachment) -> Download:
    try:
        content = await attachment.download()
    except Unreadable as refusal:
        return Download(attachment.name, fault=refusal.cause)
    except Unavailable as failure:
        log.warning("A file could not be fetched (%s); its sender is asked to send it again.", failure)
        return Download(attachment.name, fault=Cause.NOT_READ)
    return Download(attachment.name, content, Cause.TOO_LARGE if len(content) > MAX_FILE_BYTES else None)


async def _runs_group(message: Incoming, parsed: ParsedMessage) -> bool:
    may_matter = parsed.may_be_a_request or (parsed.command and parsed.command.command.role is Role.GROUP_ADMIN)
    if message.sender_runs_group and may_matter:
        return await message.sender_runs_group()
    return False
