"""The reviews that a summary, a list or an export is about."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from bot.domain.periods import Period, recent
from bot.ledger import reviews
from bot.ledger.database import Tx
from bot.ledger.reviews import Selection

DEFAULT_DAYS = 7


@dataclass(frozen=True, slots=True)
class Scope:
    timeless: Selection  # all but the period
    zone: ZoneInfo
    period: Period | None = None  # none: all time
    period_given: bool = False
    names: tuple[str, ...] = ()  # of the product and the store, as they were asked for
    words: tuple[str, ...] = ()  # to ask for the same scope again
    fell_back: bool = False

    @property
    def selection(self) -> Selection:
        return self.during(self.period)

    def during(self, period: Period | None) -> Selection:
        since, until = period.bounds(self.zone) if period else (None, None)
        return replace(self.timeless, since=since, until=until)

    def or_latest_week(self, tx: Tx) -> Self:
        """Where no period was given: the last 7 days or, where they are empty, the latest that have reviews."""
        if self.period_given:
            return self
        week = recent(DEFAULT_DAYS, datetime.fromtimestamp(tx.now, self.zone).date())
        latest = reviews.facts(tx, self.timeless, limit=1)
        if not latest or reviews.facts(tx, self.during(week), limit=1):
            return replace(self, period=week)
        last = datetime.fromtimestamp(latest[0].at, self.zone).date()
        return replace(self, period=Period(last - timedelta(DEFAULT_DAYS - 1), last), fell_back=True)
