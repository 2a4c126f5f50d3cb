"""Spends a platform's reply quota: a few messages for each one that a chat sends, within a time."""

import time
from dataclasses import replace

from bot.domain import quota
from bot.domain.messages import Address, Button, Incoming, Outgoing, Rate
from bot.domain.replies import Urgency
from bot.domain.shops import Chat
from bot.ledger import batches, outbox, reply_windows, requests, shops, staged_replies
from bot.ledger.database import Tx
from bot.ledger.outbox import State
from bot.service.context import Context
from bot.service.holding import hold_replies

MORE_COMMAND = "/more"


class ReplyQuota:
    def __init__(self, context: Context, platform_name: str, allowed: Rate) -> None:
        platform = context.platforms[platform_name]
        voice = context.voice_on(platform)
        self.receiving: set[Address] = set()  # chats with a message that is on its way into the ledger
        self._context = context
        self._allowed = allowed
        self._text_limit = platform.abilities.text_limit
        self._offer = voice.say("quota.offer")
        self._more = Button(voice.say("quota.more"), MORE_COMMAND)

    def renew(self, tx: Tx, message: Incoming) -> None:
        """Opens a new window for a message's chat. It began when the message was sent, perhaps a while ago."""
        sent_at = tx.now - max(0.0, time.time() - message.sent_at.timestamp())
        spent = staged_replies.count_since(tx, message.chat, sent_at + 1)  # platforms give whole seconds
        # At least one is tried: our clock may be wrong, and the platform will refuse it if it is not.
        replies = max(1, self._allowed.messages - spent)
        reply_windows.open_window(tx, message.chat, replies=replies, closes_at=sent_at + self._allowed.seconds)

    def stage_next(self, tx: Tx, chat: Address) -> None:
        """Stages the chat's next message if one should go now, and holds its replies if none may."""
        waiting = staged_replies.queue(tx, chat) or []
        staged_replies.drop(tx, [reply.id for reply in waiting if reply.urgency is Urgency.PROGRESS])
        queue = quota.in_sending_order([reply for reply in waiting if reply.urgency is not Urgency.PROGRESS])
        if not queue:
            return
        left, is_answering = reply_windows.replies_left(tx, chat), self._is_answering(tx, chat)
        if not (left or queue[0].has_welcome_code):
            hold_replies(tx, self._context, chat)
        elif queue[0].is_urgent or not is_answering:  # or it would use up what the answer needs
            sizes = {"limit": self._text_limit, "offer_size": len(self._offer.encode())}
            step = quota.plan_step(queue, is_last=left <= 1, more_is_coming=is_answering and left > 0, **sizes)
            staged_replies.stage(tx, chat, step)
            if left:
                reply_windows.spend_reply(tx, chat)

    def staged(self, tx: Tx, chat: Address) -> tuple[int, Outgoing] | None:
        """Returns the message to send now, with its row's id."""
        found = outbox.first(tx, chat, State.STAGED)
        if found is None or not staged_replies.offers_rest(tx, found[0]):
            return found
        number, message = found
        text = quota.with_offer(message.text, self._offer)
        return number, replace(message, text=text, buttons=(self._more, *message.buttons))

    def _is_answering(self, tx: Tx, address: Address) -> bool:
        chat = shops.find_chat(tx, address)
        return address in self.receiving or (chat is not None and is_working_for(tx, chat))


def is_working_for(tx: Tx, chat: Chat) -> bool:
    """Whether the chat has sent something that is still to be answered."""
    return batches.is_busy(tx, chat.id) or requests.has_request(tx, chat.id)
