"""/start"""

from bot.commands import join
from bot.commands.command import Action, Call, Command
from bot.replies.guidance import first_screen
from bot.replies.reply import Reply


def _prepare(call: Call, words: list[str]) -> Action:
    if words:  # a link to the bot can carry a code
        return join.COMMAND.prepare(call, words)
    return lambda: Reply(first_screen(call.voice, call.chat, call.platform))


COMMAND = Command("start", _prepare)
