"""Copied and bunched reviews, with the evidence. Nothing here calls a review fake."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from bot.actions.suspecting import Suspects
from bot.chat.replies.rates import selection_words
from bot.chat.replies.review import short_name
from bot.chat.replies.scopes import period_name, scope_name
from bot.chat.replies.voice import Voice, lines, numbered
from bot.domain.facets import Facet
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.reviews import Dating, Review
from bot.domain.scope import NO_VALUE, Scope
from bot.insights.copies import Burst

_MOST_QUOTED = 10
_LONGEST_LIST = 1_200  # characters: about two hundred numbers


def suspects_reply(voice: Voice, scope: Scope, suspects: Suspects, today: date) -> Reply:
    about = {"scope": scope_name(voice, scope, today), "count": suspects.searched}
    excluded = [voice.say("suspect.left_out", number=number, count=size) for number, size in suspects.excluded.items()]
    if not (suspects.groups or suspects.bursts):
        return Reply(lines(voice.say("suspect.none", **about), *excluded))
    groups = [
        lines(f"{place}. {_evidence(voice, group, today)}", *_quoted(voice, group[:2]))
        for place, group in enumerate(suspects.groups, 1)
    ]
    closing = lines(
        voice.say("suspect.more", count=suspects.more_groups) if suspects.more_groups else None,
        voice.say("suspect.caution"),
        _hints(voice, scope, suspects.groups[0], "open", "exclude") if groups else None,
        *excluded,
    )
    bursts = [_burst(voice, scope, burst, today) for burst in suspects.bursts]
    return Reply("\n\n".join((voice.say("suspect.heading", **about), *groups, *bursts, closing)))


def group_reply(voice: Voice, scope: Scope, group: Sequence[Review], today: date) -> Reply:
    others = numbered((review.number for review in group[_MOST_QUOTED:]), _LONGEST_LIST)
    shown = lines(_evidence(voice, group, today), *_quoted(voice, group[:_MOST_QUOTED]), others)
    return Reply(f"{shown}\n\n{lines(voice.say('suspect.caution'), _hints(voice, scope, group, 'exclude'))}")


def _evidence(voice: Voice, group: Sequence[Review], today: date) -> str:
    orders = {review.order for review in group if review.order}
    days = [voice.local(review.at).date() for review in group if review.dating is not Dating.UNKNOWN]
    sentiments = Counter(review.verdict.sentiment for review in group if review.verdict)
    parts = (
        voice.say("suspect.copies", count=len(group)),
        voice.say("suspect.orders", count=len(orders)) if orders else None,
        period_name(voice, Period(min(days), max(days)), today) if days else None,
        *(voice.say("mark.count", name=voice.name(name), count=count) for name, count in sentiments.most_common()),
    )
    return " · ".join(filter(None, parts))


def _quoted(voice: Voice, reviews: Sequence[Review]) -> list[str]:
    return [f"#{review.number}{voice.quote(review.text)}" for review in reviews]


def _burst(voice: Voice, scope: Scope, burst: Burst, today: date) -> str:
    product, sentiment = burst.product or voice.say("summary.no_product"), voice.name(burst.sentiment)
    figures = {"day": voice.day(burst.day, today), "count": burst.count, "usual": max(1, round(burst.usual))}
    words = selection_words(voice, scope.timeless, {Facet.PRODUCT: [burst.product or NO_VALUE]})
    return lines(
        voice.say("suspect.burst", product=short_name(product), sentiment=sentiment, **figures),
        voice.say("summary.open", command=voice.command("complaints", sentiment, *words, burst.day)),
    )


def _hints(voice: Voice, scope: Scope, group: Sequence[Review], *names: str) -> str:
    words = " ".join((str(group[0].number), *scope.words))
    return lines(*(voice.say(f"suspect.{name}", words=words) for name in names))
