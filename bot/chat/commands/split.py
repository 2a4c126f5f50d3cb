"""/split: lines that were read as one review are one each."""

from bot.admission import last_text, read_again
from bot.chat.commands.command import Call, Command, without_words
from bot.domain.replies import Reply
from bot.intake.pasted import split_lines


def _split(call: Call) -> Reply:
    batch, parts = last_text(call.tx, call.origin) or (None, [])
    drafts = split_lines(parts[0].text) if len(parts) == 1 else ()
    if batch is None or len(drafts) < 2:
        return call.reply("undo.cannot_split")
    read_again(call.tx, call.origin, batch, drafts, like=parts[0])
    return Reply()


COMMAND = Command("split", without_words(_split), near_misses="^[拆分]开$")
