"""/merge: a text that was read as several reviews, or a burst of messages, is one review."""

from bot.actions.undoing import merge
from bot.chat.commands.command import Call, Command, without_words
from bot.domain.replies import Reply


def _merge(call: Call) -> Reply:
    merge(call.tx, call.origin)
    return Reply()  # the new batch gets its own answer


COMMAND = Command("merge", without_words(_merge))
