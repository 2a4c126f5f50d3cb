"""Finds the words that take a side in labelled reviews."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from lexicons.labels import Sentiment
from lexicons.normalise import HAN
from lexicons.windows import Mention

_FEWEST_REVIEWS = 5  # a word that several buyers used is nobody's own phrase
_MOST_WORDS = 4000
_LEANING = 0.8
_WORD = re.compile(f"[{HAN}]{{1,4}}")


def mine_sides(reviews: Iterable[tuple[Sequence[Mention], Sentiment]]) -> dict[str, int]:
    """+1 or -1 for each common word that leans well to one side. A negated use counts for the other side."""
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
    counts = {word: uses[word, 1] + uses[word, -1] for word, _ in uses if _WORD.fullmatch(word)}
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        praise, blame = ((uses[word, side] + 0.5) / totals[side] for side in (1, -1))
        if counts[word] >= _FEWEST_REVIEWS and max(praise, blame) >= _LEANING * (praise + blame):
            sides[word] = 1 if praise > blame else -1
    return dict(list(sides.items())[:_MOST_WORDS])
