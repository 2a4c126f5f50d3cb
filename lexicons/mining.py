"""Finds the words that take a side in labelled reviews."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from lexicons.labels import Sentiment
from lexicons.mentions import Mention
from lexicons.normalise import HAN

_MIN_REVIEWS = 5  # a word that several buyers used is nobody's own phrase
_MAX_WORDS = 4000
_MIN_SHARE = 0.8
_PARTICLES = frozenset("的地得了着过吗呢吧啊呀哦啦")  # in a small file these lean by chance
_WORD = re.compile(f"[{HAN}]{{1,4}}")


def mine_sides(reviews: Iterable[tuple[Sequence[Mention], Sentiment]]) -> dict[str, int]:
    """Return +1 or -1 for each common word that leans well to one side. A negated use counts for the other side."""
    totals: Counter[int] = Counter()
    uses: Counter[tuple[str, int]] = Counter()
    for mentions, sentiment in reviews:
        if sentiment != Sentiment.NEUTRAL:
            side = 1 if sentiment == Sentiment.POSITIVE else -1
            totals[side] += len(mentions)
            uses.update({(mention.word, side * mention.negation) for mention in mentions})
    if not (totals[1] and totals[-1]):
        return {}

    sides: dict[str, int] = {}
    counts = {
        word: uses[word, 1] + uses[word, -1] for word, _ in uses if _WORD.fullmatch(word) and word not in _PARTICLES
    }
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        positive, negative = ((uses[word, side] + 0.5) / totals[side] for side in (1, -1))
        if counts[word] >= _MIN_REVIEWS and max(positive, negative) >= _MIN_SHARE * (positive + negative):
            sides[word] = 1 if positive > negative else -1
    return dict(list(sides.items())[:_MAX_WORDS])
