"""Counts, taken from the rows each time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.domain.reviews import Dating, Fact
from lexicons.labels import Attribute, Sentiment


@dataclass(frozen=True, slots=True)
class Tally:
    total: int
    waiting: int
    failed: int
    undated: int
    sentiments: Counter[Sentiment]
    complaints: Counter[Attribute]
    praises: Counter[Attribute]

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> Self:
        sentiments = Counter(fact.sentiment for fact in facts)
        unjudged, failed = sentiments.pop(None, 0), sum(fact.failed for fact in facts)
        return cls(
            total=len(facts),
            waiting=unjudged - failed,
            failed=failed,
            undated=sum(fact.dating == Dating.UNKNOWN for fact in facts),
            sentiments=Counter({sentiment: sentiments[sentiment] for sentiment in Sentiment}),
            complaints=_by_attribute(fact.complaints for fact in facts),
            praises=_by_attribute(fact.praises for fact in facts),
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


def _by_attribute(found: Iterable[frozenset[Attribute]]) -> Counter[Attribute]:
    distinct = Counter(found).items()
    return +Counter({attribute: sum(n for some, n in distinct if attribute in some) for attribute in Attribute})
