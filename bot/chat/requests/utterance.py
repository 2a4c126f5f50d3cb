"""A request as it was said, and the command that it becomes."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

from bot.chat.mentions import Kind, Mention, find_mentions, gaps
from bot.chat.names import ShopNames, as_typed, plain_text
from bot.domain.facets import Facet

_ORDINAL = re.compile("第[一二三四五六七八九十][条个]")


@dataclass(frozen=True, slots=True)
class Context:
    """What a short request can refer to."""

    question: str = ""  # the member's last command that reads reviews, such as /summary 上周
    numbers: tuple[int, ...] = ()  # the reviews in the answer that they quote, or else in the last one
    sender: str = ""
    on_reviews: str = ""  # their last command, if it was about reviews by their numbers, such as /done 128


@dataclass(frozen=True, slots=True)
class Request:
    """A command, just as if it had been typed."""

    command: str
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((f"/{self.command}", *self.words))


class Incomplete(Exception):
    """The intent is clear and something that it needs is missing. `key` names the wording that asks for it."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values


@dataclass(frozen=True)
class Utterance:
    """A typed text, with what it mentions and what it can refer to."""

    text: str  # as `plain_text` gives it
    mentions: list[Mention]
    names: ShopNames
    today: date
    context: Context
    typed: str  # the text before it was made plain

    @classmethod
    def of(cls, text: str, names: ShopNames, today: date, context: Context) -> Self:
        plain = plain_text(text)
        return cls(plain, find_mentions(plain, names, today, typed=text), names, today, context, text)

    def as_typed(self, words: str) -> str:
        """Some words of the text, with the capitals, script and punctuation that they were typed in."""
        return as_typed(words, self.typed)

    @cached_property
    def skeleton(self) -> str:
        """The text with a capital letter for each mention: 上周橙子差评多吗 is TP差评多吗."""
        letters = [*map(_letter, self.mentions), ""]
        return normalize("".join(map(str.__add__, gaps(self.text, self.mentions), letters)))

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def all(self, *kinds: Kind) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def follows(self, mention: Mention, pattern: str) -> bool:
        return re.search(f"(?:{pattern})$", self.text[: mention.start]) is not None

    def precedes(self, mention: Mention, pattern: str) -> bool:
        return re.match(pattern, self.text[mention.end :]) is not None

    def without(self, start: int, end: int) -> Self:
        """With a stretch blanked out, and the mentions that touch it."""
        kept = [mention for mention in self.mentions if mention.end <= start or mention.start >= end]
        return replace(self, text=self.text[:start] + " " * (end - start) + self.text[end:], mentions=kept)

    def member(self) -> str:
        """The last member named: in 别给老胡了给小蒋, that is who is meant."""
        if not (named := self.all(Kind.MEMBER)):
            raise Incomplete("request.which_member")
        if len(named[-1].values) != 1:
            raise Incomplete("request.no_such_member", name=named[-1].text)
        return min(named[-1].values)

    def numbers(self) -> list[str]:
        """The reviews that it names, by number or by their place in the last answer."""
        shown = self.context.numbers
        numbers = [number for mention in self.number_mentions() for number in self._numbered(mention)]
        if not numbers and self.says(r"^\d"):  # it names some review, though the number was not made out
            return []
        if not numbers and (len(shown) == 1 or self.says("最后[一那]")):
            numbers = list(shown[-1:])
        elif not numbers and self.says("(?:上面|这|那)(?:[几两三四五]条|些)"):
            numbers = list(shown)
        return [str(number) for number in dict.fromkeys(numbers)]

    def _numbered(self, mention: Mention) -> tuple[int, ...]:
        """第二条 is the second review of the last answer, and 第2条 is #2."""
        shown, place = self.context.numbers, mention.numbers[0]
        if not _ORDINAL.fullmatch(mention.text):
            return mention.numbers
        if place > len(shown):
            raise Incomplete("request.which_review")
        return (shown[place - 1],)

    def number_mentions(self) -> list[Mention]:
        """The first list of numbers. A later one, as in 128退了20, is something else."""
        listed: list[Mention] = []
        for mention in self.all(Kind.NUMBER):
            is_marked = mention.text.startswith("#") or mention.text.endswith("号")
            if (
                not listed
                or is_marked
                or re.fullmatch("[ ,、/和跟与及]*|还有", self.text[listed[-1].end : mention.start])
            ):
                listed.append(mention)
        return listed

    def required_numbers(self) -> list[str]:
        if numbers := self.numbers():
            return numbers
        raise Incomplete("request.which_review")

    def one_number(self) -> str:
        first, *others = self.required_numbers()
        if others:
            raise Incomplete("request.one_review")
        return first


def normalize(text: str) -> str:
    """The text with no emoticons, a 0 for each number, and a comma for each pause: people punctuate as they please."""
    text = re.sub(r"\d+", "0", re.sub(r"\[\w{1,6}\]", "", text))
    return re.sub(r"[\W_]+", ",", re.sub(" ?([N0]) ?", r"\1", text)).strip(",")


def _letter(mention: Mention) -> str:
    if mention.kind in (Kind.SENTIMENT, Kind.FOLLOWED_UP):
        return mention.text
    return "P" if mention.kind is Kind.VALUE and mention.facet == Facet.PRODUCT else mention.kind.value
