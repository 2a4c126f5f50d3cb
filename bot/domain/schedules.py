"""What a chat is sent regularly, and when."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

LAST_DAY_OF_MONTH = 28  # that a schedule can name, since every month has it


class Cadence(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class DigestKind(StrEnum):
    """What a digest holds. Each kind is the name of the command whose answer is sent."""

    SUMMARY = "summary"
    TODO = "todo"
    REPORT = "report"


@dataclass(frozen=True, slots=True)
class Schedule:
    """A chat has at most one for each kind and cadence."""

    kind: DigestKind
    cadence: Cadence
    day: int  # of the week from 0, or of the month from 1; 0 in a daily one
    minute: int  # of the shop's day

    def latest(self, now: float, zone: ZoneInfo) -> datetime:
        """The last moment, up to now, at which it was due."""
        today = datetime.fromtimestamp(now, zone).date()
        days = filter(self._falls_on, (today - timedelta(back) for back in range(32)))
        moments = (datetime.combine(day, time(*divmod(self.minute, 60)), zone) for day in days)
        return next(moment for moment in moments if moment.timestamp() <= now)

    def _falls_on(self, day: date) -> bool:
        return self.day == {Cadence.DAILY: 0, Cadence.WEEKLY: day.weekday(), Cadence.MONTHLY: day.day}[self.cadence]


@dataclass(frozen=True, slots=True)
class Digest:
    """A schedule that somebody has set in a chat."""

    schedule: Schedule
    chat_id: int
    person_id: int
    thread: str | None
    sent_at: float
