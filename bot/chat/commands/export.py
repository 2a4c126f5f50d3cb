"""/export: a workbook of reviews, or the corrections as training data."""

from dataclasses import replace
from functools import partial

from bot.actions.exporting import export_details, export_reviews, record_export
from bot.chat.commands.command import Call, Command, Handler, always_slow
from bot.chat.commands.todo import TODO_WORDS, read_todo_scope, todo_scope_name
from bot.chat.replies import json_lines
from bot.chat.replies.scopes import scope_name
from bot.chat.scopes import read_scope
from bot.chat.workbook import workbook
from bot.domain.messages import Document
from bot.domain.replies import Reply
from bot.domain.scope import Selection
from bot.domain.shops import Role

_FORMATS = ("excel", "xlsx", "表格")


def _parse(call: Call, words: list[str]) -> Handler:
    if [word.lower() for word in words] in (["改判"], ["corrections"]):
        return partial(_corrections, call)
    words = [word for word in words if word.lower() not in _FORMATS]
    if any(word.lower() in TODO_WORDS for word in words):
        scope = read_todo_scope(call, words)
        return partial(_workbook, call, scope.selection, todo_scope_name(call, scope))
    scope = read_scope(call, words, call.actor.visible)
    return partial(_workbook, call, scope.selection, scope_name(call.voice, scope, call.today))


def _workbook(call: Call, selection: Selection, name: str) -> Reply:
    count, found = export_reviews(call.tx, call.actor, selection)
    if not count:
        return call.reply("summary.empty", scope=name)
    book = workbook(
        call.voice, ((review, "") for review in found), export_details(call.tx, call.actor, selection), call.today
    )
    if len(book.content) > call.platform.abilities.file_limit:
        return call.reply("export.too_big")
    call.on_delivery.append(partial(record_export, count=count))
    return Reply(call.voice.say("export.sent", scope=name, count=count), (book,))


def _corrections(call: Call) -> Reply:
    _, corrected = export_reviews(
        call.tx, call.actor, replace(call.actor.visible, corrected=True, with_competitors=True)
    )
    rows = [json_lines.line(json_lines.stored(call.voice, review)) for review in corrected if review.verdict]
    if not rows:
        return call.reply("export.no_corrections")
    call.on_delivery.append(partial(record_export, count=len(rows)))
    document = Document(call.voice.say("export.corrections_file"), "".join(rows).encode())
    return Reply(call.voice.say("export.corrections", count=len(rows)), (document,))


COMMAND = Command("export", always_slow(_parse), Role.ADMIN, unmistakable=True, heavy=True, confidential=True)
