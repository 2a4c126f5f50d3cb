"""Picks the buyer's words for an opinion."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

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
    firsts, lasts = _stretches(len(inside))
    scores = (edges[:, 0] - running + inside).take(firsts) + (edges[:, 1] + running).take(lasts)
    likely = scores.argpartition(-min(_CANDIDATES, len(scores)))[-_CANDIDATES:]
    firsts, ends, scores = firsts[likely], lasts[likely] + 1, scores[likely]
    shared = np.maximum(np.minimum(ends[:, None], ends) - np.maximum(firsts[:, None], firsts), 0)
    lengths = ends - firsts
    best = ((shared / (lengths[:, None] + lengths)) @ np.exp(scores - scores.max())).argmax()
    return int(firsts[best]), int(ends[best]) - 1


@cache
def _stretches(tokens: int) -> NDArray[np.int16]:
    """The first token of every stretch in one row, and the last in another."""
    return np.array(np.triu_indices(tokens), dtype=np.int16)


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
