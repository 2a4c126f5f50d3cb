"""Finds groups of nearly identical reviews, and days on which reviews came in a bunch. Neither proves a fake."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
from rapidfuzz import fuzz, process
from rensa import RMinHash, RMinHashLSH

from bot.domain.parts import letters
from bot.domain.reviews import Dating, Fact
from lexicons.labels import Sentiment

FEWEST_COPIES = 5
_FEWEST_CHARACTERS = 15  # different ones; any two buyers may write the same stock phrase
_LEAST_SIMILARITY = 72  # per cent of the characters, in order
_HASHES, _BANDS = 256, 64  # texts that share half of their character pairs meet 98 times in 100
_MOST_INDEXED = 12  # of one group, so that a thousand copies do not each meet all the others

_FEWEST_IN_A_BURST = 10
_DAYS_AROUND = 14
_FEWEST_DAYS_KNOWN = 7
_LEAST_FACTOR = 5
_BURST_CHANCE = 1e-6


@dataclass(frozen=True, slots=True)
class Burst:
    day: date
    product: str | None
    sentiment: Sentiment
    count: int
    usual: float  # a day, in the weeks around it


def find_copies(texts: Mapping[int, str]) -> list[list[int]]:
    """Groups the numbers of texts that are lightly reworded copies of each other, the largest group first.

    MinHash proposes a few earlier texts for each one, so the time grows about linearly.
    """
    index = RMinHashLSH(0.0, _HASHES, _BANDS)
    indexed: dict[int, str] = {}
    groups: dict[int, list[int]] = {}  # of each indexed text
    for number, text in texts.items():
        if len(set(words := letters(text))) < _FEWEST_CHARACTERS:
            continue
        sketch = RMinHash(_HASHES, 0)
        sketch.update(list(map("".join, pairwise(words))))
        near = {other: indexed[other] for other in index.query(sketch)}
        alike = process.extract(words, near, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY, limit=None)
        group = _joined([groups[other] for _, _, other in alike], groups)
        group.append(number)
        if len(group) <= _MOST_INDEXED:
            index.insert(number, sketch)
            indexed[number], groups[number] = words, group
    distinct = {id(group): sorted(group) for group in groups.values() if len(group) >= FEWEST_COPIES}
    return sorted(distinct.values(), key=lambda group: (-len(group), group[0]))


def _joined(found: Sequence[list[int]], groups: dict[int, list[int]]) -> list[int]:
    """Merges the groups that one text resembles into the largest."""
    largest, *others = sorted({id(group): group for group in found}.values(), key=len, reverse=True) or [[]]
    for number in (number for other in others for number in other):
        largest.append(number)
        if number in groups:
            groups[number] = largest
    return largest


def find_bursts(facts: Sequence[Fact], zone: ZoneInfo) -> list[Burst]:
    """Days on which one product got far more reviews of one sentiment than in the weeks around, the largest first."""
    days: defaultdict[str | None, list[tuple[int, Sentiment]]] = defaultdict(list)
    for fact in facts:
        if fact.sentiment and fact.dating is Dating.OWN:  # a day on which a merchant forwarded many is no burst
            days[fact.product].append((datetime.fromtimestamp(fact.at, zone).toordinal(), fact.sentiment))
    found = [burst for product, dated in days.items() for burst in _bursts_of(product, dated)]
    return sorted(found, key=lambda burst: -burst.count)


def _bursts_of(product: str | None, dated: Sequence[tuple[int, Sentiment]]) -> Iterator[Burst]:
    from scipy.stats import poisson  # a second to import

    first, last = min(dated)[0], max(dated)[0]
    for sentiment in Sentiment:
        counts = np.bincount(
            [day - first for day, feeling in dated if feeling is sentiment], minlength=last - first + 1
        )
        for day in np.flatnonzero(counts >= _FEWEST_IN_A_BURST):
            before, after = counts[max(0, day - _DAYS_AROUND) : day], counts[day + 1 : day + 1 + _DAYS_AROUND]
            if len(before) < _FEWEST_DAYS_KNOWN:
                continue
            # A season that begins or ends is busy on one side of the day.
            usual = max(before.mean(), after.mean() if len(after) else 0, 0.2)
            if counts[day] >= _LEAST_FACTOR * usual and poisson.sf(counts[day] - 1, usual) < _BURST_CHANCE:
                yield Burst(date.fromordinal(first + int(day)), product, sentiment, int(counts[day]), float(usual))
