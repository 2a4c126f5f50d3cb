"""The project's own word lists, in lexicons/words."""

from functools import cache
from importlib.resources import files


def shipped_lines(name: str) -> list[str]:
    text = (files("lexicons") / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def shipped_words(name: str) -> frozenset[str]:
    return frozenset(word for line in shipped_lines(name) for word in line.split())
