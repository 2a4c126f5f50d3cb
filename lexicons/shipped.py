"""The project's own word lists, in lexicons/words."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files


def shipped_lines(name: str) -> list[str]:
    text = (files("lexicons") / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def shipped_entries(name: str) -> list[tuple[str, str]]:
    """Read a list whose lines are "head: body"."""
    return [(head, body) for head, _, body in (line.partition(": ") for line in shipped_lines(name))]


@cache
def shipped_words(name: str) -> frozenset[str]:
    return frozenset(word for line in shipped_lines(name) for word in line.split())


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Compile a pattern that finds any of the words, and the longest where several start at one place."""
    return re.compile("|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))))
