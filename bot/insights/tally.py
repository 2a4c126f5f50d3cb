"""The counts of each sentiment, complaint and praise in some reviews."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Self

from bot.domain.reviews import Dating, Fact
from lexicons.labels import Attribute, Sentiment


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts of some reviews. `waiting` and `failed` have no verdict, so no share includes them."""

    total: int
    waiting: int
    failed: int
    undated: int
    sentiments: Counter[Sentiment]
    complaints: Counter[Attribute]
    praises: Counter[Attribute]

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> Self:
        sentiments = count_by(facts, "sentiment")
        unjudged, failed = sentiments.pop(None, 0), count_by(facts, "failed")[True]
        return cls(
            total=len(facts),
            waiting=unjudged - failed,
            failed=failed,
            undated=count_by(facts, "dating")[Dating.UNKNOWN],
            sentiments=Counter({sentiment: sentiments[sentiment] for sentiment in Sentiment}),
            complaints=_by_attribute(count_by(facts, "complaints")),
            praises=_by_attribute(count_by(facts, "praises")),
        )

    @property
    def judged(self) -> int:
        return self.sentiments.total()

    def percentages(self) -> dict[Sentiment, int]:
        """Whole numbers that add up to 100: the largest remainders are rounded up."""
        exact = {sentiment: divmod(100 * count, self.judged) for sentiment, count in self.sentiments.items()}
        spare = 100 - sum(whole for whole, _ in exact.values())
        raised = sorted(exact, key=lambda sentiment: -exact[sentiment][1])[:spare]
        return {sentiment: whole + (sentiment in raised) for sentiment, (whole, _) in exact.items()}


def count_by(facts: Iterable[Fact], *fields: str) -> Counter[Any]:
    """How many facts have each value of these fields. It is several times as quick as a loop in Python."""
    return Counter(map(attrgetter(*fields), facts))


def _by_attribute(found: Counter[frozenset[Attribute]]) -> Counter[Attribute]:
    return +Counter({attribute: sum(n for some, n in found.items() if attribute in some) for attribute in Attribute})
