"""Runs the slow commands, and the digests, from a snapshot that holds up nobody."""

import logging
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from bot.admission import Origin
from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.obeying import correction, deliver, perform
from bot.chat.commands.registry import Spoken, recognise
from bot.domain.replies import Reply
from bot.ledger import agenda, shops
from bot.ledger.agenda import Digest, Request
from bot.ledger.database import LedgerBusy, Tx
from bot.service.context import Context

log = logging.getLogger(__name__)


class Reporter:
    """Two of these run, so that an export of a whole shop does not keep others' summaries waiting."""

    def __init__(self, context: Context, *, heavy: bool) -> None:
        self._context = context
        self._heavy = heavy

    def step(self) -> None:
        with self._context.ledger.read() as tx:
            requests = agenda.open_requests(tx, self._context.platforms)
        served: set[int] = set()
        for request_id, request in requests.items():
            spoken = recognise(request.text)
            if spoken and spoken.command.heavy == self._heavy and request.chat_id not in served:
                served.add(request.chat_id)  # chats take turns; closing a request wakes us for the rest
                self._serve(request_id, request, spoken)

    def _serve(self, request_id: int, request: Request, spoken: Spoken) -> None:
        promised = self._context.ledger.scrubs_promised
        with self._context.ledger.read() as tx:
            if not agenda.is_open(tx, request_id):
                return
            call = self._call(tx, request)
            reply = _reply(call, spoken)
        with self._context.ledger.write() as tx:
            if promised == self._context.ledger.scrubs_promised and agenda.close_request(tx, request_id):
                deliver(self._call(tx, request), spoken.command, reply)

    def _call(self, tx: Tx, request: Request) -> Call:
        chat = shops.chat_by_id(tx, request.chat_id)
        origin = Origin(chat, shops.member_by_id(tx, request.person_id), request.message_id or "", request.thread)
        return Call(tx, origin, self._context.voice(chat), self._context.platforms[chat.address.platform])


def _reply(call: Call, spoken: Spoken) -> Reply:
    try:
        return perform(spoken.command.prepare(call, spoken.words))
    except NotUnderstood as failure:  # its product was deleted meanwhile
        return correction(call, spoken, failure)
    except LedgerBusy:
        raise
    except Exception:
        log.exception("/%s failed", spoken.command.name)
        return call.reply("command.failed")


def request_digests(context: Context) -> None:
    """A digest is marked as sent in the transaction that asks for it, so it goes once, whatever restarts."""
    with context.ledger.read() as tx:
        due = [digest for digest in agenda.all_digests(tx, context.platforms) if _due_on(context, tx, digest)]
    for chat_id in (digest.chat_id for digest in due):
        with context.ledger.write(durable=True) as tx:
            if (digest := agenda.digest_of(tx, chat_id)) and (day := _due_on(context, tx, digest)):
                if not (shops.chat_by_id(tx, chat_id).is_group or shops.member_by_id(tx, digest.person_id).is_admin):
                    agenda.remove_digest(tx, chat_id)  # a former admin's
                    continue
                first = day - timedelta(1 if digest.weekday is None else 7)
                text = f"/summary {first}" if digest.weekday is None else f"/summary {first} {day - timedelta(1)}"
                agenda.add_request(tx, Request(chat_id, digest.person_id, text, None, digest.thread))
                agenda.save_digest(tx, replace(digest, sent_at=tx.now))


def _due_on(context: Context, tx: Tx, digest: Digest) -> date | None:
    """The day of the latest digest, if that has not been sent. After a long absence the earlier ones are left out."""
    zone = context.voice(shops.chat_by_id(tx, digest.chat_id)).zone
    today = datetime.fromtimestamp(tx.now, zone).date()
    for day in (today - timedelta(back) for back in range(8)):
        moment = datetime.combine(day, time(*divmod(digest.minute, 60)), zone).timestamp()
        if moment <= tx.now and digest.weekday in (None, day.weekday()):
            return day if moment > digest.sent_at else None
    return None
