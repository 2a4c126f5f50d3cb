"""/assign: hands reviews, or part of the to-do list, to a member."""

import re
from collections.abc import Callable
from functools import partial

from bot.actions.handling import assign
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.todo import read_todo_scope, todo_scope_name
from bot.chat.commands.words import REMOVE, RESET, split_words, take_numbers
from bot.chat.members import members_named, roster, take_member
from bot.chat.replies.voice import clip, lines, numbered
from bot.domain.replies import Reply
from bot.domain.scope import Scope
from bot.domain.shops import Member
from bot.ledger import members

_TO = frozenset({"给", "to"})
_GLUED_NAME = re.compile(r"^(#?[0-9]+号?)给?(?=[^\s0-9号~到至-])")
_MOST_WORDS = 4


def _parse(call: Call, words: list[str]) -> Handler:
    words = [word for word in _GLUED_NAME.sub(r"\1 ", " ".join(words)).split() if word.lower() not in _TO]
    if not words:
        raise NotUnderstood
    whom, others = _find(call, words)
    numbers, rest = take_numbers(" ".join(others))
    if bool(numbers) == bool(rest):
        raise NotUnderstood
    return partial(_assign, call, numbers or read_todo_scope(call, others), whom)


def _find(call: Call, words: list[str]) -> tuple[Callable[[], Member | None], list[str]]:
    """Whom the words or a mention name, and the other words. A mention may make a member, which parsing must not."""
    if words[-1].lower() in REMOVE | RESET:
        return lambda: None, words[:-1]
    if len(call.pointed_at) == 1:
        (person,) = call.pointed_at
        their_words = split_words(person.name)
        others = [word for word in words if not word.startswith("@") and word not in their_words]
        if others != words or not take_numbers(" ".join(words))[1]:
            return partial(members.meet, call.tx, call.chat, person), others
    # The name stands last, so that `/assign 小林 佳佳` hands 小林's items to 佳佳.
    lengths = range(min(_MOST_WORDS, len(words)), 0, -1)
    last = next((n for n in lengths if members_named(call, " ".join(words[-n:]), loosely=True)), len(words))
    member, others = take_member(call, words[-last:], loosely=True)
    if member is None:
        raise NotUnderstood(lines(call.voice.say("assign.who"), roster(call), call.voice.say("assign.how_to_join")))
    return lambda: member, words[:-last] + others


def _assign(call: Call, which: list[int] | Scope, whom: Callable[[], Member | None]) -> Reply:
    voice, member = call.voice, whom()
    found = assign(call.tx, call.actor, which.selection if isinstance(which, Scope) else which, member)
    if not found and isinstance(which, Scope):
        return call.reply("todo.none_in", scope=todo_scope_name(call, which))
    numbers = numbered(review.number for review in found)
    if member is None:
        return call.reply("assign.cancelled", numbers=numbers)
    if member.id == call.actor.member.id:
        return call.reply("assign.yours", numbers=numbers)
    name = clip(member.name, 20)
    if all(review.assignee_id == member.id and not review.handled for review in found):
        return call.reply("assign.already", numbers=numbers, name=name)
    told = "assign.told" if member.chat_id != call.chat.id else "assign.told_here"
    return Reply(
        lines(
            voice.say("assign.assigned", numbers=numbers, name=name),
            voice.say(told if member.chat_id else "assign.unreachable", name=name),
        )
    )


COMMAND = Command("assign", _parse, twins=("分配", "指派", "交给"), about_a_review=True)
