"""Finds the stored review of which a new one is a copy."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from bot.domain.verdicts import Dating
from bot.intake.candidates import Candidate
from bot.ledger.database import Tx
from bot.ledger.schema import reviews

_SAME_DAY = 86_400  # seconds; a page may give the day alone


class _Alike(NamedTuple):
    number: int
    at: float
    dating: str
    product: str | None

    def may_be(self, copy: Candidate) -> bool:
        """The same words about another product on another day are another purchase, and a new complaint."""
        another_day = self.dating == copy.dating == Dating.OWN and abs(self.at - copy.at) > _SAME_DAY
        if not (another_day and self.product and copy.product):
            return True
        return self.product in copy.product or copy.product in self.product


class Known:
    """The shop's reviews that these candidates could repeat."""

    def __init__(self, tx: Tx, shop_id: int, candidates: Sequence[Candidate]) -> None:
        self._by_source: dict[str, int] = {}
        self._by_likeness: defaultdict[str, list[_Alike]] = defaultdict(list)
        ours = reviews.c.shop_id == shop_id
        if sources := {candidate.source_id for candidate in candidates} - {None}:
            found = select(reviews.c.source_id, reviews.c.number).where(ours, reviews.c.source_id.in_(sources))
            self._by_source.update(tx.sql.execute(found).all())
        if likenesses := {candidate.likeness for candidate in candidates} - {None}:
            alike = select(*reviews.c["likeness", *_Alike._fields]).where(ours, reviews.c.likeness.in_(likenesses))
            for likeness, *fields in tx.sql.execute(alike):
                self._by_likeness[likeness].append(_Alike(*fields))

    def copy_of(self, candidate: Candidate) -> int | None:
        """The number of the review that it repeats."""
        if candidate.source_id in self._by_source:
            return self._by_source[candidate.source_id]
        alike = self._by_likeness.get(candidate.likeness or "", ())
        return next((review.number for review in alike if review.may_be(candidate)), None)

    def add(self, number: int, candidate: Candidate) -> None:
        if candidate.source_id:
            self._by_source[candidate.source_id] = number
        if candidate.likeness:
            review = _Alike(number, candidate.at, candidate.dating, candidate.product)
            self._by_likeness[candidate.likeness].append(review)
