"""The bot's words in one language. They all stand in bot/chat/wording."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

import emoji

from bot.domain.messages import Button
from lexicons.labels import Attribute, Fault, Opinion, Sentiment

_LONGEST_QUOTE = 30


class Language(StrEnum):
    CHINESE = "zh"
    ENGLISH = "en"


@cache
def catalogue(language: Language) -> dict[str, str]:
    """Every text of one language, by `section.key`. A section may run through several files."""
    paths = sorted(files("bot.chat").joinpath("wording", language).iterdir(), key=lambda path: path.name)
    sections = [item for path in paths for item in tomllib.loads(path.read_text(encoding="utf-8")).items()]
    return {f"{section}.{key}": text for section, texts in sections for key, text in texts.items()}


@cache
def _command_names(language: Language, slash_commands: bool) -> dict[str, str]:
    words = {key.removeprefix("word."): word for key, word in catalogue(language).items() if key.startswith("word.")}
    return {name: f"/{name}" if slash_commands or word.isascii() else word for name, word in words.items()}


@dataclass(frozen=True, slots=True)
class Voice:
    language: Language
    zone: ZoneInfo
    slash_commands: bool = True

    def say(self, key: str, /, **values: object) -> str:
        """A text of the catalogue, filled in. In it, `{c[summary]}` is that command as this platform types it."""
        return catalogue(self.language)[key].format(c=_command_names(self.language, self.slash_commands), **values)

    def command(self, name: str, *words: object) -> str:
        return " ".join([_command_names(self.language, self.slash_commands)[name], *map(str, words)])

    def name(self, label: Attribute | Fault | Sentiment) -> str:
        return self.say(f"{type(label).__name__.lower()}.{label}")

    def heading_of(self, complaint: Opinion) -> str:
        """The name of a complaint's attribute. An itch from shampoo is no matter of food safety."""
        is_from_use = complaint.faults == (Fault.SKIN_REACTION,)
        return self.say("review.product_safety") if is_from_use else self.name(complaint.attribute)

    def complaint_name(self, complaint: Opinion) -> str:
        """Its attribute and its faults: 磕碰破损 › 冻伤化冻."""
        faults = self.series([self.name(fault) for fault in complaint.faults])
        return " › ".join(filter(None, (self.heading_of(complaint), faults)))

    def known_as(self, name: str) -> str:
        """A platform or a time zone, as merchants call it."""
        return catalogue(self.language).get(f"known_as.{name}", name)

    def quote(self, words: str, longest: int = _LONGEST_QUOTE) -> str:
        return self.say("mark.quote", words=clip(words, longest))

    def series(self, parts: list[str]) -> str:
        return self.say("mark.series").join(parts)

    def local(self, at: float) -> datetime:
        return datetime.fromtimestamp(at, self.zone)

    def day(self, day: date, today: date) -> str:
        return self.say("period.day" if day.year == today.year else "period.day_and_year", day=day)


def clip(text: str, longest: int) -> str:
    """Shortens a text and puts it on one line, so that a buyer's words cannot pass for a line of ours."""
    text = " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def drawable(text: str) -> str:
    """The text without emoji and control characters, which the font of charts and reports lacks."""
    return printable(emoji.replace_emoji(text)).strip()


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def numbered(numbers: Iterable[int], longest: int = 120) -> str:
    return clip(" ".join(f"#{number}" for number in numbers), longest)


def review_numbers(text: str) -> tuple[int, ...]:
    """The reviews that one of the bot's messages shows, in order. A number inside a buyer's quote is not one."""
    return tuple(dict.fromkeys(map(int, re.findall(r"#([0-9]{1,12})(?![^「“]*[」”])", text))))


def buttons(*choices: tuple[str, str]) -> tuple[Button, ...]:
    return tuple(Button(label, command) for label, command in choices)
