"""/why: where a complaint gathers, and since when."""

from bot.actions.explaining import explain
from bot.chat.commands.command import Call, Command, Handler, always_slow
from bot.chat.replies.causes import why_reply
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import Selection
from bot.domain.shops import Role


def _parse(call: Call, words: list[str]) -> Handler:
    scope = read_scope(call, words, Selection(call.actor.shop_id))

    def report() -> Reply:
        found = explain(call.tx, call.actor, scope)
        return why_reply(call.voice, found, call.today, may_open=call.actor.member.is_admin)

    return report


COMMAND = Command(
    "why", always_slow(_parse), Role.GROUP_ADMIN, twins=("查原因", "找原因"), unmistakable=True, heavy=True
)
