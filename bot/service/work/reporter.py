"""Runs the slow commands, and the digests, from a snapshot that holds up nobody."""

import logging
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo

from bot.actions.handling import remind
from bot.actions.scheduling import is_due, request_digest
from bot.actions.submitting import Origin
from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.registry import ParsedCommand, parse_command
from bot.chat.commands.running import deliver, not_allowed, not_understood, perform
from bot.chat.replies.todos import reminder
from bot.domain.replies import Reply, Urgency
from bot.domain.schedules import Digest, DigestKind
from bot.domain.shops import Actor
from bot.ledger import digests, members, requests, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.ledger.requests import Request
from bot.service.context import Context
from bot.service.work.loop import Pending, Step

log = logging.getLogger(__name__)


class Reporter:
    """Runs either the heavy commands or the others, so that a shop's export does not keep its summaries waiting."""

    def __init__(self, context: Context, *, heavy: bool) -> None:
        self._context = context
        self._heavy = heavy

    def pending(self) -> Pending:
        oldest: dict[int, Step] = {}
        with self._context.ledger.read() as tx:
            for request_id, request in requests.open_requests(tx, self._context.platforms).items():
                parsed = parse_command(request.text)
                if parsed and parsed.command.heavy == self._heavy:
                    shop_id = shops.chat_by_id(tx, request.chat_id).shop.id
                    oldest.setdefault(shop_id, partial(self._serve, request_id, request, parsed))
        return oldest, None

    def _serve(self, request_id: int, request: Request, parsed: ParsedCommand) -> None:
        promised, command = self._context.ledger.scrubs_promised, parsed.command
        with self._context.ledger.read() as tx:
            if not requests.is_open(tx, request_id):
                return
            reading = self._call(tx, request)
            reply = _reply(reading, parsed)
            if request.message_id is None and command.name == DigestKind.SUMMARY:
                reply = _with_reminder(reading, reply)
        with self._context.ledger.write() as tx:
            if promised != self._context.ledger.scrubs_promised or not requests.close_request(tx, request_id):
                return
            call = self._call(tx, request)
            if not call.actor.has(command.role):  # lost while it waited, or while it ran
                call.answer(not_allowed(call, command, command.role))
                return
            for change in reading.on_delivery:
                change(tx, call.actor)
            deliver(call, command, reply if request.message_id else replace(reply, urgency=Urgency.NOTICE))

    def _call(self, tx: Tx, request: Request) -> Call:
        chat = shops.chat_by_id(tx, request.chat_id)
        actor = Actor(members.by_id(tx, request.person_id), chat, request.runs_group)
        origin = Origin(actor, request.message_id or "", request.thread)
        return Call(
            tx, origin, self._context.voice(chat), self._context.platforms[chat.address.platform], note=request.note
        )


def _reply(call: Call, parsed: ParsedCommand) -> Reply:
    try:
        return perform(call, parsed.command, parsed.command.parse(call, parsed.words))
    except NotUnderstood as failure:  # its product was deleted meanwhile
        return not_understood(call, parsed, failure)
    except LedgerBusy:
        raise
    except Exception:
        log.exception("/%s failed", parsed.command.name)
        return call.reply("command.failed")


def _with_reminder(call: Call, reply: Reply) -> Reply:
    """Adds to a scheduled summary what is overdue, and what somebody should look at."""
    said = reminder(call.voice, remind(call.tx, call.actor))
    return replace(reply, text=f"{reply.text}\n\n{said}") if said else reply


def request_digests(context: Context) -> None:
    """Queues the digests that are due. Each is marked as sent in the same transaction, so no restart repeats it."""
    with context.ledger.read() as tx:
        everyones = digests.all_digests(tx, context.platforms)
        due = {digest.chat_id for digest in everyones if is_due(digest, tx.now, _zone(context, tx, digest))}
    for chat_id in sorted(due):
        with context.ledger.write(durable=True) as tx:
            for digest in digests.digests_of(tx, chat_id):
                if is_due(digest, tx.now, zone := _zone(context, tx, digest)):
                    request_digest(tx, digest, zone)


def _zone(context: Context, tx: Tx, digest: Digest) -> ZoneInfo:
    return context.voice(shops.chat_by_id(tx, digest.chat_id)).zone
