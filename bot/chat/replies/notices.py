"""The words of each notice."""

from dataclasses import replace
from typing import assert_never

from bot.chat.replies import rates
from bot.chat.replies.causes import fixer, where_and_when
from bot.chat.replies.review import short_name
from bot.chat.replies.todos import assignment_notice
from bot.chat.replies.voice import Voice, clip, lines
from bot.domain.notices import (
    AdminUnreachable,
    Assigned,
    Exported,
    Notice,
    Reanalysed,
    Restored,
    Rise,
    RoleChanged,
    SafetyAlert,
    Unassigned,
    Withheld,
)
from bot.domain.replies import Reply, Urgency
from bot.domain.scope import DEFAULT_DAYS, Selection
from bot.domain.shops import Chat
from bot.insights.quotes import examples, typical
from bot.ledger import entries, reviews
from bot.ledger.database import Tx
from lexicons.labels import Attribute

_MOST_QUOTED = 3
_MOST_WITHHELD = 10
_LONGEST_NAME = 20


def notice_reply(tx: Tx, voice: Voice, chat: Chat, notice: Notice) -> Reply:
    """A notice in words. It is empty where the reviews that it was about are gone."""
    urgency = Urgency.SAFETY if isinstance(notice, SafetyAlert) else Urgency.NOTICE
    return Reply(_text(tx, voice, chat, notice), urgency=urgency)


def _text(tx: Tx, voice: Voice, chat: Chat, notice: Notice) -> str:
    shop = Selection(chat.shop.id)
    match notice:
        case SafetyAlert():
            return _unsafe(tx, voice, replace(shop, numbers=frozenset(notice.numbers)))
        case Rise():
            return _rise(tx, voice, shop, notice)
        case RoleChanged():
            by = voice.say("notice.by", name=clip(notice.by, _LONGEST_NAME)) if notice.by else ""
            return voice.say(f"notice.{notice.change}", name=clip(notice.name, _LONGEST_NAME), by=by)
        case Exported():
            return voice.say("notice.exported", name=clip(notice.by, _LONGEST_NAME), count=notice.count)
        case Withheld():
            return _withheld(voice, notice, entries.withheld(tx, notice.batch_id))
        case Restored():
            return voice.say("notice.restored", since=voice.say("period.moment", at=voice.local(notice.newest_at)))
        case Reanalysed():
            return voice.say("notice.reanalysed", count=notice.count)
        case AdminUnreachable():
            return voice.say("notice.unreachable", name=clip(notice.name, _LONGEST_NAME))
        case Assigned() | Unassigned():
            return assignment_notice(tx, voice, chat, notice)
        case _:
            assert_never(notice)


def _withheld(voice: Voice, notice: Withheld, words: dict[int, str]) -> str:
    quotes = [f"• #{number} {voice.quote(text, 60)}" for number, text in words.items()][:_MOST_WITHHELD]
    heading = voice.say("notice.withheld", name=clip(notice.by, _LONGEST_NAME), count=len(words))
    return lines(heading, *quotes, voice.say("notice.withheld_remedy")) if words else ""


def _unsafe(tx: Tx, voice: Voice, selection: Selection) -> str:
    selection = replace(selection, complaints=frozenset([Attribute.SAFETY]))
    if not (shown := reviews.newest(tx, selection, _MOST_QUOTED)):
        return ""
    bought = {one.number: [short_name(name) for name in (one.product, one.store) if name] for one in shown}
    quotes = (
        " · ".join((f"• {voice.quote(example.quote)} #{example.number}", *bought[example.number]))
        for example in examples(shown, Attribute.SAFETY)
    )
    names = {
        voice.heading_of(o) for review in shown if review.verdict and (o := review.verdict.complaint(Attribute.SAFETY))
    }
    about = names.pop() if len(names) == 1 else voice.name(Attribute.SAFETY)
    heading = voice.say("alert.unsafe", count=reviews.count(tx, selection), about=about.lower())
    return lines(heading, *quotes, voice.say("alert.more"))


def _rise(tx: Tx, voice: Voice, shop: Selection, rise: Rise) -> str:
    complaining = reviews.newest(tx, replace(shop, dated=True, complaints=frozenset([rise.attribute])), rise.count)
    inside = [one for one in complaining if all(one.facets.get(facet) in rise.where[facet] for facet in rise.where)]
    complaint, today = rise.fault or rise.attribute, voice.local(tx.now).date()
    if not (example := typical(inside, complaint) or typical(complaining, rise.attribute)):
        return ""
    name = voice.name(rise.attribute)
    shares = {"share": round(100 * rise.count / rise.reviews), "usual": round(100 * rise.usual_share)}
    days = (today - voice.local(complaining[-1].at).date()).days + 1
    period = [voice.say("period.recent_word", days=days)] if days > DEFAULT_DAYS else []
    details = (
        voice.say("alert.mostly", fault=voice.name(rise.fault)) if rise.fault else None,
        where_and_when(voice, rise.where, rise.product, rise.since, None, today) if rise.where else None,
    )
    return lines(
        voice.say("alert.rise", attribute=name, count=rise.count, reviews=rise.reviews, **shares),
        voice.say("mark.clauses").join(filter(None, details)),
        f"{rates.quoted(voice, example)} → {fixer(voice, complaint, rise.where)}",
        voice.say("summary.open", command=voice.command("complaints", name, *period)),
    )
