"""Finds words for a danger to health, many of which are too rare for the network to have learned."""

import re
from collections.abc import Iterator
from functools import cache

from lexicons.normalise import fold
from lexicons.shipped import any_of, shipped_entries

_REACH = 6  # characters between a denial and the danger that it denies
_QUANTITY = r"[1-9]\d*|不到[\d一两二三半]"  # the 0 of 10只 and the 不 of 不到两天 deny nothing


def names_danger(text: str) -> bool:
    """Whether the text has a word for a danger, even one that it denies."""
    return any(_dangers(fold(text)))


def asserts_danger(text: str) -> bool:
    """Whether the text has a word for a danger that is neither denied (没打蜡) nor only feared (怕过敏)."""
    folded = fold(text)
    return not all(_is_denied(folded, danger.start()) for danger in _dangers(folded))


def _dangers(folded: str) -> Iterator[re.Match[str]]:
    return (match for match in _pattern().finditer(folded) if match[0] not in _words("harmless"))


def _is_denied(folded: str, start: int) -> bool:
    before = folded[max(start - 2 * _REACH, 0) : start]  # with room for a barrier that starts out of reach
    reachable = _barriers().split(before)[-1][-_REACH:]
    return any(word in reachable for word in _words("denial"))


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(word for head, words in shipped_entries("dangers") if head == kind for word in words.split())


@cache
def _pattern() -> re.Pattern[str]:
    return any_of(_words("danger") | _words("harmless"))


@cache
def _barriers() -> re.Pattern[str]:
    """Compile a pattern for all that a denial does not reach past."""
    return re.compile(rf"\W|{_QUANTITY}|{any_of(_words('barrier')).pattern}")
