"""/summary: what a period's reviews come to, and what to fix first."""

from bot.actions.summarising import summarise
from bot.chat.commands.command import Call, Command, Handler, always_slow
from bot.chat.replies.summary import summary_reply
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import Selection
from bot.domain.shops import Role


def _parse(call: Call, words: list[str]) -> Handler:
    scope = read_scope(call, words, Selection(call.actor.shop_id))

    def report() -> Reply:
        summary = summarise(call.tx, call.actor, scope)
        return summary_reply(call.voice, summary, call.today, may_open=call.actor.member.is_admin)

    return report


COMMAND = Command("summary", always_slow(_parse), Role.GROUP_ADMIN, twins=("匯總", "彙總"), unmistakable=True)
