"""A count out of so many reviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot.domain.reviews import Fact
from bot.insights.problems import Problem, has

FEWEST_FOR_SHARES = 20  # reviews; 33% of three says more than is known


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    reviews: int

    @classmethod
    def of(cls, facts: Sequence[Fact], problem: Problem) -> Self:
        return cls(sum(has(fact, problem) for fact in facts), len(facts))

    @property
    def share(self) -> float:
        return self.count / self.reviews if self.reviews else 0.0
