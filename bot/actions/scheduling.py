"""A chat's scheduled digests: summaries, to-do lists and reports."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.actions.common import record
from bot.domain.acts import ActKind
from bot.domain.schedules import Cadence, Digest, DigestKind, Schedule
from bot.domain.shops import Actor, Role
from bot.ledger import digests, members, requests, shops
from bot.ledger.database import Tx
from bot.ledger.requests import Request


def list_schedules(tx: Tx, actor: Actor) -> list[Schedule]:
    actor.require(Role.ADMIN)
    return [digest.schedule for digest in digests.digests_of(tx, actor.chat.id)]


def schedule_digest(tx: Tx, actor: Actor, thread: str | None, schedule: Schedule) -> None:
    """Replaces the chat's digest of the same kind and cadence, and leaves its others."""
    actor.require(Role.ADMIN)
    digests.save_digest(tx, Digest(schedule, actor.chat.id, actor.member.id, thread, sent_at=tx.now))
    record(tx, actor, ActKind.SCHEDULED, f"{schedule.cadence} {schedule.kind}")


def stop_digests(tx: Tx, actor: Actor, kinds: set[DigestKind], cadence: Cadence | None) -> list[Schedule]:
    """Stops the chat's digests of those kinds, and of that cadence if one is given. Returns what it stopped."""
    actor.require(Role.ADMIN)
    stopped = []
    for digest in digests.digests_of(tx, actor.chat.id):
        schedule = digest.schedule
        if schedule.kind in kinds and cadence in (None, schedule.cadence):
            digests.remove_digest(tx, digest)
            record(tx, actor, ActKind.SCHEDULED, f"{schedule.cadence} {schedule.kind} off")
            stopped.append(schedule)
    return stopped


def is_due(digest: Digest, now: float, zone: ZoneInfo) -> bool:
    return digest.schedule.latest(now, zone).timestamp() > digest.sent_at


def request_digest(tx: Tx, digest: Digest, zone: ZoneInfo) -> None:
    """Queues the digest's command and marks it as sent. After a long absence only the latest is sent.

    A former admin's private digest ends. One that they set in a group goes on, with the owner's rights.
    """
    chat, member = shops.chat_by_id(tx, digest.chat_id), members.by_id(tx, digest.person_id)
    if not member.is_admin:
        if not chat.is_group:
            digests.remove_digest(tx, digest)
            return
        member = next((one for one in members.of_shop(tx, chat.shop.id) if one.is_owner), member)
    day, today = digest.schedule.latest(tx.now, zone).date(), datetime.fromtimestamp(tx.now, zone).date()
    text = f"/{digest.schedule.kind} {_period(digest.schedule, day, today)}".rstrip()
    requests.add_request(tx, Request(chat.id, member.id, text, None, digest.thread, runs_group=True))
    digests.save_digest(tx, replace(digest, sent_at=tx.now))


def _period(schedule: Schedule, day: date, today: date) -> str:
    """What a digest that was due on that day covers, as a command takes it."""
    eve = day - timedelta(1)
    if schedule.kind is DigestKind.TODO:
        return ""
    if schedule.cadence is Cadence.DAILY:
        return str(eve)
    if schedule.cadence is Cadence.MONTHLY:
        return f"{day.replace(day=1) - timedelta(1):%Y-%m}"
    is_last_week = schedule.kind is DigestKind.REPORT and day == today - timedelta(today.weekday())
    return "上周" if is_last_week else f"{day - timedelta(7)} {eve}"
