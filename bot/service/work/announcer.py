"""Words the notices that actions have left, and puts them in the outbox."""

import logging

from bot.chat.replies.notices import notice_reply
from bot.chat.replies.voice import Voice, review_numbers
from bot.domain.notices import Assigned, Notice
from bot.domain.replies import Reply, Urgency
from bot.domain.shops import Actor, Chat
from bot.ledger import members, notices, outbox, shops, turns
from bot.ledger.database import LedgerBusy, Tx
from bot.service.context import Context

log = logging.getLogger(__name__)


def announce(context: Context) -> None:
    with context.ledger.read() as tx:
        if not notices.waiting(tx, context.platforms):
            return
    with context.ledger.write() as tx:
        for notice_id, chat_id, notice in notices.waiting(tx, context.platforms):
            chat = shops.chat_by_id(tx, chat_id)
            reply = _worded(tx, context.voice(chat), chat, notice)
            # Each admin gets a notice of their own, so only a safety alert has reason to look for another way.
            outbox.post(tx, chat.destination(), reply, may_reroute=reply.urgency is Urgency.SAFETY)
            if isinstance(notice, Assigned):  # 第一条 now means the first of these
                assignee = Actor(members.by_id(tx, notice.member_id), chat)
                turns.note_shown(tx, assignee, review_numbers(reply.text))
            notices.remove(tx, notice_id)


def _worded(tx: Tx, voice: Voice, chat: Chat, notice: Notice) -> Reply:
    """Returns the notice's words, or an apology: one that fails must not hold up every shop's alerts."""
    try:
        return notice_reply(tx, voice, chat, notice)
    except LedgerBusy:
        raise
    except Exception:
        log.exception("A notice could not be worded")
        return Reply(voice.say("notice.unworded"), urgency=Urgency.NOTICE)
