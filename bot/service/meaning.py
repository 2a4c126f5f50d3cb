"""What a message may be, as far as can be told without the ledger."""

from dataclasses import dataclass

from bot.adapters.contract import Incoming
from bot.commands import review
from bot.commands.registry import Spoken, is_only_polite, recognise


@dataclass(frozen=True, slots=True)
class Meaning:
    content: Incoming  # the message itself, or the one that it hands in
    spoken: Spoken | None = None
    is_review: bool = False  # whatever its words: it was forwarded, or handed in with /review


def meaning_of(message: Incoming) -> Meaning:
    if message.forward:
        return Meaning(message, is_review=True)
    spoken = recognise(message.text)
    carries = bool(message.attachments or message.record)
    if spoken and spoken.command is review.COMMAND:
        is_manners = is_only_polite(spoken.rest)
        if spoken.slashed or spoken.set_apart or is_manners:
            content = review.content_of(message, spoken.rest, rest_is_manners=is_manners)
            return Meaning(content, is_review=True) if content else Meaning(message, Spoken(review.COMMAND, ""))
    if message.quoted and not carries and is_only_polite(message.text.replace("分析", "")) and not message.unsupported:
        return Meaning(message.quoted, is_review=True)  # "@bot 看看这条"
    return Meaning(message, None if carries else spoken)
