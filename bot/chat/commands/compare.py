"""/compare: rates by a facet, two scopes side by side, a competitor, or before and after a mark."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from bot.actions.comparing import compare_around, compare_by, compare_sides
from bot.actions.marking import get_mark, marks_of
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood, always_slow
from bot.chat.commands.words import number_of
from bot.chat.mentions import Kind, Mention
from bot.chat.replies.comparisons import change_reply, facet_reply, sides_reply
from bot.chat.scopes import mentions_in, read_scope
from bot.domain.marks import Mark, mark_named
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.scope import Scope, Selection
from bot.domain.shops import Role

_MARK = ("记事", "記事", "mark")
_AGAINST = ("和", "与", "跟", "比", "对比", "vs", "and", "against", "versus")
_OURS = ("本店", "我们", "我家", "自己", "我们店", "us", "ours")
_AROUND = re.compile("前后|之?后$|的?效果$")
_FILLER = re.compile(r"(?:^| )(?:[各按]|by(?= ))|\bvs\b|比一?[下比]|比$")


def _parse(call: Call, words: list[str]) -> Handler:
    """Tries the readings from the most exact to the loosest."""
    if not words:
        raise NotUnderstood
    marks = marks_of(call.tx, call.actor.shop_id)
    if words[0].lower() in _MARK:
        return _numbered_mark(call, marks, words[1:])
    text = " ".join(words)
    for mark in sorted(marks, key=lambda mark: (len(mark.note), mark.day), reverse=True):
        if mark.note in text and (handler := _around_mark(call, mark, text.replace(mark.note, " ", 1).split())):
            return handler
    try:
        return _sides_or_facet(call, [word for word in words if word.lower() not in _OURS])
    except NotUnderstood:
        for start, end in ((0, len(words)), *((place, place + 1) for place in range(len(words)))):
            meant = mark_named(" ".join(words[start:end]), marks)
            if meant and (handler := _around_mark(call, meant, words[:start] + words[end:])):
                return handler
        raise


def _numbered_mark(call: Call, marks: list[Mark], words: list[str]) -> Handler:
    """Judges the mark that a number names, or else the latest."""
    if words and (number := number_of(words[0])) is not None:
        scope = _scope(call, words[1:])
        return lambda: _around(call, scope, get_mark(call.tx, call.actor, number))
    scope = _scope(call, words)
    if not (ours := [mark for mark in marks if mark.concerns(scope.timeless.facets)]):
        raise NotUnderstood(call.voice.say("compare.no_marks"))
    return partial(_around, call, scope, ours[-1])


def _around_mark(call: Call, mark: Mark, words: list[str]) -> Handler | None:
    try:
        scope = _scope(call, [rest for word in words if (rest := _AROUND.sub("", word))])
    except NotUnderstood:
        return None
    is_its_day = scope.period and scope.period.first == mark.day
    return partial(_around, call, replace(scope, period=None, period_given=False) if is_its_day else scope, mark)


def _sides_or_facet(call: Call, words: list[str]) -> Handler:
    is_around = any("前后" in word for word in words)
    text, mentions = mentions_in(call, _FILLER.sub(" ", " ".join(words).replace("前后", " ")).split())
    middle = next((place for place, word in enumerate(words) if word.lower() in _AGAINST), 0)
    if 0 < middle < len(words) - 1:
        one, other = _scope(call, words[:middle]), _scope(call, words[middle + 1 :])
        return partial(_sides, call, _completed(one, other), _completed(other, one))

    def scope_without(left_out: Iterable[Mention]) -> Scope:
        rest = text
        for mention in left_out:
            rest = rest[: mention.start] + " " * (mention.end - mention.start) + rest[mention.end :]
        return _scope(call, [word for word in rest.split() if word not in _AGAINST])

    named = {kind: [mention for mention in mentions if mention.kind is kind] for kind in Kind}
    periods, values, competitors = named[Kind.PERIOD], named[Kind.VALUE], named[Kind.COMPETITOR]
    repeated = next((facet for facet, n in Counter(value.facet for value in values).most_common(1) if n > 1), None)
    alike = [value for value in values if value.facet == repeated]
    if len(alike) > 2:
        return partial(
            _by, call, scope_without(one for one in named[Kind.FACET] if one.facet == repeated), alike[0].facet
        )
    if pair := next((found for found in (alike, periods, competitors) if len(found) == 2), None):
        labels = [one for one in named[Kind.FACET] if one.facet == repeated]  # 快递 中通 圆通
        return partial(_sides, call, scope_without([pair[1], *labels]), scope_without([pair[0], *labels]))
    if competitors:
        return partial(_sides, call, scope_without(competitors), scope_without(()))
    if facets := named[Kind.FACET]:
        scope = scope_without(facets[:1])
        if len(scope.timeless.facets.get(facets[0].facet, ())) != 1:
            return partial(_by, call, scope, facets[0].facet)
        return partial(_sides, call, scope, _without_facet(scope, facets[0].facet))
    return _one_side(call, scope_without(()), values, is_around=is_around)


def _one_side(call: Call, scope: Scope, values: list[Mention], *, is_around: bool) -> Handler:
    """A day is set against the time before it, a period against the one before, and a name against the others."""
    period = scope.period
    if period and (is_around or (period.days == 1 and period.first < call.today - timedelta(2))):
        return partial(_around, call, replace(scope, period=None, period_given=False), period.first)
    if period:
        return partial(_sides, call, scope, replace(scope, period=period.before()))
    if values:
        return partial(_sides, call, scope, _without_facet(scope, values[0].facet))
    raise NotUnderstood


def _scope(call: Call, words: list[str]) -> Scope:
    return read_scope(call, words, Selection(call.actor.shop_id))


def _without_facet(scope: Scope, facet: str) -> Scope:
    others = {name: values for name, values in scope.timeless.facets.items() if name != facet}
    return replace(scope, timeless=replace(scope.timeless, facets=others))


def _completed(side: Scope, opposite: Scope) -> Scope:
    """A side with what it shares: in 12月 猕猴桃 中通 和 圆通, the month and the product are meant for both."""
    ours, theirs = side.timeless.facets, opposite.timeless.facets
    is_parallel = (
        ours.keys() & theirs.keys()
        or (side.period and opposite.period)
        or side.timeless.competitor != opposite.timeless.competitor
    )
    side = replace(side, timeless=replace(side.timeless, facets={**theirs, **ours})) if is_parallel else side
    return side if side.period_given else replace(side, period=opposite.period, period_given=opposite.period_given)


def _by(call: Call, scope: Scope, facet: str) -> Reply:
    found = compare_by(call.tx, call.actor, scope, facet)
    return facet_reply(call.voice, found, call.today, may_open=call.actor.member.is_admin)


def _sides(call: Call, one: Scope, other: Scope) -> Reply:
    if _is_earlier(one.period, other.period):
        one, other = other, one
    found = compare_sides(call.tx, call.actor, one, other)
    return sides_reply(call.voice, found, call.today, may_open=call.actor.member.is_admin)


def _around(call: Call, scope: Scope, change: Mark | date) -> Reply:
    found = compare_around(call.tx, call.actor, scope, change)
    return change_reply(call.voice, found, call.today, may_open=call.actor.member.is_admin)


def _is_earlier(one: Period | None, other: Period | None) -> bool:
    return bool(one and other and one.last < other.first)


COMMAND = Command("compare", always_slow(_parse), Role.GROUP_ADMIN, twins=("對比",), unmistakable=True)
