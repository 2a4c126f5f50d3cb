"""The summary, on one phone screen."""

import re
from collections.abc import Sequence
from datetime import date

from bot.actions.explaining import Level
from bot.actions.summarising import Summary
from bot.chat.replies import findings as shared
from bot.chat.replies import rates
from bot.chat.replies.causes import cause_phrase, fixer
from bot.chat.replies.scopes import period_name, scope_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.messages import Document
from bot.domain.replies import Reply
from bot.insights.causes import Cause
from bot.insights.problems import Matching, Problem, complaints_in, is_praise, overlap
from bot.insights.rates import FEWEST_FOR_SHARES, Rate
from bot.insights.tally import Tally
from lexicons.labels import Attribute, Sentiment

_OTHER_CAUSES = 2
_PRAISES_ASKED_FOR = 6


def summary_reply(voice: Voice, summary: Summary, today: date, *, may_open: bool) -> Reply:
    """The answer to /summary. With `may_open`, it offers the commands that list the reviews."""
    from bot.chat.replies.chart import draw_summary  # matplotlib takes a second to import

    scope, findings, tally = summary.scope, summary.findings, summary.findings.tally
    title = scope_name(voice, scope, today)
    left_out = _counted(voice, {"summary.late": summary.late, "summary.unlabelled": summary.unlabelled})
    if not tally.total:
        hint = "summary.try_all" if scope.period and scope.period_given else "summary.no_reviews"
        return Reply(lines(voice.say("summary.empty", scope=title), left_out or voice.say(hint)))

    counts = {"summary.waiting": tally.waiting, "summary.failed": tally.failed, "summary.undated": tally.undated}
    has_iso_dates = any(re.match(r"\d{4}-", word) for word in scope.words)  # as a schedule gives its period
    words = rates.scope_words(voice, scope, today) if summary.asked or has_iso_dates else scope.words
    opened: list[Problem] = [found.attribute for found in (*findings.leading, findings.unsafe) if found]
    if summary.asked:
        opened = [summary.asked.problem] * bool(summary.asked.rate.count)
    links = {one: [*rates.problem_words(voice, one), *words] for one in opened if may_open}
    has_arrows = any(change.is_real for change in summary.changes.values())
    text = lines(
        voice.say("summary.fallback") if scope.fell_back else None,
        voice.say("summary.heading", scope=title, count=tally.total) + _before(voice, summary, today),
        *(_figures(voice, summary, today) if tally.judged else ()),
        _counted(voice, counts),
        left_out,
        _no_changes(voice, summary),
        voice.say("summary.caveat") + (voice.say("summary.arrows") if has_arrows else ""),
        voice.say("summary.open", command=voice.command("complaints", *links[opened[0]])) if links else None,
        voice.say("summary.try_all") if scope.fell_back and not summary.late else None,
    )
    shortcuts = [(rates.problem_name(voice, one), " ".join(("/complaints", *link))) for one, link in links.items()]
    shortcuts += [(voice.say("summary.why_button"), " ".join(("/why", *scope.words)))] * bool(summary.causes)
    chart = (
        Document(voice.say("chart.file"), draw_summary(voice, summary, title), is_picture=True)
        if tally.judged
        else None
    )
    return Reply(text, (chart,) if chart else (), buttons(*shortcuts))


def _counted(voice: Voice, counts: dict[str, int]) -> str:
    return lines(*(voice.say(key, count=count) for key, count in counts.items() if count))


def _before(voice: Voice, summary: Summary, today: date) -> str:
    period = summary.scope.period
    if not (period and summary.before and summary.before.total):
        return ""
    if (period.first - period.before().first).days != period.days or period.is_whole_month or period.is_whole_year:
        name = period_name(voice, period.before(), today)
    else:
        name = voice.say("summary.days_before" if period.days > 1 else "summary.day_before", days=period.days)
    return voice.say("summary.before", period=name, count=summary.before.total)


def _no_changes(voice: Voice, summary: Summary) -> str | None:
    tally = summary.findings.tally
    if summary.changes or tally.undated or not summary.before:
        return None
    if min(tally.judged, summary.before.judged) >= FEWEST_FOR_SHARES:
        return voice.say("summary.two_models")
    return voice.say("summary.too_few" if tally.judged < FEWEST_FOR_SHARES else "summary.too_few_before")


