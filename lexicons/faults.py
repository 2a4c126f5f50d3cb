"""The everyday words that name a fault."""

from functools import cache

from lexicons.labels import Fault
from lexicons.normalise import fold
from lexicons.shipped import shipped_entries


def faults_named(word: str) -> tuple[Fault, ...]:
    """Return the faults that a whole word selects: 冻了, 缺秤, a Chinese label or an English name. Most select one."""
    return fault_words().get(fold(word).strip().replace(" ", "_").replace("-", "_"), ())


@cache
def fault_words() -> dict[str, tuple[Fault, ...]]:
    """Return every such word with its faults, for a caller that looks for them in a sentence."""
    by_word: dict[str, tuple[Fault, ...]] = {}
    for name, words in shipped_entries("faults"):
        for word in (name, *words.split()):
            by_word[word] = (*by_word.get(word, ()), Fault(name))
    return by_word
