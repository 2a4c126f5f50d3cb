"""/retry: analyses again the reviews that were given up on."""

from bot.actions.correcting import retry_failed
from bot.chat.commands.command import Call, Command, without_words
from bot.domain.replies import Reply
from bot.domain.shops import Role


def _retry(call: Call) -> Reply:
    count = retry_failed(call.tx, call.actor)
    return call.reply("retry.queued", count=count) if count else call.reply("retry.none")


COMMAND = Command("retry", without_words(_retry), Role.ADMIN)
