"""/report: the week's or the month's report, as a long picture and as a PDF."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from bot.actions.reporting import make_report
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, always_slow
from bot.chat.replies.scopes import scope_name
from bot.chat.report import report_reply
from bot.chat.scopes import read_scope
from bot.domain.periods import Period, Unit
from bot.domain.replies import Reply
from bot.domain.scope import Scope
from bot.domain.shops import Role

_WEEKLY = frozenset({"周报", "weekly"})
_MONTHLY = frozenset({"月报", "monthly"})
_FORMATS = frozenset({"pdf", "图片", "长图"})
_ENDS_SOON = timedelta(3)  # in a month's last days, its report is the one that is meant


def _parse(call: Call, words: list[str]) -> Handler:
    others = [word for word in words if word.lower() not in _WEEKLY | _MONTHLY | _FORMATS]
    scope = read_scope(call, others, call.actor.visible)
    if scope.has_topic or scope.timeless.stars or scope.timeless.word:
        raise NotUnderstood(call.voice.say("report.whole_only"))
    if not scope.period_given:
        is_monthly = any(word.lower() in _MONTHLY for word in words)
        scope = replace(scope, period=(_month if is_monthly else _last_week)(call.today), period_given=True)
    return partial(_report, call, scope)


def _last_week(today: date) -> Period:
    monday = today - timedelta(today.weekday() + 7)
    return Period(monday, monday + timedelta(6), Unit.WEEK)


def _month(today: date) -> Period:
    last = today if (today + _ENDS_SOON).month != today.month else today - timedelta(today.day)
    return Period(last.replace(day=1), last, Unit.MONTH)


def _report(call: Call, scope: Scope) -> Reply:
    report = make_report(call.tx, call.actor, scope)
    if not report.summary.findings.tally.judged:
        return call.reply("report.empty", scope=scope_name(call.voice, report.summary.scope, call.today))
    return report_reply(call.voice, report, call.today)


COMMAND = Command(
    "report", always_slow(_parse), Role.ADMIN, phrases=(*sorted(_WEEKLY | _MONTHLY),), unmistakable=True, heavy=True
)
