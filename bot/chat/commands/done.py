"""/done: closes reviews by number or by scope, with a note, or puts them back."""

import re
from functools import partial

from bot.actions.handling import Marked, close_todos, mark_handled, reopen
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.todo import read_todo_scope, todo_scope_name
from bot.chat.commands.words import ALL, CONFIRM, RESET, split_words, take_numbers
from bot.chat.replies.voice import buttons, lines, numbered
from bot.domain.replies import Reply
from bot.domain.scope import Scope

_NOTE_LABEL = re.compile(r"(?:^|[\s,，])(?:备注[:：]?|note[:：\s])\s*", re.IGNORECASE)
_GLUED_NOTE = re.compile(r"^(#?[0-9]+号?)(?=已|备注|补发|退款|还原)")
_QUESTION = re.compile(r"^[了啦的]?(?:没有?|[吗么嘛]|不)?[?？]*$|[吗么?？]$")  # 完成了没有, in reply to a verdict
_ASSENT = re.compile(r"[了啦好完哈哦毕。！!]*")


def _parse(call: Call, words: list[str]) -> Handler:
    numbers, note = take_numbers(_GLUED_NOTE.sub(r"\1 ", " ".join(words)))
    plain = [word.lower() for word in split_words(" ".join(words))]
    if RESET.intersection(plain):
        named, rest = take_numbers(" ".join(word for word in split_words(note) if word.lower() not in RESET))
        if not rest:
            return partial(_reopen, call, numbers + named or None)
    if numbers:
        note = "" if _ASSENT.fullmatch(note) else _NOTE_LABEL.sub(" ", note, count=1).strip()
        if note and _QUESTION.search(note):
            raise NotUnderstood
        return partial(_close, call, numbers, note)
    if len(plain) == 1 and plain[0] in ALL:
        return partial(_close_all, call)

    confirmed = bool(plain) and plain[-1] in CONFIRM
    asked = re.sub(rf"[\s,，]*(?:{'|'.join(CONFIRM)})\W*$", "", note, flags=re.IGNORECASE) if confirmed else note
    what, *notes = _NOTE_LABEL.split(asked, maxsplit=1)
    if not split_words(what):
        raise NotUnderstood
    return partial(
        _close_scope, call, read_todo_scope(call, split_words(what)), "".join(notes), asked, confirmed=confirmed
    )


def _close(call: Call, numbers: list[int], note: str) -> Reply:
    marked, say = mark_handled(call.tx, call.actor, numbers, note), call.voice.say
    return Reply(
        lines(
            say("done.closed", numbers=numbered(marked.numbers)) + _left(call, marked) if marked.numbers else None,
            say("done.closed_before", numbers=numbered(marked.unchanged)) if marked.unchanged else None,
            _note(call, marked),
        )
    )


def _close_all(call: Call) -> Reply:
    numbers = mark_handled(call.tx, call.actor, None).numbers
    return call.reply("done.all_closed", count=len(numbers)) if numbers else call.reply("todo.empty")


def _close_scope(call: Call, scope: Scope, note: str, asked: str, *, confirmed: bool) -> Reply:
    voice, name = call.voice, todo_scope_name(call, scope)
    result = close_todos(call.tx, call.actor, scope.selection, note, confirmed=confirmed)
    if isinstance(result, Marked):
        closed = voice.say("done.scope_closed", count=len(result.numbers)) + _left(call, result)
        return Reply(lines(closed, _note(call, result), voice.say("done.how_to_reopen")))
    if not result.listed:
        return call.reply("todo.none_in", scope=name)
    grave = {"done.unsafe": result.unsafe, "done.threats": result.threats, "done.doubts": result.doubts}
    warnings = [voice.say(key, count=count) for key, count in grave.items() if count]
    confirm = voice.say("done.confirm_word")
    text = lines(
        voice.say("done.question", scope=name, count=result.listed),
        voice.say("done.among_them", what=voice.series(warnings)) if warnings else None,
        voice.say("done.confirm"),
    )
    return Reply(text, buttons=buttons((confirm.capitalize(), f"/done {asked} {confirm}")))


def _reopen(call: Call, numbers: list[int] | None) -> Reply:
    marked = reopen(call.tx, call.actor, numbers)
    if not marked.numbers:
        return call.reply("done.none_closed")
    return call.reply("done.reopened", numbers=numbered(marked.numbers), left=marked.left)


def _left(call: Call, marked: Marked) -> str:
    """How many to-dos are left. A member is told that the count is of their own, and not of the shop's."""
    is_whole = call.actor.member.is_admin
    if marked.left:
        return call.voice.say("done.left" if is_whole else "done.yours_left", left=marked.left)
    return call.voice.say("done.none_left" if is_whole else "done.none_of_yours_left")


def _note(call: Call, marked: Marked) -> str | None:
    return call.voice.say("done.note", note=call.voice.quote(marked.note, 60)) if marked.note else None


COMMAND = Command(
    "done",
    _parse,
    twins=("完成",),
    about_a_review=True,
    keeps_punctuation=True,
)
