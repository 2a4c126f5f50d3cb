"""A scope in words, with which every answer opens: 上周 · 橙子 · 差评."""

from datetime import date

from bot.chat.replies.review import praise_name
from bot.chat.replies.voice import Voice, clip
from bot.domain.periods import Period, Unit
from bot.domain.scope import Scope, Selection


def scope_name(voice: Voice, scope: Scope, today: date) -> str:
    selection = scope.timeless
    stars = voice.series([str(count) for count in sorted(selection.stars)])
    parts = [
        voice.say("period.batch") if selection.batch_id else period_name(voice, scope.period, today),
        *(clip(name, 20) for name in scope.names),
        stars and voice.say("scope.stars", stars=stars),
        selection.word and voice.say("scope.word", word=voice.quote(selection.word)),
        voice.say("scope.has_follow_up") if selection.has_follow_up else None,
        selection.order and voice.say("review.order", order=selection.order),
        topic_name(voice, selection) if scope.has_topic else None,
    ]
    return " · ".join(filter(None, parts))


def period_name(voice: Voice, period: Period | None, today: date) -> str:
    if period is None:
        return voice.say("period.all")
    if period.unit is Unit.WEEK and 0 <= (weeks_ago := (today - period.first).days // 7) < 2:
        return voice.say("scope.last_week" if weeks_ago else "scope.this_week")
    if period.first == today and period.unit in (Unit.MONTH, Unit.QUARTER, Unit.YEAR):
        name = voice.say("period.year" if period.unit is Unit.YEAR else "period.month", day=today)
        return voice.say("scope.first_day", period=name)
    if period.days == 1:
        near = {0: "period.today", 1: "period.yesterday"}.get((today - period.first).days)
        return voice.say(near) if near else voice.day(period.first, today)
    if period.unit is Unit.RECENT:
        return voice.say("period.recent", days=period.days)
    if period.is_whole_month or period.is_whole_year:
        return voice.say("period.month" if period.is_whole_month else "period.year", day=period.first)
    return voice.say("period.range", first=voice.day(period.first, today), last=voice.day(period.last, period.first))


def topic_name(voice: Voice, selection: Selection) -> str:
    """What the reviews must say: a sentiment, a complaint or praise."""
    if selection.praise:
        return voice.say("list.praise_for", attribute=praise_name(voice, selection.praise))
    names = [*map(voice.name, sorted(selection.complaints)), *map(voice.name, sorted(selection.faults))]
    about = voice.say("list.complaints_about", attribute=voice.series(names)) if names else None
    feeling = selection.sentiment and voice.name(selection.sentiment)
    if feeling and selection.complaining and not about:
        about = voice.say("scope.with_a_complaint")
    return " · ".join(filter(None, (feeling, about))) or voice.say("list.complaining")
