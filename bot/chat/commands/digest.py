"""/digest: the summaries, to-do lists and reports that this chat is sent regularly."""

import re
from functools import partial

from bot.actions import scheduling
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ALL, LIST, OFF, ON
from bot.chat.replies.guidance import quota_note, usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.numerals import with_digits
from bot.domain.replies import Reply
from bot.domain.schedules import LAST_DAY_OF_MONTH, Cadence, DigestKind, Schedule
from bot.domain.shops import Role

_DEFAULT_HOUR = 9
_KINDS: dict[str, tuple[DigestKind, Cadence | None]] = {
    **dict.fromkeys(("汇总", "summary"), (DigestKind.SUMMARY, None)),
    **dict.fromkeys(("待办", "todo"), (DigestKind.TODO, None)),
    **dict.fromkeys(("报告", "report"), (DigestKind.REPORT, None)),
    "日报": (DigestKind.SUMMARY, Cadence.DAILY),
    "周报": (DigestKind.REPORT, Cadence.WEEKLY),
    "月报": (DigestKind.REPORT, Cadence.MONTHLY),
}
_KIND = re.compile(f"[发的]?({'|'.join(_KINDS)})")
_OFF = re.compile(rf"^(?:{'|'.join(sorted(OFF, key=len, reverse=True))})|(?:{'|'.join(OFF)})$")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY_ENDINGS = r"(?:(?:s|nes|rs|ur)?days?|s|rs?)?\b"
_DAYS = re.compile(
    r"(?:(?P<daily>每天|每日|天天|daily|every day)"
    r"|(?P<monthly>每个?月初?|月初|monthly|every month) ?"
    r"(?:(?P<date>[0-9一二三四五六七八九十]{1,3})(?:[日号]|st|nd|rd|th))?"
    r"|(?P<weekly>每?(?:周|星期|礼拜) ?(?:周|星期)?(?P<day>[一二三四五六日天])"
    rf"|(?:weekly |every )?(?P<english>{'|'.join(_WEEKDAYS)}){_DAY_ENDINGS}|每周|weekly))? ?(?P<time>.*)"
)
_TIME = re.compile(
    r"(?:at )?(?:早上|早晨|上午|早|(?P<late>中午|下午|晚上|晚))? ?(?P<hour>\d{1,2})"
    r"(?:[:点时](?:(?P<minute>\d{1,2})分?|(?P<half>半))?)? ?(?:(?P<am>am)|(?P<pm>pm))?"
)


def _parse(call: Call, words: list[str]) -> Handler:
    phrase = " ".join(word.lower() for word in words if word.lower() not in ON | LIST | ALL)
    if not phrase:
        return partial(_show, call)
    phrase, is_off = _OFF.subn("", phrase)
    named = _KIND.search(phrase)
    kind, implied = _KINDS[named[1]] if named else (None, None)
    found = _DAYS.fullmatch(" ".join(_KIND.sub(" ", phrase, count=1).split()))
    if found is None:
        raise NotUnderstood
    cadence = next((cadence for cadence in Cadence if found[cadence]), implied)
    if implied not in (None, cadence) or (is_off and found["time"]) or not (is_off or kind or cadence):
        raise NotUnderstood
    if is_off:
        return partial(_stop, call, {kind} if kind else set(DigestKind), cadence, or_summary=implied is not None)
    cadence = cadence or (Cadence.WEEKLY if kind is DigestKind.REPORT else Cadence.DAILY)
    if kind is None or (kind is DigestKind.REPORT and cadence is Cadence.DAILY):
        kind = DigestKind.REPORT if cadence is Cadence.MONTHLY else DigestKind.SUMMARY
    return partial(_start, call, Schedule(kind, cadence, _day(call, cadence, found), _minute_of_day(found["time"])))


def _day(call: Call, cadence: Cadence, found: re.Match[str]) -> int:
    if cadence is Cadence.MONTHLY:
        date = with_digits(found["date"] or "1")
        if not (date.isdecimal() and 1 <= int(date) <= LAST_DAY_OF_MONTH):
            raise NotUnderstood(call.voice.say("digest.no_such_date", last=LAST_DAY_OF_MONTH))
        return int(date)
    if found["english"]:
        return _WEEKDAYS.index(found["english"])
    return min("一二三四五六日天".index(found["day"] or "一"), 6)


def _minute_of_day(phrase: str) -> int:
    found = _TIME.fullmatch(str(_DEFAULT_HOUR) if phrase in ("", "早上", "上午") else with_digits(phrase))
    if found is None:
        raise NotUnderstood
    hour, minute = int(found["hour"]), 30 if found["half"] else int(found["minute"] or 0)
    if (found["late"] or found["pm"]) and hour < (6 if found["late"] == "中午" else 12):
        hour += 12
    elif hour == 12 and (found["am"] or found["late"] in ("晚上", "晚")):
        hour = 0
    if hour > 23 or minute > 59:
        raise NotUnderstood
    return 60 * hour + minute


def _start(call: Call, schedule: Schedule) -> Reply:
    voice, earlier = call.voice, scheduling.list_schedules(call.tx, call.actor)
    scheduling.schedule_digest(call.tx, call.actor, call.origin.thread, schedule)
    others = [one for one in earlier if (one.kind, one.cadence) != (schedule.kind, schedule.cadence)]
    return Reply(
        lines(
            voice.say("digest.set", zone=voice.known_as(voice.zone.key), **_named(voice, schedule)),
            voice.say("digest.replaces") if len(others) < len(earlier) else None,
            _listed(voice, "digest.others", others),
            quota_note(voice, call.platform),
        )
    )


def _stop(call: Call, kinds: set[DigestKind], cadence: Cadence | None, *, or_summary: bool) -> Reply:
    voice, stopped = call.voice, scheduling.stop_digests(call.tx, call.actor, kinds, cadence)
    if or_summary and not stopped:  # to a chat with no weekly report, its weekly summary is the 周报
        stopped = scheduling.stop_digests(call.tx, call.actor, {DigestKind.SUMMARY}, cadence)
    left = _listed(voice, "digest.others", scheduling.list_schedules(call.tx, call.actor))
    nothing = voice.say("digest.no_such" if left else "digest.off")
    return Reply(lines(_listed(voice, "digest.stopped", stopped) or nothing, left))


def _show(call: Call) -> Reply:
    state = _listed(call.voice, "digest.heading", scheduling.list_schedules(call.tx, call.actor))
    return Reply(f"{state or call.voice.say('digest.off')}\n\n{usage(call.voice, 'digest')}")


def _listed(voice: Voice, heading: str, schedules: list[Schedule]) -> str | None:
    listed = [voice.say("digest.line", **_named(voice, schedule)) for schedule in schedules]
    return lines(voice.say(heading), *listed) if listed else None


def _named(voice: Voice, schedule: Schedule) -> dict[str, str]:
    """When it is sent, and what."""
    weekday = voice.say("digest.weekdays").split("|")[schedule.day] if schedule.cadence is Cadence.WEEKLY else None
    time = "{}:{:02}".format(*divmod(schedule.minute, 60))
    what = "digest.todo" if schedule.kind is DigestKind.TODO else f"digest.{schedule.cadence}_{schedule.kind}"
    when = voice.say(f"digest.{schedule.cadence}", day=weekday or schedule.day, time=time)
    return {"when": when, "what": voice.say(what)}


COMMAND = Command("digest", _parse, Role.ADMIN, twins=("定时汇总",), unmistakable=True)
