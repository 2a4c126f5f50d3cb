"""/mark: notes a change, so that /compare can judge it."""

from datetime import date, timedelta
from functools import partial

from bot.actions.marking import add_mark, list_marks, remove_mark
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import LIST, REMOVE, number_of
from bot.chat.mentions import Kind, Mention, gaps
from bot.chat.replies.marks import added_reply, list_reply, mark_name
from bot.chat.scopes import mentions_in
from bot.domain.facets import Facet
from bot.domain.replies import Reply
from bot.domain.shops import Role

_MOST_DAYS = 7  # 上周 or 11月15日起 names a day well enough, and 11月 does not
_PLANNED = timedelta(60)  # a date with no year that lies so little ahead is a plan, not last year's


def _parse(call: Call, words: list[str]) -> Handler:
    match words:
        case []:
            return partial(_list, call)
        case [word] if word.lower() in LIST:
            return partial(_list, call)
        case [verb, word] if verb.lower() in REMOVE and (number := number_of(word)) is not None:
            return partial(_remove, call, number)
        case [verb] if verb.lower() in REMOVE:
            raise NotUnderstood
        case [word, *_] if word.startswith(("本", "簿")) and not _conditions(call, word):  # a review of a 记事本
            raise NotUnderstood
    day, facets, note = call.today, dict[str, frozenset[str]](), list(words)
    # The words before the note give its day and what it concerns. Inside the note, 中通 is only a name: 不用中通了.
    while note and (conditions := _conditions(call, note[0])):
        note.pop(0)
        for mention in conditions:
            if mention.period:
                day = _day(call, mention)
            else:
                facets[mention.facet] = facets.get(mention.facet, frozenset()) | mention.values
    if not note:
        raise NotUnderstood
    for mention in mentions_in(call, note)[1]:
        if mention.facet == Facet.PRODUCT and mention.values:
            facets.setdefault(Facet.PRODUCT, mention.values)
        elif mention.period and mention.start == 0 and day == call.today:  # 11月15日换了新纸箱
            day, note = _day(call, mention), " ".join(note)[mention.end :].split() or note
    return partial(_add, call, day, " ".join(note), facets)


def _conditions(call: Call, word: str) -> list[Mention]:
    """The day and the facets' values that a word gives, if it gives nothing else."""
    text, mentions = mentions_in(call, [word])
    is_plain = all(
        mention.kind is Kind.PERIOD or (mention.kind is Kind.VALUE and mention.values) for mention in mentions
    )
    return mentions if is_plain and not "".join(gaps(text, mentions)) else []


def _day(call: Call, mention: Mention) -> date:
    period = mention.period
    if period is None or (period.days > _MOST_DAYS and not any(word in mention.text for word in "日号-/.")):
        raise NotUnderstood(call.voice.say("marks.which_day"))
    first = period.first
    a_year_on = first + (date(first.year + 1, first.month, 1) - first.replace(day=1))
    is_planned = call.today < a_year_on <= call.today + _PLANNED
    return a_year_on if is_planned and str(first.year) not in mention.text and "去年" not in mention.text else first


def _add(call: Call, day: date, note: str, facets: dict[str, frozenset[str]]) -> Reply:
    known = list_marks(call.tx, call.actor)
    mark = add_mark(call.tx, call.actor, day, note, facets)
    return added_reply(call.voice, mark, call.today, is_new=mark not in known)


def _list(call: Call) -> Reply:
    return list_reply(call.voice, list_marks(call.tx, call.actor), call.today)


def _remove(call: Call, number: int) -> Reply:
    return call.reply("marks.removed", mark=mark_name(call.voice, remove_mark(call.tx, call.actor, number), call.today))


COMMAND = Command("mark", _parse, Role.GROUP_ADMIN, twins=("記事",))
