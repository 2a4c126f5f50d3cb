"""False alarms and misses of the rise alert, in seeded simulations: python -m benchmarks.alerts"""

import numpy as np

from bot.insights.rises import HISTORY, find_rises
from lexicons.labels import Attribute

# From one complaint in a hundred reviews to one in five, which spans what produce shops see.
STEADY_RATES = np.geomspace(0.01, 0.2, len(Attribute))
RISING = Attribute.FRESHNESS


def _reviews(chance: np.random.Generator, count: int, rates: np.ndarray) -> list[np.ndarray]:
    """Each review is a flag for each attribute."""
    return list(chance.random((count, len(rates))) < rates)


def _alarms(reviews: list[np.ndarray], start: int, weekly: int) -> list[tuple[int, Attribute]]:
    """Tested after every review, as when each is sent alone, which gives luck the most tries."""
    newest_first, alarms = np.array(reviews[::-1]), []
    for count in range(start + 1, len(reviews) + 1):
        history = newest_first[len(reviews) - count :][:HISTORY]
        complained = {attribute: history[:, place] for place, attribute in enumerate(Attribute) if history[0, place]}
        rises = find_rises(complained, len(history), min(count, weekly))
        alarms += [(count - start, rise.attribute) for rise in rises]
    return alarms


def false_alarms_a_week(weekly: int, weeks: int, seed: int = 0) -> float:
    """Each shop is followed for ten weeks from its first review. An alarm counts once in its week."""
    chance, raised = np.random.default_rng(seed), 0
    for _ in range(weeks // 10):
        alarms = _alarms(_reviews(chance, 10 * weekly, STEADY_RATES), 0, weekly)
        raised += len({((count - 1) // weekly, attribute) for count, attribute in alarms})
    return raised / weeks


def share_caught(weekly: int, history: int, trials: int, seed: int = 0) -> float:
    """Of rises from 3% to 20%, within 100 reviews."""
    chance, caught = np.random.default_rng(seed), 0
    only_rising = np.array([attribute is RISING for attribute in Attribute])
    for _ in range(trials):
        reviews = _reviews(chance, history, 0.03 * only_rising) + _reviews(chance, 100, 0.2 * only_rising)
        caught += bool(_alarms(reviews, history, weekly))
    return caught / trials


if __name__ == "__main__":
    for weekly, weeks in ((50, 2000), (200, 1000), (1000, 300), (5000, 100)):
        caught = ", ".join(
            f"{share_caught(weekly, before, 400):.0%} after {before}" for before in (100, 200, 300, 500, 1000)
        )
        print(
            f"{weekly} a week: {20 * false_alarms_a_week(weekly, weeks):.2f} false alarms in 20 weeks; caught {caught}"
        )
