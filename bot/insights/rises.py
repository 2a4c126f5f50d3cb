"""Finds a sudden rise in one complaint. benchmarks/alerts.py measures its false alarms and its misses."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from bot.domain.notices import Rise
from bot.insights.rates import Rate
from bot.insights.significance import tail
from lexicons.labels import Attribute

HISTORY = 1_000  # reviews
_WINDOWS = (40, 100)  # a steep rise shows in the short one, a slow one in the long
_FEWEST_BEFORE = 50
_FEWEST_COMPLAINTS = 5
_LEAST_FACTOR = 2  # a busy shop could prove a rise too small to act on
# The test is repeated after every review, so a busier shop needs stronger evidence for as few false alarms a week.
_SIGNIFICANCE_A_WEEK = 0.015
_FEWEST_A_WEEK = 30
_YOUNG = 400  # reviews. A shop has so few only once, and little to compare with, so it is judged as a quiet one


def find_rises(complaints: Mapping[Attribute, ArrayLike], fresh: int, weekly: int) -> Iterator[Rise]:
    """The complaints that are far commoner in the newest reviews than before.

    Each complaint has a flag for each review, newest first. The first `fresh` are new, and `weekly` came this week.
    """
    for attribute, flags in complaints.items():
        running = np.asarray(flags).cumsum()
        size = len(running)
        significance = _SIGNIFICANCE_A_WEEK / max(weekly if size > _YOUNG else 0, _FEWEST_A_WEEK)
        for window in sorted({min(one, fresh) for one in _WINDOWS if size - min(one, fresh) >= _FEWEST_BEFORE} - {0}):
            count, total = int(running[window - 1]), int(running[-1])
            usual = (total - count) / (size - window)
            is_large = count >= max(_FEWEST_COMPLAINTS, _LEAST_FACTOR * usual * window)
            if is_large and tail([(Rate(count, window), Rate(total - count, size - window))]) < significance:
                yield Rise(attribute, count, window, usual)
                break
