"""What a message may be, as far as can be told without the ledger."""

import re
from dataclasses import dataclass, replace

from bot.chat.commands import review
from bot.chat.commands.registry import Spoken, is_only_polite, recognise
from bot.chat.commands.words import ALL, number_of
from bot.domain.messages import Incoming
from bot.intake.chatter import is_thanks

_NUMBER = re.compile(r"#([0-9]{1,12})(?![^「“]*[」”])")  # not one that a buyer wrote
_ABOUT_THE_QUOTE = re.compile("分析|这[条句]|上面[这那的]|好评还是|[看查]一?[看下]这")


@dataclass(frozen=True, slots=True)
class Meaning:
    content: Incoming  # the message itself, or the one that it hands in
    spoken: Spoken | None = None
    is_review: bool = False  # whatever its words: it was forwarded, or handed in with /review
    caption: str = ""  # the words with which another message is handed in


def meaning_of(message: Incoming) -> Meaning:
    if message.forward:
        return Meaning(message, is_review=True)
    spoken = recognise(message.text)
    carries = bool(message.attachments or message.record)
    if spoken and spoken.command is review.COMMAND:
        is_manners = is_only_polite(spoken.rest)
        if spoken.slashed or spoken.set_apart or is_manners:
            content = review.content_of(message, spoken.rest, rest_is_manners=is_manners)
            caption = spoken.rest if content is message.quoted else ""
            return Meaning(content, None, True, caption) if content else Meaning(message, Spoken(review.COMMAND, ""))
    if message.quoted and not (carries or message.unsupported) and _points_at_the_quote(message.text, spoken):
        return Meaning(message.quoted, is_review=True)
    number = review_answered(message)
    if number and spoken and spoken.command.about_a_review and not _names_reviews(spoken):
        spoken = replace(spoken, rest=f"{number} {spoken.rest}")
    return Meaning(message, None if carries else spoken)


def review_answered(message: Incoming) -> int | None:
    """The number of the one review in the bot's message that this replies to."""
    numbers = set(_NUMBER.findall(message.answers))
    return int(numbers.pop()) if len(numbers) == 1 else None


def _names_reviews(spoken: Spoken) -> bool:
    first, *others = [word.lower() for word in spoken.words] or [""]
    return first in ALL or bool(re.match("[#第]?[0-9]", first)) or any(map(number_of, others))


def _points_at_the_quote(text: str, spoken: Spoken | None) -> bool:
    asks = len(text) <= 30 and not (spoken and spoken.slashed) and _ABOUT_THE_QUOTE.search(text) is not None
    return asks or (is_only_polite(text) and not is_thanks(text))
