"""A report's words and figures, as blocks for layout.typ."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from bot.actions.reporting import Report, Standing, TopFault
from bot.chat.replies.causes import cause_phrase, fixer, improvement
from bot.chat.replies.comparisons import change_cautions, change_line
from bot.chat.replies.findings import arrow, compared, praised
from bot.chat.replies.marks import mark_name
from bot.chat.replies.rates import counted, day_name, facet_name, percent, problem_name
from bot.chat.replies.review import short_name
from bot.chat.replies.scopes import period_name
from bot.chat.replies.voice import Voice, clip, drawable, lines
from bot.domain.periods import Period
from bot.domain.reviews import Review
from bot.insights.causes import Cause
from bot.insights.rates import FEWEST_FOR_SHARES, Rate
from bot.insights.series import Series
from bot.insights.significance import Difference, Outcome
from lexicons.labels import Attribute, Sentiment

Block = dict[str, Any]  # its "kind" names a function of the template

_LONGEST_QUOTE = 60
_LONGEST_NAME = 9
_MOST_GAPS = 3
_HOUR = 3_600
_TONES = {Outcome.HIGHER: "bad", Outcome.LOWER: "good"}


def title_of(voice: Voice, report: Report, today: date) -> tuple[str, str]:
    """What kind of report it is, and of what. It gives dates, since it may be read weeks later."""
    scope = report.summary.scope
    period = scope.period and Period(scope.period.first, scope.period.last)
    is_monthly = period and period.days >= 28 and period.first == period.last.replace(day=1)
    kind = "report.monthly" if is_monthly else "report.weekly" if period and period.days == 7 else "report.other"
    when = voice.day(period.first, today) if period and period.days == 1 else period_name(voice, period, today)
    return voice.say(kind), " · ".join([when, *(clip(name, 16) for name in scope.names)])


def blocks_of(voice: Voice, report: Report, today: date) -> list[Block]:
    kind, scope = title_of(voice, report, today)
    sections = {
        voice.say("report.faults"): [_fault(voice, place, one, today) for place, one in enumerate(report.faults, 1)],
        voice.say("report.changes"): list(_changes(voice, report, today)),
        **{
            voice.say("report.by_facet", facet=facet_name(voice, facet)): [_standings(voice, list(standings))]
            for facet, standings in report.standings.items()
        },
        voice.say("report.safety"): list(_safety(voice, report)),
        voice.say("report.handling"): [] if report.summary.scope.timeless.competitor else [_handling(voice, report)],
        voice.say("report.praise"): list(_praise(voice, report)),
    }
    return [
        {"kind": "title", "title": kind, "scope": scope},
        *_headline(voice, report, today),
        *({"kind": "section", "title": title, "blocks": blocks} for title, blocks in sections.items() if blocks),
        {"kind": "footer", "text": voice.say("report.footer", day=voice.day(today, date.min))},
    ]


def _headline(voice: Voice, report: Report, today: date) -> Iterator[Block]:
    summary = report.summary
    tally, before, change = summary.findings.tally, summary.before, summary.changes.get(Sentiment.NEGATIVE)
    tiles = [
        _tile(
            voice.say("report.reviews"),
            f"{tally.total:,}",
            _was(voice, f"{before.total:,}") if before and before.total else "",
        )
    ]
    for sentiment in (Sentiment.POSITIVE, Sentiment.NEGATIVE):
        if tally.judged < FEWEST_FOR_SHARES:
            tiles.append(_tile(voice.name(sentiment), str(tally.sentiments[sentiment])))
            continue
        was = _was(voice, f"{before.percentages()[sentiment]}%") if change and before else ""
        moved = change if sentiment is Sentiment.NEGATIVE else None
        figure = f"{tally.percentages()[sentiment]}%{arrow(moved) if moved else ''}"
        tiles.append(_tile(voice.say(f"report.{sentiment}_rate"), figure, was, _tone(moved)))
    yield {"kind": "tiles", "tiles": tiles}

    period = summary.scope.period
    if change and period:
        outcome = {Outcome.HIGHER: "worse", Outcome.LOWER: "better", Outcome.PRODUCT_MIX: "mix"}.get(
            change.outcome, "steady"
        )
        earlier = period_name(voice, Period(period.before().first, period.before().last), today)
        yield _text(voice.say(f"report.{outcome}", before=earlier), _tone(change))
    else:
        yield _text(voice.say("report.no_comparison"), "faint")
    if tally.waiting:
        yield _text(voice.say("summary.waiting", count=tally.waiting), "faint")
    if summary.timeline and tally.judged >= FEWEST_FOR_SHARES and len(summary.timeline.series.points) > 1:
        series = summary.timeline.series
        caption = voice.say(
            "chart.over_time", unit=voice.say(f"chart.{series.step}"), problem=voice.name(Sentiment.NEGATIVE)
        )
        yield {"kind": "chart", "caption": caption, "bars": _bars(voice, series)}


def _fault(voice: Voice, place: int, found: TopFault, today: date) -> Block:
    cause, has_shares = found.cause, found.rate.reviews >= FEWEST_FOR_SHARES
    share = voice.say("report.share", share=percent(found.rate)) if has_shares else ""
    is_long_enough = found.weeks and sum(rate.reviews > 0 for rate in found.weeks.points.values()) > 2
    return {
        "kind": "fault",
        "name": f"{place}. "
        + voice.say("mark.count", name=problem_name(voice, found.complaint), count=found.rate.count),
        "rate": compared(voice, found.change) if found.change else share,
        "tone": _tone(found.change),
        "bars": _bars(voice, found.weeks) if found.weeks and is_long_enough and has_shares else [],
        "caption": voice.say("report.weeks"),
        "cause": _cause(voice, cause, today) if cause else "",
        "quote": voice.quote(found.example.quote, _LONGEST_QUOTE // 2) if found.example else "",
        "fixer": "→ " + fixer(voice, found.complaint, cause.where if cause else {}),
    }


def _cause(voice: Voice, cause: Cause, today: date) -> str:
    figures = {"inside": counted(voice, cause.inside), "rest": percent(cause.rest)}
    where = voice.say("report.cause", where=cause_phrase(voice, cause, today), **figures)
    return lines(where, drawable(improvement(voice, cause, today)))


def _changes(voice: Voice, report: Report, today: date) -> Iterator[Block]:
    for change in report.changes:
        contrast, mark = change.contrast, change.mark
        yield _text(mark_name(voice, mark, today) if mark else day_name(voice, change.day, today), "strong")
        if contrast.reviews and contrast.reference_reviews:
            gaps = [*contrast.real[:_MOST_GAPS], *filter(None, [contrast.watched])] or contrast.headlines
            yield from (_text(change_line(voice, gap), _tone(gap.difference)) for gap in gaps)
            yield from (_text(caution, "faint") for caution in change_cautions(voice, change, today))
        else:
            yield _text(voice.say("compare.none_before" if contrast.reviews else "compare.none_after"), "faint")


def _standings(voice: Voice, standings: list[Standing]) -> Block:
    def shown(rate: Rate) -> str:
        if rate.reviews >= FEWEST_FOR_SHARES:
            return percent(rate)
        return f"{rate.count}/{rate.reviews}" if rate.reviews else "–"

    rows = [
        {
            "name": clip(one.name, _LONGEST_NAME),
            "share": one.rate.share,
            "cells": [shown(one.rate), shown(one.before), f"{one.rate.reviews:,}"],
        }
        for one in standings
    ]
    return {"kind": "standings", "headers": voice.say("report.standing_headers").split("|"), "rows": rows}


def _safety(voice: Voice, report: Report) -> Iterator[Block]:
    findings = report.summary.findings
    count = findings.tally.complaints[Attribute.SAFETY]
    yield _text(voice.say("report.unsafe", count=count), "bad") if count else _text(voice.say("report.safe"), "good")
    for review in report.unsafe:
        if review.verdict and (complaint := review.verdict.complaint(Attribute.SAFETY)):
            state = voice.say("review.handled" if review.handled else "report.open")
            yield _quote(
                voice, review, complaint.quote(review.text), *map(voice.name, complaint.faults), state, tone="bad"
            )
    if findings.maybe_unsafe:
        yield _text(voice.say("report.doubts", count=len(findings.maybe_unsafe)), "faint")


def _handling(voice: Voice, report: Report) -> Block:
    wait, todos = report.median_wait, report.todos
    if wait is None:
        speed = "–"
    elif wait < _HOUR:
        speed = voice.say("report.minutes", count=max(1, round(wait / 60)))
    elif wait < 48 * _HOUR:
        speed = voice.say("report.hours", count=round(wait / _HOUR))
    else:
        speed = voice.say("report.days", count=round(wait / _HOUR / 24))
    overdue = voice.say("report.overdue", count=todos.overdue) if todos.overdue else ""
    tiles = [
        _tile(voice.say("report.handled"), f"{report.handled:,}"),
        _tile(voice.say("report.speed"), speed, voice.say("report.median") if wait is not None else ""),
        _tile(voice.say("report.waiting"), f"{todos.listed:,}", overdue, "bad" if overdue else "plain"),
    ]
    return {"kind": "tiles", "tiles": tiles}


def _praise(voice: Voice, report: Report) -> Iterator[Block]:
    if liked := praised(voice, report.summary.findings.tally, 3):
        yield _text(liked)
    yield from (_quote(voice, review, review.text, tone="good") for review in report.praises)


def _bars(voice: Voice, series: Series) -> list[Block]:
    key = "period.month_tick" if series.step == "month" else "period.tick"
    return [
        {"label": voice.say(key, day=day), "share": rate.share, "figure": percent(rate) if rate.reviews else ""}
        for day, rate in series.points.items()
    ]


def _quote(voice: Voice, review: Review, words: str, *details: str, tone: str) -> Block:
    source = " · ".join(filter(None, (f"#{review.number}", review.product and short_name(review.product), *details)))
    return {"kind": "quotation", "text": clip(words, _LONGEST_QUOTE), "source": source, "tone": tone}


def _tile(label: str, figure: str, note: str = "", tone: str = "plain") -> Block:
    return {"label": label, "figure": figure, "note": note, "tone": tone}


def _text(text: str, tone: str = "plain") -> Block:
    return {"kind": "line", "text": text, "tone": tone}


def _was(voice: Voice, figure: str) -> str:
    return voice.say("report.was", figure=figure)


def _tone(change: Difference | None) -> str:
    return _TONES.get(change.outcome, "plain") if change else "plain"
