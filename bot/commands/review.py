"""/review says that something is a review, so what it brings is taken in like any other."""

from dataclasses import replace

from bot.adapters.contract import Incoming
from bot.commands.command import Command, without_words


def content_of(message: Incoming, rest: str, *, rest_is_manners: bool) -> Incoming | None:
    """What the message carries, or else the message that it replies to, or else the words after the command."""
    if message.attachments or message.record:
        return replace(message, text=rest)
    return message.quoted or (None if rest_is_manners else replace(message, text=rest))


COMMAND = Command("review", without_words(lambda call: call.reply("usage.review")))
