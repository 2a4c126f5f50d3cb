"""Loads what the rules know about words: cues.txt, phrases.txt and grammar.txt in lexicons/words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from lexicons.labels import Attribute, Polarity
from lexicons.shipped import shipped_entries

_SHORTHAND = {
    "NUM": "[0-9.一二两俩三四五六七八九十半几]{1,6}",
    "LISTING": "(?:图片|照片|描述|宣传|介绍|广告|页面|详情|网页|图)",
}


class Role(StrEnum):
    """The part that a word plays in an opinion. The head of cues.txt explains each."""

    NAME = "name"
    THING = "thing"
    WANTED = "wanted"
    PRAISE = "praise"
    COMPLAINT = "complaint"
    MILD = "mild"
    TELLING = "telling"
    GOOD = "good"
    BAD = "bad"
    FAIR = "fair"
    LUKEWARM = "lukewarm"


NOUNS = (Role.NAME, Role.THING)
STANDING_ALONE = (Role.PRAISE, Role.COMPLAINT, Role.MILD)
BESIDE_A_NOUN = (Role.GOOD, Role.BAD, Role.FAIR, Role.LUKEWARM)


@dataclass(frozen=True, slots=True)
class Cue:
    attribute: Attribute | None  # None for a word that suits any
    role: Role


@dataclass(frozen=True, slots=True)
class Phrase:
    attribute: Attribute
    polarity: Polarity
    pattern: re.Pattern[str]


def cues_of(word: str, *roles: Role) -> list[Cue]:
    return [cue for cue in cues().get(word, ()) if cue.role in roles]


@cache
def cues() -> dict[str, list[Cue]]:
    by_word = defaultdict(list)
    for (attribute, role), words in _entries("cues"):
        for word in words.split():
            by_word[word].append(Cue(None if attribute == "any" else Attribute(attribute), Role(role)))
    return dict(by_word)


@cache
def phrases() -> list[Phrase]:
    return [
        Phrase(Attribute(attribute), Polarity(polarity), re.compile(re.sub("[A-Z]+", _spelt_out, pattern)))
        for (attribute, polarity), pattern in _entries("phrases")
    ]


@cache
def grammar() -> dict[str, frozenset[str]]:
    classes: dict[str, frozenset[str]] = {}
    for (name,), words in _entries("grammar"):
        classes[name] = classes.get(name, frozenset()).union(words.split())
    return classes


def _spelt_out(shorthand: re.Match[str]) -> str:
    return _SHORTHAND[shorthand[0]]


def _entries(name: str) -> Iterator[tuple[list[str], str]]:
    return ((head.split(), body) for head, body in shipped_entries(name))
