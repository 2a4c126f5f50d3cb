"""Finds words for a danger to health, many of which are too rare for the network to have learned."""

import re
from functools import cache

from lexicons.normalise import fold
from lexicons.shipped import any_of, shipped_entries

_REACH = 6  # characters between a denial and the danger that it denies
_CLAUSE_START = re.compile(r".*(?:\W|但|却|结果|居然|竟然|没想到|不[知会]是?不是|会不会|是不是|有没有)", re.DOTALL)


def names_danger(text: str) -> bool:
    """Whether the text has a word for a danger, even one that it denies."""
    return any(match[0] not in _words("harmless") for match in _pattern().finditer(fold(text)))


def asserts_danger(text: str) -> bool:
    """Whether the text has a word for a danger that is neither denied (没打蜡) nor only feared (怕过敏)."""
    folded = fold(text)
    return any(
        match[0] not in _words("harmless") and not _is_denied(folded[max(match.start() - _REACH, 0) : match.start()])
        for match in _pattern().finditer(folded)
    )


def _is_denied(before: str) -> bool:
    clause = _CLAUSE_START.sub("", before)
    return any(word in clause for word in _words("denial"))


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(word for head, words in shipped_entries("dangers") if head == kind for word in words.split())


@cache
def _pattern() -> re.Pattern[str]:
    return any_of(_words("danger") | _words("harmless"))
