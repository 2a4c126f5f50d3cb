"""The answers to /compare."""

from dataclasses import replace
from datetime import date, timedelta

from bot.actions.comparing import ChangeComparison, FacetComparison, SideComparison
from bot.chat.replies import rates
from bot.chat.replies.causes import cause_phrase
from bot.chat.replies.marks import mark_scope
from bot.chat.replies.rates import day_name, percent, percents, problem_name
from bot.chat.replies.scopes import scope_name
from bot.chat.replies.trends import trend_chart
from bot.chat.replies.voice import Voice, clip, lines
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.scope import Scope
from bot.insights.comparisons import Contrast, Gap
from bot.insights.significance import Outcome
from lexicons.labels import Sentiment

_MOST_GAPS = 5
_MOST_VALUES = 10
_VALUE_VERDICTS = {
    Outcome.HIGHER: "compare.value_higher",
    Outcome.LOWER: "compare.value_lower",
    Outcome.PRODUCT_MIX: "compare.value_mix",
}


def facet_reply(voice: Voice, found: FacetComparison, today: date, *, may_open: bool) -> Reply:
    """Each value of a facet against the others. With `may_open`, it offers the commands that list the reviews."""
    breakdown, title = found.breakdown, scope_name(voice, found.scope, today)
    facet = rates.facet_name(voice, breakdown.facet)
    if not (breakdown.values or breakdown.unknown):
        return Reply(voice.say("compare.no_side", name=title))
    if not breakdown.values:
        return Reply(voice.say("compare.no_values", scope=title, facet=facet))
    if len(breakdown.values) + breakdown.left_out == 1:
        return Reply(voice.say("compare.one_value", scope=title, facet=facet, name=clip(min(breakdown.values), 20)))

    marked = [name for name, one in breakdown.values.items() if one.headlines[0].difference.is_real or one.real]
    kept = set([*marked, *(name for name in breakdown.values if name not in marked)][:_MOST_VALUES])
    shown = {name: one for name, one in breakdown.values.items() if name in kept}
    more = breakdown.left_out + len(breakdown.values) - len(shown)
    worst = next((name for name, one in shown.items() if _worse(one)), next(iter(shown)))
    problem = next(iter(_worse(shown[worst])), shown[worst].headlines[0]).problem
    words = rates.scope_words(voice, found.scope, today, {breakdown.facet: [worst]})
    heading = {"scope": title, "facet": facet, "problem": problem_name(voice, found.problem)}
    return Reply(
        lines(
            voice.say("compare.by_facet", share=percent(breakdown.overall), **heading),
            *(_value(voice, name, one, facet) for name, one in shown.items()),
            _settled(voice, shown),
            voice.say("compare.more_values", count=more, facet=facet) if more else None,
            voice.say("compare.unknown", count=breakdown.unknown, facet=facet) if breakdown.unknown else None,
            rates.set_aside(voice, breakdown.set_aside),
            rates.open_line(voice, problem, words) if may_open else None,
        )
    )


def sides_reply(voice: Voice, found: SideComparison, today: date, *, may_open: bool) -> Reply:
    contrast, (one, other, shared) = found.contrast, _side_names(voice, found.one, found.other, today)
    if not (contrast.reviews and contrast.reference_reviews):
        empty = voice.say(
            "compare.no_side", name=" · ".join(filter(None, (shared, other if contrast.reviews else one)))
        )
        return Reply(_two_models(voice, contrast) or empty)
    sizes = [(one, contrast.reviews), (other, contrast.reference_reviews)]
    is_change = bool(found.one.period and found.other.period and found.other.period.last < found.one.period.first)
    first, second = (voice.say("compare.side", name=name, reviews=size) for name, size in sizes)
    leading = contrast.leading
    higher = found.one if leading.difference.change >= 0 else found.other
    is_listable = higher.timeless.facets.keys() >= found.one.timeless.facets.keys()  # "the others" is no scope
    words = rates.scope_words(voice, higher if is_listable else found.one, today)
    return Reply(
        lines(
            voice.say("compare.periods" if is_change else "compare.sides", one=first, other=second),
            voice.say("compare.in_scope", scope=shared) if shared else None,
            *_gaps(voice, contrast, None if is_change else (one, other)),
            rates.set_aside(voice, contrast.set_aside),
            rates.open_line(voice, leading.problem, words) if may_open else None,
        )
    )


def change_reply(voice: Voice, found: ChangeComparison, today: date, *, may_open: bool) -> Reply:
    contrast, mark, period = found.contrast, found.mark, found.scope.period
    about = {"scope": mark_scope(voice, found.scope.timeless.facets), "day": day_name(voice, found.day, today)}
    heading = voice.say(
        "compare.around_mark" if mark else "compare.around_day", note=mark and voice.quote(mark.note), **about
    )
    if not (period and contrast.reviews and contrast.reference_reviews):
        lack = voice.say("compare.none_before" if contrast.reviews else "compare.none_after")
        return Reply(lines(heading, _two_models(voice, contrast) or lack))

    days = {"first": day_name(voice, period.first, today), "last": day_name(voice, period.last, today)}
    # Where the change left no case to read, the reviews from before it are offered.
    has_later = contrast.leading.difference.rate.count
    listed = Period(found.day, period.last) if has_later else Period(period.first, found.day - timedelta(1))
    words = rates.scope_words(voice, replace(found.scope, period=listed), today)
    text = lines(
        heading,
        *_gaps(voice, contrast, None),
        voice.say("compare.sizes", before=contrast.reference_reviews, after=contrast.reviews, **days),
        *change_cautions(voice, found, today),
        rates.set_aside(voice, contrast.set_aside),
        rates.open_line(voice, contrast.leading.problem, words) if may_open else None,
    )
    title = " · ".join(rates.scope_parts(voice, found.scope, today).values())
    return Reply(text, (trend_chart(voice, found.timeline, title),) if found.timeline else ())


