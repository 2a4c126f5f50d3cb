"""/review says that something is a review, so what it brings is taken in like any other."""

from dataclasses import replace

from bot.adapters.contract import Incoming
from bot.commands.command import Command, without_words


def content_of(message: Incoming, rest: str, *, rest_is_manners: bool) -> Incoming | None:
    """The message that is replied to, or else the words after the command. Beside a file, they are its caption."""
    quoted = message.quoted
    if message.attachments or message.record:
        return replace(message, text=rest)
    if quoted and (quoted.attachments or quoted.record):
        return replace(quoted, text=rest or quoted.text)
    if rest_is_manners:
        return quoted
    return replace(message, text=rest)


COMMAND = Command("review", without_words(lambda call: call.reply("usage.review")), everyday=True)
