"""/start"""

from bot.chat.commands import join
from bot.chat.commands.command import Action, Call, Command
from bot.domain.replies import Reply


def _prepare(call: Call, words: list[str]) -> Action:
    if words:  # a link to the bot can carry a code
        return join.COMMAND.prepare(call, words)
    return lambda: Reply(call.first_screen())


COMMAND = Command("start", _prepare, listed=False)
