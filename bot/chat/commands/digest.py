"""/digest: this chat's daily or weekly summary."""

import re
from functools import partial

from bot.actions import scheduling
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import OFF
from bot.chat.replies.guidance import quota_note, usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.numerals import with_digits
from bot.domain.replies import Reply
from bot.domain.shops import Role
from bot.ledger.digests import Digest

_DEFAULT_HOUR = 9
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY_ENDINGS = r"(?:(?:s|nes|rs|ur)?days?|s|rs?)?\b"
_SCHEDULE = re.compile(
    r"(?:(?P<daily>每天|每日|天天|daily|every day)|每?(?:周|星期|礼拜) ?(?:周|星期)?(?P<day>[一二三四五六日天])|"
    rf"(?:weekly |every )?(?P<english>{'|'.join(_WEEKDAYS)}){_DAY_ENDINGS}|每周|weekly) ?(?P<time>.*)"
)
_TIME = re.compile(
    r"(?:at )?(?:早上|早晨|上午|早|(?P<late>中午|下午|晚上|晚))? ?(?P<hour>\d{1,2})"
    r"(?:[:点时](?:(?P<minute>\d{1,2})分?|(?P<half>半))?)? ?(?:(?P<am>am)|(?P<pm>pm))?"
)


def _parse(call: Call, words: list[str]) -> Handler:
    phrase = " ".join(words).lower()
    if not phrase:
        return partial(_show, call)
    if phrase in OFF:
        return partial(_stop, call)
    found = _SCHEDULE.fullmatch(phrase)
    if found is None:
        raise NotUnderstood
    if found["english"]:
        weekday = _WEEKDAYS.index(found["english"])
    else:
        weekday = min("一二三四五六日天".index(found["day"] or "一"), 6)
    return partial(_start, call, None if found["daily"] else weekday, _minute_of_day(found["time"]))


def _minute_of_day(phrase: str) -> int:
    found = _TIME.fullmatch(with_digits(phrase) or str(_DEFAULT_HOUR))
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


def _start(call: Call, weekday: int | None, minute: int) -> Reply:
    earlier = scheduling.get_digest(call.tx, call.actor)
    digest = scheduling.schedule_digest(call.tx, call.actor, call.origin.thread, weekday, minute)
    replaces = call.voice.say("digest.replaces") if earlier else None
    return Reply(lines(_described(call.voice, digest), replaces, quota_note(call.voice, call.platform)))


def _stop(call: Call) -> Reply:
    scheduling.stop_digest(call.tx, call.actor)
    return call.reply("digest.stopped")


def _show(call: Call) -> Reply:
    digest = scheduling.get_digest(call.tx, call.actor)
    state = _described(call.voice, digest) if digest else call.voice.say("digest.off")
    return Reply(f"{state}\n\n{usage(call.voice, 'digest')}")


def _described(voice: Voice, digest: Digest) -> str:
    when = {"time": "{}:{:02}".format(*divmod(digest.minute, 60)), "zone": voice.known_as(voice.zone.key)}
    if digest.weekday is None:
        return voice.say("digest.daily", **when)
    return voice.say("digest.weekly", weekday=voice.say("digest.weekdays").split("|")[digest.weekday], **when)


COMMAND = Command(
    "digest",
    _parse,
    Role.ADMIN,
    twins=("定时汇总",),
    near_misses="每[天周月].*汇总|^(?:日报|周报|订阅)$",
    unmistakable=True,
)
