"""The answer to /trend."""

from datetime import date, timedelta

from bot.actions.trending import Timeline, Trend
from bot.chat.replies import rates
from bot.chat.replies.rates import counted, day_name, percent, problem_name
from bot.chat.replies.scopes import scope_name
from bot.chat.replies.voice import Voice, lines
from bot.domain.messages import Document
from bot.domain.replies import Reply
from bot.insights.series import Shift

_LATEST_POINTS = 5
_MOST_MARKS = 3
_FEWEST_REVIEWS, _FEWEST_CASES = 100, 10  # with fewer, finding no change says little


def trend_reply(voice: Voice, trend: Trend, today: date, *, may_open: bool) -> Reply:
    """The answer to /trend. With `may_open`, it offers the commands that list the reviews."""
    title, timeline = scope_name(voice, trend.scope, today), trend.timeline
    if timeline is None:
        return Reply(voice.say("trend.empty", scope=title))
    problem, overall = timeline.problem, timeline.overall
    marks = [mark for mark in timeline.marks if mark.day >= min(timeline.series.points)][-_MOST_MARKS:]
    latest = [percent(rate) for rate in timeline.series.points.values() if rate.reviews][-_LATEST_POINTS:]
    unit, words = voice.say(f"trend.{timeline.series.step}s"), rates.scope_words(voice, trend.scope, today)
    is_thin = overall.reviews < _FEWEST_REVIEWS or overall.count < _FEWEST_CASES
    why = voice.command(
        "why", *rates.problem_words(voice, problem), *rates.selection_words(voice, trend.scope.timeless)
    )
    text = lines(
        voice.say("trend.heading", scope=title, problem=problem_name(voice, problem), inside=counted(voice, overall)),
        _shift(voice, trend.shift, today) if trend.shift else voice.say("trend.too_few" if is_thin else "trend.steady"),
        voice.say("trend.points", unit=unit, shares=" → ".join(latest)) if len(latest) > 1 else None,
        *(voice.say("trend.mark", day=day_name(voice, mark.day, today), note=voice.quote(mark.note)) for mark in marks),
        voice.say("trend.undated", count=trend.undated) if trend.undated else None,
        rates.set_aside(voice, trend.set_aside),
        voice.say("trend.judge_mark", command=voice.command("compare", marks[-1].note)) if marks else None,
        voice.say("why.ask", command=why) if trend.shift and not trend.shift.ended else None,
        rates.open_line(voice, problem, words) if may_open and overall.count else None,
    )
    return Reply(text, (trend_chart(voice, timeline, title),))


def trend_chart(voice: Voice, timeline: Timeline, title: str) -> Document:
    from bot.chat.replies.chart import draw_timeline  # matplotlib takes a second to import

    return Document(voice.say("trend.file"), draw_timeline(voice, timeline, title), is_picture=True)


def _shift(voice: Voice, shift: Shift, today: date) -> str:
    shares = {"before": percent(shift.before), "during": percent(shift.during), "after": percent(shift.after)}
    if shift.since and shift.ended:
        last = voice.day(shift.ended - timedelta(1), shift.since)
        return voice.say("trend.passed", first=day_name(voice, shift.since, today), last=last, **shares)
    day = day_name(voice, shift.since or shift.ended or today, today)
    return voice.say("trend.rose" if shift.since else "trend.fell", day=day, **shares)