def _figures(voice: Voice, summary: Summary, today: date) -> list[str | None]:
    findings, asked = summary.findings, summary.asked
    always = [_shares(voice, summary), shared.unsafe(voice, findings)]
    if asked is None:
        return [*always, *_complaints(voice, summary, today), shared.praised(voice, findings.tally)]
    answer = _asked(voice, summary, asked, today)
    if asked.problem is Sentiment.NEGATIVE:
        return [answer, *always, *_complaints(voice, summary, today)]
    praised = shared.praised(voice, findings.tally, _PRAISES_ASKED_FOR) if is_praise(asked.problem) else None
    return [answer, praised, *always]


def _shares(voice: Voice, summary: Summary) -> str:
    shares, change = shared.shares(voice, summary.findings.tally), summary.changes.get(Sentiment.NEGATIVE)
    if change is None:
        return shares
    was = _as_shown(summary.before, change.reference)
    points = abs(_as_shown(summary.findings.tally, change.rate) - was)
    if change.is_real and points:
        return shares + voice.say("summary.change", change=f"{shared.arrow(change)}{points}")
    return shares + voice.say("summary.was", share=f"{was}%" if was else rates.percent(change.reference))


def _as_shown(tally: Tally | None, negative: Rate) -> int:
    """The negative share in whole points, rounded as it is among a tally's three shares."""
    is_same = tally is not None and tally.judged == negative.reviews
    return tally.percentages()[Sentiment.NEGATIVE] if tally and is_same else round(100 * negative.share)


def _asked(voice: Voice, summary: Summary, asked: Level, today: date) -> str:
    problem, change = asked.problem, summary.changes.get(asked.problem)
    cause = _cause_of(summary.causes, problem)
    line = voice.say(
        "summary.asked", problem=rates.problem_name(voice, problem), inside=rates.counted(voice, asked.rate)
    )
    if change:
        line += voice.say("summary.asked_before", before=rates.percent(change.reference), arrow=shared.arrow(change))
    who = fixer(voice, problem, {**summary.scope.timeless.facets, **cause.where} if cause else {})
    return lines(
        line.rstrip(),
        cause_phrase(voice, cause, today) if cause else None,
        f"{rates.quoted(voice, asked.example)} → {who}" if asked.example else None,
    )


def _complaints(voice: Voice, summary: Summary, today: date) -> list[str | None]:
    """The leading complaints, each with its cause, and then the causes that still go on among the others."""
    findings, told, found = summary.findings, [], []
    for place, heading in enumerate(findings.leading, 1):
        cause, explanation = _cause_of(summary.causes, heading.attribute), None
        if cause:
            told.append(cause)
            # A cause of one fault is said to be that fault's, unless the heading shows little else.
            is_all = isinstance(cause.problem, Attribute) or [fault for fault, _ in heading.faults] == [cause.problem]
            where = cause_phrase(voice, cause, today) if is_all else _named(voice, cause, today)
            where = voice.say("summary.over", cause=where) if cause.ended else where
            explanation = where, fixer(voice, cause.problem, {**summary.scope.timeless.facets, **cause.where})
        found.append(shared.complaint(voice, place, heading, summary.changes.get(heading.attribute), explanation))
    others = [cause for cause in summary.causes if cause not in told and not cause.ended][:_OTHER_CAUSES]
    return [
        voice.say("summary.fix_first") if found else None,
        None if findings.tally.complaints else voice.say("summary.no_complaints"),
        *found,
        *(voice.say("summary.also", cause=_named(voice, cause, today)) for cause in others),
    ]


def _named(voice: Voice, cause: Cause, today: date) -> str:
    return voice.say(
        "summary.cause", problem=rates.problem_name(voice, cause.problem), where=cause_phrase(voice, cause, today)
    )


def _cause_of(causes: Sequence[Cause], problem: Problem) -> Cause | None:
    """A problem's cause, if any. For an attribute, a cause of one of its faults will do."""
    about: Sequence[Problem] = complaints_in(problem.asked) if isinstance(problem, Matching) else [problem]
    return next((cause for cause in causes if any(overlap(cause.problem, one) for one in about)), None)
