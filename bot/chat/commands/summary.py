"""/summary: what a period's reviews come to, and what to fix first."""

from bot.actions.summarising import summarise
from bot.chat.commands.command import Call, Command, Handler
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


COMMAND = Command(
    "summary",
    _parse,
    Role.GROUP_ADMIN,
    twins=("匯總", "彙總"),
    near_misses=(
        "汇总|^(?:总结|统计|报表|报告|汇报|会总|汇[众中综])$"
        "|^(?:今天|昨天|最近|[这本上]个?(?:周|星期|月))的?(?:情况)?(?:怎么?样|如何|咋样)"
    ),
    unmistakable=True,
    slow=True,
)
