"""/done: marks reviews as handled, or puts them back."""

from functools import partial

from bot.actions.handling import mark_handled, reopen
from bot.chat.commands.command import Call, Command, Handler
from bot.chat.commands.words import ALL, RESET, numbers_in
from bot.chat.replies.voice import lines, numbered
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str]) -> Handler:
    words = [word.lower() for word in words]
    others = [word for word in words if word not in RESET]
    if others != words:
        return partial(_reopen, call, numbers_in(others) if others else None)
    if len(words) == 1 and words[0] in ALL:
        return partial(_mark_all, call)
    return partial(_mark, call, numbers_in(words))


def _mark(call: Call, numbers: list[int]) -> Reply:
    marked, say = mark_handled(call.tx, call.actor, numbers), call.voice.say
    done = say("todo.done", numbers=numbered(marked.numbers), left=marked.left) if marked.numbers else None
    return Reply(lines(done, say("todo.done_before", numbers=numbered(marked.unchanged)) if marked.unchanged else None))


def _mark_all(call: Call) -> Reply:
    numbers = mark_handled(call.tx, call.actor, None).numbers
    return call.reply("todo.all_done", count=len(numbers)) if numbers else call.reply("todo.empty")


def _reopen(call: Call, numbers: list[int] | None) -> Reply:
    marked = reopen(call.tx, call.actor, numbers)
    if not marked.numbers:
        return call.reply("todo.none_done")
    return call.reply("todo.reopened", numbers=numbered(marked.numbers), left=marked.left)


COMMAND = Command(
    "done",
    _parse,
    twins=("完成",),
    near_misses=r"^第?\d+[条号]?已?处理|^(?:已经?|未)?处理[完好]?了?第?\d+[条号]?$|^这[条个]我?(?:已经?|[去来])(?:处理|退款|联系)",
    about_a_review=True,
)
