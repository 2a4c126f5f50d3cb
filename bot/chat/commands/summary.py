"""/summary"""

from bot.chat.commands.command import Action, Call, Command, Permission
from bot.chat.commands.scopes import read_scope
from bot.chat.replies.summary import summary_reply
from bot.domain.replies import Reply
from bot.insights.summary import summarise
from bot.ledger.reviews import Selection


def _prepare(call: Call, words: list[str]) -> Action:
    scope = read_scope(call, words, Selection(call.shop_id))

    def report() -> Reply:
        summary = summarise(call.tx, scope.or_latest_week(call.tx))
        return summary_reply(call.voice, summary, call.today, may_open=call.member.is_admin)

    return report


COMMAND = Command(
    "summary",
    _prepare,
    Permission.GROUP_ADMIN,
    twins=("匯總", "彙總"),
    near_misses=(
        "汇总|^(?:总结|统计|报表|报告|汇报|会总|汇[众中综])$"
        "|^(?:今天|昨天|最近|[这本上]个?(?:周|星期|月))的?(?:情况)?(?:怎么?样|如何|咋样)"
    ),
    unmistakable=True,
    slow=True,
)
