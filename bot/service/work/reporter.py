"""Runs the slow commands, and the digests, from a snapshot that holds up nobody."""

import logging
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial

from bot.actions.submitting import Origin
from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.registry import ParsedCommand, parse_command
from bot.chat.commands.running import deliver, not_allowed, not_understood, perform
from bot.domain.replies import Reply, Urgency
from bot.domain.shops import Actor
from bot.ledger import digests, members, requests, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.ledger.digests import Digest
from bot.ledger.requests import Request
from bot.service.context import Context
from bot.service.work.loop import Pending, Step

log = logging.getLogger(__name__)


class Reporter:
    """Two of these run, so that a shop's export does not keep its summaries waiting."""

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
        return Call(tx, origin, self._context.voice(chat), self._context.platforms[chat.address.platform])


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


def request_digests(context: Context) -> None:
    """A digest is marked as sent in the transaction that asks for it, so it goes once, whatever restarts."""
    with context.ledger.read() as tx:
        due = [digest for digest in digests.all_digests(tx, context.platforms) if _due_on(context, tx, digest)]
    for chat_id in (digest.chat_id for digest in due):
        with context.ledger.write(durable=True) as tx:
            if (digest := digests.digest_of(tx, chat_id)) and (day := _due_on(context, tx, digest)):
                if not (shops.chat_by_id(tx, chat_id).is_group or members.by_id(tx, digest.person_id).is_admin):
                    digests.remove_digest(tx, chat_id)  # a former admin's
                    continue
                first = day - timedelta(1 if digest.weekday is None else 7)
                text = f"/summary {first}" if digest.weekday is None else f"/summary {first} {day - timedelta(1)}"
                requests.add_request(tx, Request(chat_id, digest.person_id, text, None, digest.thread, runs_group=True))
                digests.save_digest(tx, replace(digest, sent_at=tx.now))


def _due_on(context: Context, tx: Tx, digest: Digest) -> date | None:
    """The day of the latest digest, if that has not been sent. After a long absence the earlier ones are left out."""
    zone = context.voice(shops.chat_by_id(tx, digest.chat_id)).zone
    today = datetime.fromtimestamp(tx.now, zone).date()
    for day in (today - timedelta(back) for back in range(8)):
        moment = datetime.combine(day, time(*divmod(digest.minute, 60)), zone).timestamp()
        if moment <= tx.now and digest.weekday in (None, day.weekday()):
            return day if moment > digest.sent_at else None
    return None
