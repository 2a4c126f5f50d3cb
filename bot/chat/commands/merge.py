"""/merge: a text that was read as several reviews, or a burst of messages, is one review."""

from bot.admission import last_text, read_again
from bot.chat.commands.command import Call, Command, without_words
from bot.chat.replies.review import refused
from bot.domain.replies import Reply
from bot.intake.reading import Draft
from models.results import refusal


def _merge(call: Call) -> Reply:
    batch, parts = last_text(call.tx, call.origin) or (None, [])
    if batch is None or len(parts) < 2:
        return call.reply("undo.cannot_merge")
    whole = "\n".join(part.text for part in parts)
    if reason := refusal(whole):
        return Reply(refused(call.voice, reason))
    read_again(call.tx, call.origin, batch, [Draft(whole)], like=parts[0])
    return Reply()


COMMAND = Command("merge", without_words(_merge))
