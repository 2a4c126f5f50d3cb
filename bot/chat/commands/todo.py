"""/todo: the reviews that somebody should answer, the most urgent first."""

from dataclasses import replace
from functools import partial

from bot.actions.handling import list_todos
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, always_slow
from bot.chat.commands.words import take_page
from bot.chat.members import take_member
from bot.chat.replies import todos as wording
from bot.chat.replies.listing import Paging
from bot.chat.replies.scopes import scope_name
from bot.chat.replies.voice import lines
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import NOBODY, Scope

TODO_WORDS = frozenset({"待办", "todo"})
_OVERDUE = frozenset({"超时", "逾期", "超期", "overdue"})
_UNASSIGNED = frozenset({"未分配", "没人管", "没人认领", "无人认领", "unassigned"})


def read_todo_scope(call: Call, words: list[str]) -> Scope:
    """Part of the to-do list: any scope, an assignee, or what is overdue. A period brings in old history too."""
    said, say = {word.lower() for word in words}, call.voice.say
    others = [word for word in words if word.lower() not in TODO_WORDS | _OVERDUE | _UNASSIGNED]
    selection = replace(call.actor.visible, to_do=True, overdue=bool(said & _OVERDUE), or_followed_up=True)
    member, rest = take_member(call, others, loosely=False)
    try:
        scope = read_scope(call, rest, selection)
    except NotUnderstood:  # a nickname is tried last, since part of a member's name may be a store's
        member, rest = (None, rest) if member else take_member(call, others, loosely=True)
        scope = read_scope(call, rest, selection)
    assignee = member.id if member else NOBODY if said & _UNASSIGNED else None
    names = [
        member.name if member else say("todo.unassigned") if assignee == NOBODY else None,
        say("todo.overdue_word") if selection.overdue else None,
    ]
    with_history = scope.period_given and (scope.timeless.batch_id is None or len(rest) > 1)
    return replace(
        scope,
        timeless=replace(scope.timeless, assignee_id=assignee, with_history=with_history),
        names=(*filter(None, names), *scope.names),
        words=tuple(word for word in words if word.lower() not in TODO_WORDS),
    )


def todo_scope_name(call: Call, scope: Scope) -> str:
    """The name of part of the to-do list, with no period unless one was given."""
    name = scope_name(call.voice, scope, call.today)
    return " · ".join(
        filter(None, (call.voice.say("todo.name"), name if scope.period_given else name.partition(" · ")[2]))
    )


def _parse(call: Call, words: list[str]) -> Handler:
    page, others = take_page(words)
    return partial(_list, call, read_todo_scope(call, others), page)


def _list(call: Call, scope: Scope, page: int) -> Reply:
    voice, todos = call.voice, list_todos(call.tx, call.actor, scope.selection, page)
    name, shown, is_first = todo_scope_name(call, scope), todos.page.reviews, page == 1
    yours = None if call.actor.member.is_admin else voice.say("todo.yours_only")
    left_off = wording.left_off(voice, todos.counts, scope.words)
    if not todos.counts.listed:
        return Reply(
            lines(voice.say("todo.none_in", scope=name) if scope.words else voice.say("todo.empty"), left_off, yours)
        )

    # Whose list it is goes without saying on every item.
    whose = scope.timeless.assignee_id or (None if call.actor.member.is_admin else call.actor.member.id)
    plain = [replace(review, assignee_id=None) if review.assignee_id == whose else review for review in shown]
    entries = [wording.item(voice, review, call.tx.now, todos.names) for review in plain]
    if is_first and todos.counts.listed > len(shown) and (breakdown := wording.breakdown(voice, todos.counts)):
        entries.insert(0, breakdown)
    doubt = next((review for review in shown if review.verdict and review.verdict.maybe_unsafe), None)
    hints = [
        voice.say("todo.doubt_hint", number=doubt.number) if doubt else None,
        *((voice.say("todo.hint", number=shown[0].number), left_off, yours) if is_first else ()),
    ]
    paging = Paging(todos.page, "todo", scope.words)
    text = paging.text(voice, voice.say("todo.heading", scope=name, count=todos.counts.listed), entries, *hints)
    shortcuts = tuple(button for review in shown for button in wording.item_buttons(voice, review))
    return Reply(text, buttons=shortcuts + paging.next_button(voice))


COMMAND = Command("todo", always_slow(_parse), twins=("待处理",))
