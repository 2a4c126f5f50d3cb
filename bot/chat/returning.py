"""Gives a chat the code with which it can come back, where a platform's ids last only for one login."""

from bot.chat.replies.voice import Voice
from bot.domain.replies import Reply
from bot.domain.shops import Chat
from bot.ledger import outbox, return_codes
from bot.ledger.database import Tx


def offer_return_code(tx: Tx, voice: Voice, chat: Chat) -> None:
    """Sends a code to a private chat that has none. A group gets none: whoever had left it could still use it."""
    if not (chat.is_group or return_codes.has_code(tx, chat.id)):
        outbox.post(tx, chat.destination(), Reply(voice.say("returning.code", code=return_codes.issue(tx, chat.id))))
