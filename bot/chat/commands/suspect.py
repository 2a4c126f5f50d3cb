"""/suspect: copied or bunched reviews, and leaving a group of copies out of the figures."""

from functools import partial

from bot.actions.common import get_review
from bot.actions.suspecting import exclude_group, find_suspects, group_of, include_group
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, Slow
from bot.chat.commands.words import RESET, number_of
from bot.chat.replies.suspects import group_reply, suspects_reply
from bot.chat.scopes import read_scope
from bot.domain.replies import Reply
from bot.domain.scope import Scope
from bot.domain.shops import Role
from bot.ledger import exclusions

_EXCLUDE = frozenset({"排除", "剔除", "不算", "exclude"})
_INCLUDE = RESET | {"放回", "include"}


def _parse(call: Call, words: list[str]) -> Handler:
    verb = words[0].lower() if words and words[0].lower() in _EXCLUDE | _INCLUDE else ""
    rest = words[bool(verb) :]
    number = number_of(rest[0]) if rest else None
    if verb and number is None:
        raise NotUnderstood
    scope = read_scope(call, rest[number is not None :], call.actor.visible)
    if number is None:
        return Slow(lambda: suspects_reply(call.voice, scope, find_suspects(call.tx, call.actor, scope), call.today))
    if verb in _INCLUDE:
        return Slow(partial(_include, call, number), is_question=False)
    return Slow(partial(_exclude if verb else _show, call, scope, number), is_question=False)


def _show(call: Call, scope: Scope, number: int) -> Reply:
    if get_review(call.tx, call.actor, number).excluded:
        return call.reply("suspect.is_excluded", number=number)
    return group_reply(call.voice, scope, group_of(call.tx, call.actor, scope.selection, number), call.today)


def _exclude(call: Call, scope: Scope, number: int) -> Reply:
    numbers = [review.number for review in group_of(call.tx, call.actor, scope.selection, number)]
    call.on_delivery.append(partial(exclude_group, numbers=numbers))
    return call.reply("suspect.excluded", count=len(numbers), number=numbers[0])


def _include(call: Call, number: int) -> Reply:
    is_a_group = number in exclusions.groups(call.tx, call.actor.shop_id)
    if not (is_a_group or get_review(call.tx, call.actor, number).excluded):
        return call.reply("suspect.not_excluded", number=number)
    call.on_delivery.append(partial(include_group, number=number))
    return call.reply("suspect.included", number=number)


COMMAND = Command("suspect", _parse, Role.ADMIN, heavy=True)
