"""What a message may be, as far as can be told without the ledger."""

import re
from dataclasses import dataclass, replace

from bot.chat.commands import review
from bot.chat.commands.registry import ParsedCommand, is_only_polite, parse_command
from bot.chat.commands.words import ALL, number_of
from bot.chat.replies.voice import review_numbers
from bot.chat.requests.detection import may_be_a_request
from bot.domain.messages import Incoming
from bot.intake.chatter import is_thanks

_ABOUT_THE_QUOTE = re.compile("分析|这[条句]|上面[这那的]|好评还是|[看查]一?[看下]这")


@dataclass(frozen=True, slots=True)
class ParsedMessage:
    """A message as a command, or as the content that it hands in."""

    content: Incoming  # the message itself, or the one that it hands in
    command: ParsedCommand | None = None
    is_review: bool = False  # whatever its words: it was forwarded, or handed in with /review
    caption: str = ""  # the words with which another message is handed in
    may_be_a_request: bool = False  # it was typed, and is not plainly a review


def parse_message(message: Incoming) -> ParsedMessage:
    if message.forward:
        return ParsedMessage(message, is_review=True)
    parsed = parse_command(message.text)
    carries = bool(message.attachments or message.record)
    if parsed and parsed.command is review.COMMAND:
        is_manners = is_only_polite(parsed.rest)
        if parsed.slashed or parsed.set_apart or is_manners:
            content = review.content_of(message, parsed.rest, rest_is_manners=is_manners)
            caption = parsed.rest if content is message.quoted else ""
            return (
                ParsedMessage(content, None, True, caption)
                if content
                else ParsedMessage(message, ParsedCommand(review.COMMAND, ""))
            )
    if message.quoted and not (carries or message.unsupported) and _points_at_the_quote(message.text, parsed):
        return ParsedMessage(message.quoted, is_review=True)
    number = review_answered(message)
    if number and parsed and parsed.command.about_a_review and not _names_reviews(parsed):
        parsed = replace(parsed, rest=f"{number} {parsed.rest}")
    if carries:
        return ParsedMessage(message)
    is_open = may_be_a_request(message.text, message.sent_at.date())
    return ParsedMessage(message, parsed, may_be_a_request=is_open)


def review_answered(message: Incoming) -> int | None:
    """The number of the one review in the bot's message that this replies to."""
    numbers = review_numbers(message.answers)
    return numbers[0] if len(numbers) == 1 else None


def _names_reviews(parsed: ParsedCommand) -> bool:
    first, *others = [word.lower() for word in parsed.words] or [""]
    return first in ALL or bool(re.match("[#第]?[0-9]", first)) or any(map(number_of, others))


def _points_at_the_quote(text: str, parsed: ParsedCommand | None) -> bool:
    asks = len(text) <= 30 and not (parsed and parsed.slashed) and _ABOUT_THE_QUOTE.search(text) is not None
    return asks or (is_only_polite(text) and not is_thanks(text))
