"""Picks the buyer's words for an opinion."""

import re
from dataclasses import replace

import numpy as np

from lexicons.cues import NOUNS, cues_of
from lexicons.labels import Opinion
from lexicons.normalise import fold
from lexicons.shipped import shipped_words
from models.engines.engine import Floats

_CANDIDATES = 16
_CLAUSE = re.compile(r"[^。！？；，.!?;,~～\s]+")
_LONGEST_ADDITION = 20  # characters


def best_quote(inside: Floats, edges: Floats) -> tuple[int, int]:
    """Return the first and last token of the stretch that overlaps most with the likely ones.

    The likeliest stretch alone does worse where the network wavers between a short and a long quote.
    """
    running = inside.cumsum()
    scores = (edges[:, 0] - running + inside)[:, None] + (edges[:, 1] + running)[None, :]
    firsts, lasts = np.triu_indices(len(inside))
    likely = np.argsort(-scores[firsts, lasts], kind="stable")[:_CANDIDATES]
    firsts, lasts = firsts[likely], lasts[likely]
    chances = np.exp(scores[firsts, lasts] - scores[firsts[0], lasts[0]])
    shared = (np.minimum.outer(lasts, lasts) - np.maximum.outer(firsts, firsts) + 1).clip(min=0)
    lengths = lasts - firsts + 1
    best = np.argmax((shared / np.add.outer(lengths, lengths)) @ chances)
    return int(firsts[best]), int(lasts[best])


def with_informative_quote(text: str, opinion: Opinion) -> Opinion:
    """Widen a quote that is a bare noun (价格) or one character to its clause, and to the next if that adds nothing."""
    quote = fold(opinion.quote(text))
    is_noun = bool(cues_of(quote, *NOUNS)) or quote in shipped_words("produce")
    if not is_noun and len(quote) > 1:
        return opinion
    start, end = opinion.start, opinion.end
    for clause in _CLAUSE.finditer(text):
        if clause.end() > opinion.start:
            start, end = min(start, clause.start()), max(end, clause.end())
            if not is_noun or end - start > len(quote):
                break
    start, end = max(start, opinion.start - _LONGEST_ADDITION), min(end, opinion.end + _LONGEST_ADDITION)
    return replace(opinion, start=start, end=end)
