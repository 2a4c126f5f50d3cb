"""/done"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.chat.commands.command import Action, Call, Command
from bot.chat.commands.words import ALL, RESET, numbers_in
from bot.chat.replies.voice import lines, numbered
from bot.domain.replies import Reply
from bot.ledger import reviews


def _prepare(call: Call, words: list[str]) -> Action:
    words = [word.lower() for word in words]
    others = [word for word in words if word not in RESET]
    if others != words:
        return partial(_reopen, call, numbers_in(others) if others else None)
    if len(words) == 1 and words[0] in ALL:
        return partial(_mark_all, call)
    return partial(_mark, call, numbers_in(words))


def _mark(call: Call, numbers: list[int]) -> Reply:
    named = [call.review(number) for number in numbers]
    fresh = [review.number for review in named if not review.handled]
    earlier = [review.number for review in named if review.handled]
    for number in fresh:
        reviews.mark_handled(call.tx, replace(call.visible, number=number))
    call.note_change(fresh)
    done = _outcome(call, "todo.done", fresh) if fresh else None
    return Reply(lines(done, call.voice.say("todo.done_before", numbers=numbered(earlier)) if earlier else None))


def _mark_all(call: Call) -> Reply:
    numbers = reviews.mark_handled(call.tx, replace(call.visible, to_do=True))
    call.note_change(numbers)
    return call.reply("todo.all_done", count=len(numbers)) if numbers else call.reply("todo.empty")


def _reopen(call: Call, numbers: list[int] | None) -> Reply:
    """With no numbers, those that were marked last."""
    named = [call.review(number).number for number in numbers] if numbers else None
    reopened = reviews.reopen(call.tx, call.visible, named)
    return Reply(_outcome(call, "todo.reopened", reopened)) if reopened else call.reply("todo.none_done")


def _outcome(call: Call, key: str, numbers: Sequence[int]) -> str:
    left = reviews.count(call.tx, replace(call.visible, to_do=True))
    return call.voice.say(key, numbers=numbered(numbers), left=left)


COMMAND = Command(
    "done",
    _prepare,
    twins=("完成",),
    near_misses=r"^第?\d+[条号]?已?处理|^(?:已经?|未)?处理[完好]?了?第?\d+[条号]?$|^这[条个]我?(?:已经?|[去来])(?:处理|退款|联系)",
    about_a_review=True,
)
