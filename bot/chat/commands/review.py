"""/review says that something is a review, so what it brings is taken in like any other."""

from dataclasses import replace

from bot.chat.commands.command import Call, Command, without_words
from bot.chat.replies.guidance import in_groups, usage
from bot.chat.replies.voice import lines
from bot.domain.messages import Incoming
from bot.domain.replies import Reply


def content_of(message: Incoming, rest: str, *, rest_is_manners: bool) -> Incoming | None:
    """What the message carries, or else the message that it replies to, or else the words after the command."""
    if message.attachments or message.record:
        return replace(message, text=rest)
    return message.quoted or (None if rest_is_manners else replace(message, text=rest))


def _explain(call: Call) -> Reply:
    """Says how to send a review. A platform may have withheld the message that this one replied to."""
    here = in_groups(call.voice, call.chat, call.platform) if call.chat.is_group else None
    return Reply(lines(usage(call.voice, "review"), here))


COMMAND = Command("review", without_words(_explain))
