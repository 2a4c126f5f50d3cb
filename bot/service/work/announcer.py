"""Words the notices that actions have left, and puts them in the outbox."""

from bot.chat.replies.notices import notice_reply
from bot.domain.replies import Urgency
from bot.ledger import notices, outbox, shops
from bot.service.context import Context


def announce(context: Context) -> None:
    with context.ledger.read() as tx:
        if not notices.waiting(tx, context.platforms):
            return
    with context.ledger.write() as tx:
        for notice_id, chat_id, notice in notices.waiting(tx, context.platforms):
            chat = shops.chat_by_id(tx, chat_id)
            reply = notice_reply(tx, context.voice(chat), chat, notice)
            # Each admin gets a notice of their own, so only a safety alert has reason to look for another way.
            outbox.post(tx, chat.destination(), reply, may_reroute=reply.urgency is Urgency.SAFETY)
            notices.remove(tx, notice_id)
