"""A row's figure over its seeds, and the paired bootstrap of the difference between two rows."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from itertools import compress
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from benchmarks.papers.results import Run
from models.evaluation.metrics import Tally, accuracy, macro_f1

RESAMPLES = 2_000

Numbers = NDArray[np.float64]


class Measure(Enum):
    ACCURACY = auto()
    UNSEEN_ACCURACY = auto()  # on the test texts that training lacks
    MACRO_F1 = auto()

    def of(self, run: Run) -> float:
        labels, said = (list(compress(side, self._counted(run))) for side in (run.test.labels, run.test.said))
        return macro_f1(labels, said) if self is Measure.MACRO_F1 else accuracy(labels, said)

    def mean(self, runs: Sequence[Run]) -> float:
        return fmean(map(self.of, runs))

    def resampled(self, run: Run, counts: Numbers) -> Numbers:
        """The figure for each row of `counts`, which says how often each test review was drawn."""
        labels, said, counted = np.array(run.test.labels), np.array(run.test.said), np.array(self._counted(run))
        if self is not Measure.MACRO_F1:
            return np.asarray(counts @ (counted & (labels == said)) / np.maximum(counts @ counted, 1))
        by_class = []
        for name in np.unique(labels):
            tallies = counts @ np.stack([labels == name, said == name, (labels == name) & (said == name)], axis=1)
            by_class.append([Tally(*tally).f1 for tally in tallies.tolist()])
        return np.asarray(np.mean(by_class, axis=0))

    def _counted(self, run: Run) -> list[bool]:
        return [unseen or self is not Measure.UNSEEN_ACCURACY for unseen in run.unseen]


def interval(measure: Measure, runs: Sequence[Run], others: Sequence[Run]) -> tuple[float, float]:
    """95%, for the gain of `runs` over `others`. Every run is scored on the same draws of the test reviews."""
    counts = _draws(len(runs[0].unseen))
    ours, theirs = (np.mean([measure.resampled(run, counts) for run in side], axis=0) for side in (runs, others))
    low, high = np.percentile(ours - theirs, [2.5, 97.5])
    return float(low), float(high)


@cache
def _draws(reviews: int) -> Numbers:
    return np.random.default_rng(0).multinomial(reviews, np.full(reviews, 1 / reviews), RESAMPLES).astype(np.float64)
