"""/start: the first help screen."""

from bot.chat.commands import join
from bot.chat.commands.command import Call, Command, Handler
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str]) -> Handler:
    if words:  # a link to the bot can carry a code
        return join.COMMAND.parse(call, words)
    return lambda: Reply(call.first_screen())


COMMAND = Command("start", _parse, listed=False)
