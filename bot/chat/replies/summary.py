"""The summary, on one phone screen."""

from datetime import date

from bot.chat.replies import findings as shared
from bot.chat.replies.scopes import period_name, scope_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.messages import Document
from bot.domain.replies import Reply
from bot.insights.summary import Summary
from bot.insights.trends import FEWEST_FOR_A_TREND


def summary_reply(voice: Voice, summary: Summary, today: date, *, may_open: bool) -> Reply:
    """`may_open`: whoever asked may also read the reviews behind it."""
    from bot.chat.replies.chart import draw  # matplotlib takes a second to import

    scope, tally = summary.scope, summary.findings.tally
    title = scope_name(voice, scope, today)
    left_out = _counted(voice, {"summary.late": summary.late, "summary.unlabelled": summary.unlabelled})
    if not tally.total:
        hint = "summary.try_all" if scope.period and scope.period_given else "summary.no_reviews"
        return Reply(lines(voice.say("summary.empty", scope=title), left_out, voice.say(hint)))

    counts = {"summary.waiting": tally.waiting, "summary.failed": tally.failed, "summary.undated": tally.undated}
    opened = [found.attribute for found in (*summary.findings.leading, summary.findings.unsafe) if found and may_open]
    first = [voice.name(attribute) for attribute in opened[:1]]
    text = lines(
        voice.say("summary.fallback") if scope.fell_back else None,
        voice.say("summary.heading", scope=title, count=tally.total) + _before(voice, summary, today),
        *(_figures(voice, summary) if tally.judged else ()),
        _counted(voice, counts),
        left_out,
        _no_trend(voice, summary),
        voice.say("summary.caveat"),
        voice.say("summary.open", command=voice.command("complaints", *first, *scope.words)) if opened else None,
        voice.say("summary.try_all") if scope.fell_back else None,
    )
    shortcuts = [(voice.name(name), " ".join(("/complaints", voice.name(name), *scope.words))) for name in opened]
    chart = [Document(voice.say("chart.file"), draw(voice, summary, title), is_picture=True)] if tally.judged else []
    return Reply(text, tuple(chart), buttons(*shortcuts))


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


def _no_trend(voice: Voice, summary: Summary) -> str | None:
    tally = summary.findings.tally
    if summary.trend or tally.undated or not summary.scope.period:
        return None
    return voice.say("summary.too_few" if tally.judged < FEWEST_FOR_A_TREND else "summary.too_few_before")


def _figures(voice: Voice, summary: Summary) -> list[str | None]:
    findings, trend = summary.findings, summary.trend
    points = shared.arrow(trend.negative_points) if trend else ""
    changes = trend.complaints if trend else {}
    return [
        shared.shares(voice, findings.tally) + (voice.say("summary.change", change=points) if points else ""),
        shared.unsafe(voice, findings),
        voice.say("summary.fix_first") if findings.leading else None,
        None if findings.tally.complaints else voice.say("summary.no_complaints"),
        *(
            shared.complaint(voice, place, found, changes.get(found.attribute, 0))
            for place, found in enumerate(findings.leading, 1)
        ),
        shared.praised(voice, findings.tally),
    ]