def change_line(voice: Voice, gap: Gap, names: tuple[str, str] | None = None) -> str:
    """One rate on both sides, and whether they differ. With no `names`, the sides are before and after."""
    line = "compare.line" if names else "compare.change"
    return voice.say(line, verdict=_verdict(voice, gap, names), **_figures(voice, gap))


def change_cautions(voice: Voice, found: ChangeComparison, today: date) -> list[str]:
    """Why a difference may not be the change's own doing."""
    notes = voice.series([voice.quote(other.note) for other in found.other_marks[:3]])
    elsewhere = [voice.say("compare.elsewhere", **_figures(voice, found.elsewhere))] if found.elsewhere else []
    causes = [
        voice.say(
            "compare.other_cause", problem=problem_name(voice, one.problem), where=cause_phrase(voice, one, today)
        )
        for one in found.other_causes[:_MOST_GAPS]
    ]
    is_explained = any(one.problem == found.contrast.leading.problem for one in found.other_causes)
    return (
        causes
        + ([] if is_explained else elsewhere)
        + ([voice.say("compare.other_marks", notes=notes)] if notes else [])
    )


def _gaps(voice: Voice, contrast: Contrast, names: tuple[str, str] | None) -> list[str]:
    """What was asked first, and the share of negative reviews last."""
    others = [*contrast.real[:_MOST_GAPS], *([contrast.watched] if contrast.watched else [])]
    is_general = contrast.headlines[0].problem is Sentiment.NEGATIVE
    gaps = [*others, *contrast.headlines] if is_general else [*contrast.headlines, *others]
    found = [change_line(voice, gap, names) for gap in gaps]
    if is_general and len(contrast.real) <= _MOST_GAPS:
        found.append(voice.say("compare.rest_alike" if names else "compare.rest_unchanged"))
    return found


def _figures(voice: Voice, gap: Gap) -> dict[str, str]:
    one, other = percents(gap.difference.rate, gap.difference.reference)
    return {"problem": problem_name(voice, gap.problem), "one": one, "other": other}


def _verdict(voice: Voice, gap: Gap, names: tuple[str, str] | None) -> str:
    difference = gap.difference
    match difference.outcome:
        case Outcome.HIGHER | Outcome.LOWER if names:
            return voice.say("compare.higher", name=names[difference.outcome is Outcome.LOWER])
        case Outcome.HIGHER:
            return voice.say("compare.rose")
        case Outcome.LOWER:
            return voice.say("compare.fell")
        case Outcome.PRODUCT_MIX:
            return voice.say("compare.product_mix")
        case Outcome.ALIKE:
            return voice.say("compare.alike" if names else "compare.unchanged")
    if difference.more_needed:
        return voice.say(
            "compare.more_earlier_needed" if difference.needs_earlier else "compare.more_needed",
            count=difference.more_needed,
        )
    return voice.say("compare.unsure")


def _two_models(voice: Voice, contrast: Contrast) -> str | None:
    return voice.say("compare.two_models") if contrast.set_aside else None


def _side_names(voice: Voice, one: Scope, other: Scope, today: date) -> tuple[str, str, str]:
    """Each side by what it alone has, and then what they share."""
    ours, theirs = (rates.scope_parts(voice, side, today) for side in (one, other))

    def name(own: dict[str, str], opposite: dict[str, str]) -> str:
        parts = [part for key, part in own.items() if opposite.get(key) != part]
        if rates.COMPETITOR in opposite.keys() - own.keys():
            return " ".join([voice.say("compare.ours"), *parts])
        lacking = [rates.facet_name(voice, facet) for facet in opposite if facet not in own]
        return " ".join(parts) or voice.say("compare.others", facet=voice.series(lacking))

    shared = [part for key, part in ours.items() if theirs.get(key) == part]
    return name(ours, theirs), name(theirs, ours), " · ".join(shared)


def _worse(contrast: Contrast) -> list[Gap]:
    return [gap for gap in (*contrast.real, *contrast.headlines) if gap.difference.outcome is Outcome.HIGHER]


def _value(voice: Voice, name: str, contrast: Contrast, facet: str) -> str:
    headline = contrast.headlines[0].difference
    figures = {"share": percent(headline.rate), "count": headline.rate.count, "reviews": headline.rate.reviews}
    line = voice.say("compare.value", name=clip(name, 20), **figures)
    verdict = voice.say(_VALUE_VERDICTS[headline.outcome]) if headline.outcome in _VALUE_VERDICTS else ""
    standing_out = [gap for gap in contrast.real if gap.difference.outcome is Outcome.HIGHER][:2]
    return lines(
        line + verdict, *(voice.say("compare.stands_out", facet=facet, **_figures(voice, gap)) for gap in standing_out)
    )


def _settled(voice: Voice, shown: dict[str, Contrast]) -> str | None:
    """Says that the unmarked differences could be chance, and how many more reviews would tell of the highest."""
    headlines = {name: one.headlines[0].difference for name, one in shown.items()}
    unmarked = [name for name, one in headlines.items() if one.outcome not in _VALUE_VERDICTS]
    if len(unmarked) < len(shown) or any(map(_worse, shown.values())):
        return voice.say("compare.unmarked_alike") if unmarked else None
    if more := headlines[unmarked[0]].more_needed:
        return voice.say("compare.all_alike_yet", name=clip(unmarked[0], 20), count=more)
    return voice.say("compare.all_alike")
