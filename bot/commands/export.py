"""/export: a workbook of reviews, or the corrections as training data."""

from functools import partial

from bot.adapters.contract import Document
from bot.commands.command import Action, Call, Command, Permission
from bot.commands.scopes import read_scope
from bot.insights.scope import Scope
from bot.ledger import reviews
from bot.ledger.reviews import Selection
from bot.replies import json_lines
from bot.replies.reply import Reply
from bot.replies.summary import scope_name
from bot.replies.workbook import workbook


def _prepare(call: Call, words: list[str]) -> Action:
    if [word.lower() for word in words] in (["改判"], ["corrections"]):
        return partial(_corrections, call)
    return partial(_workbook, call, read_scope(call, words, Selection(call.shop_id)))


def _workbook(call: Call, scope: Scope) -> Reply:
    count, name = reviews.count(call.tx, scope.selection), scope_name(call.voice, scope, call.today)
    if not count:
        return call.reply("summary.empty", scope=name)
    book = workbook(call.voice, ((review, "") for review in reviews.in_order(call.tx, scope.selection)), call.today)
    if len(book.content) > call.platform.abilities.file_limit:
        return call.reply("export.too_big")
    return Reply(call.voice.say("export.sent", scope=name, count=count), (book,))


def _corrections(call: Call) -> Reply:
    corrected = reviews.in_order(call.tx, Selection(call.shop_id, corrected=True))
    rows = [json_lines.line(json_lines.stored(call.voice, review)) for review in corrected if review.verdict]
    if not rows:
        return call.reply("export.no_corrections")
    document = Document(call.voice.say("export.corrections_file"), "".join(rows).encode())
    return Reply(call.voice.say("export.corrections", count=len(rows)), (document,))


COMMAND = Command(
    "export",
    _prepare,
    Permission.SHOP_ADMIN,
    near_misses=("下载", "导出表格", "倒出"),
    unmistakable=True,
    slow=True,
    confidential=True,
)
