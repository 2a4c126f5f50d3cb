"""/trend: one rate over time."""

import re

from bot.actions.trending import follow
from bot.chat.commands.command import Call, Command, Handler, always_slow
from bot.chat.replies.trends import trend_reply
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import Selection
from bot.domain.shops import Role
from bot.insights.series import Step

_STEPS = {
    Step.DAY: re.compile(r"[按每逐][天日]|\bdaily\b|\bby day\b", re.IGNORECASE),
    Step.WEEK: re.compile(r"[按每逐](?:周|个?星期)|\bweekly\b|\bby week\b", re.IGNORECASE),
    Step.MONTH: re.compile(r"[按每逐]个?月|\bmonthly\b|\bby month\b", re.IGNORECASE),
}


def _parse(call: Call, words: list[str]) -> Handler:
    text = " ".join(words)
    step = next((step for step, pattern in _STEPS.items() if pattern.search(text)), None)
    scope = read_scope(call, (_STEPS[step].sub(" ", text) if step else text).split(), Selection(call.actor.shop_id))

    def report() -> Reply:
        trend = follow(call.tx, call.actor, scope, step)
        return trend_reply(call.voice, trend, call.today, may_open=call.actor.member.is_admin)

    return report


COMMAND = Command("trend", always_slow(_parse), Role.GROUP_ADMIN, twins=("趨勢", "走势"), unmistakable=True)
