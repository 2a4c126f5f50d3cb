"""/split: lines that were read as one review are one each, and a repeat is another buyer's."""

from bot.actions.undoing import split
from bot.chat.commands.command import Call, Command, without_words
from bot.domain.replies import Reply


def _split(call: Call) -> Reply:
    split(call.tx, call.origin)
    return Reply()  # the new batch gets its own answer


COMMAND = Command("split", without_words(_split))
