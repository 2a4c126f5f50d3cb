"""Rewrites slang, dialect and common slips as plain words, which the network has seen far more often."""

import re
from functools import cache
from itertools import accumulate

from lexicons.normalise import Normalised
from lexicons.segmenting import Segmenter
from lexicons.shipped import any_of, shipped_entries


def in_plain_words(normalised: Normalised, segmenter: Segmenter) -> Normalised:
    """Replace each word of the glossary. Its plain words point back to it, so a quote is still the buyer's own.

    A match that starts or ends inside another word stands: 觉得劲道 holds no 得劲.
    """
    text, origins = normalised.text, normalised.origins
    matches = list(_pattern().finditer(text))
    boundaries = {0, *accumulate(map(len, segmenter.cut(text)))} if matches else set()
    for match in reversed(matches):
        start, end = match.span()
        if start in boundaries and end in boundaries:
            plain = glossary()[match[0]]
            text = text[:start] + plain + text[end:]
            origins = origins[:start] + (normalised.original_span(start, end),) * len(plain) + origins[end:]
    return Normalised(text, origins)


@cache
def glossary() -> dict[str, str]:
    """Return each rare word with its plain words."""
    return {word: plain for plain, words in shipped_entries("glossary") for word in words.split()}


@cache
def _pattern() -> re.Pattern[str]:
    return any_of(glossary())
