"""/complaints: the reviews behind any figure."""

from dataclasses import replace
from functools import partial

from bot.actions.handling import history_of
from bot.actions.listing import list_reviews, or_latest_week
from bot.chat.commands.command import Call, Command, Handler, Slow
from bot.chat.commands.words import number_of, take_page
from bot.chat.replies.history import history_reply
from bot.chat.replies.listing import scope_page
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import Scope

_EVERY_REVIEW = ("全部评价", "所有评价", "everything")


def _parse(call: Call, words: list[str]) -> Handler:
    if len(words) == 1 and (number := number_of(words[0])) is not None:
        return partial(_show, call, number)
    page, words = take_page(words)
    conditions = [word for word in words if word.lower() not in _EVERY_REVIEW]
    scope = read_scope(call, conditions, call.actor.visible)
    if conditions == words and not (scope.has_topic or scope.timeless.has_follow_up):
        scope = replace(scope, timeless=replace(scope.timeless, complaining=True))
    return Slow(partial(_list, call, replace(scope, words=tuple(words)), page))


def _show(call: Call, number: int) -> Reply:
    return history_reply(call.voice, history_of(call.tx, call.actor, number), call.tx.now)


def _list(call: Call, scope: Scope, page: int) -> Reply:
    if not scope.period_given:
        # A particular fault or word is looked for in all time; other lists are of the latest week, as a summary is.
        wanted = scope.timeless
        is_particular = wanted.faults or wanted.word or wanted.stars or wanted.has_follow_up
        scope = (
            scope if is_particular else replace(or_latest_week(call.tx, scope.without_topic()), timeless=scope.timeless)
        )
    found = list_reviews(call.tx, call.actor, scope.selection, page)
    return scope_page(call.voice, scope, found, "complaints", call.today, is_whole_shop=call.actor.member.is_admin)


COMMAND = Command("complaints", _parse)
