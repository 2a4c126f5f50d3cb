"""The wording that every answer about rates shares, and the commands that open a figure's reviews."""

from collections.abc import Collection, Mapping
from datetime import date

from bot.chat.replies.scopes import period_name
from bot.chat.replies.voice import Voice, clip
from bot.domain.facets import AREAS, Facet, region_of
from bot.domain.periods import Period
from bot.domain.scope import Scope, Selection
from bot.insights.problems import Complaint, Matching, Problem, complaints_in
from bot.insights.quotes import Example
from bot.insights.rates import Rate
from lexicons.labels import Sentiment

COMPETITOR, _PERIOD = " competitor", " period"  # beside the facets, none of which starts with a space
_LONGEST_QUOTE = 20
_LONGEST_NAME = 16
_MOST_NAMES = 4
_RECENT_DAYS = 180
_PLAINLY_NAMED = (Facet.PRODUCT, Facet.SKU, Facet.STORE, Facet.COURIER, Facet.PROVINCE, Facet.REGION)

Where = Mapping[str, Collection[str]]


def percent(rate: Rate) -> str:
    """A whole number, or one decimal where that would say 0% or 100% of what is not none or all."""
    points = 100 * rate.share
    is_extreme = 0 < points < 0.95 or 99.5 <= points < 100
    return f"{min(max(points, 0.1), 99.9):.1f}%" if is_extreme else f"{points:.0f}%"


def percents(one: Rate, other: Rate) -> tuple[str, str]:
    """Two shares to be read together, with a decimal where they are small."""
    if max(one.share, other.share) < 0.05 and one.count and other.count:
        return f"{max(one.share, 0.001):.1%}", f"{max(other.share, 0.001):.1%}"
    return percent(one), percent(other)


def counted(voice: Voice, rate: Rate) -> str:
    return voice.say("rate.inside", count=rate.count, reviews=rate.reviews, share=percent(rate))


def day_name(voice: Voice, day: date, today: date) -> str:
    """A day in words, with no year where it is recent, even across New Year."""
    return voice.day(day, day if _is_recent(day, today) else today)


def problem_name(voice: Voice, problem: Problem) -> str:
    if not isinstance(problem, Matching):
        return voice.name(problem)
    asked = problem.asked
    parts = (
        asked.word and voice.say("rate.mentioning", word=voice.quote(asked.word)),
        asked.stars and voice.say("rate.stars", stars="/".join(map(str, sorted(asked.stars)))),
        asked.praise and voice.say("rate.praising", attribute=voice.name(asked.praise)),
        voice.series([voice.name(one) for one in complaints_in(asked)]),
    )
    return " · ".join(part for part in parts if part)


def facet_name(voice: Voice, facet: str) -> str:
    return voice.say(f"facet.{facet}") if facet in tuple(Facet) else clip(facet, _LONGEST_NAME)


def place_name(voice: Voice, where: Where, product: str | None = None) -> str:
    """A slice's name, such as 中通 × 东北. `product` goes before a value that only it has, as in 红薯 9斤装."""
    names = []
    for facet, values in where.items():
        values = _shortest(facet, values)
        name = voice.series(
            [clip(one, _LONGEST_NAME) or voice.say("summary.no_product") for one in values[:_MOST_NAMES]]
        )
        name += "…" * (len(values) > _MOST_NAMES)
        label = facet_name(voice, facet)
        names.append(name if facet in _PLAINLY_NAMED or label in name else f"{label} {name}")
    lead = f"{clip(product, _LONGEST_NAME)} " if product and Facet.PRODUCT not in where else ""
    return lead + " × ".join(names)


def scope_parts(voice: Voice, scope: Scope, today: date) -> dict[str, str]:
    """The names of a scope's period, competitor and facets."""
    selection = scope.timeless
    when = voice.say("period.batch") if selection.batch_id else period_name(voice, scope.period, today)
    competitor = {COMPETITOR: clip(selection.competitor, _LONGEST_NAME)} if selection.competitor else {}
    facets = {facet: place_name(voice, {facet: values}) for facet, values in selection.facets.items()}
    return {_PERIOD: when, **competitor, **facets}


def open_line(voice: Voice, problem: Problem, words: list[str]) -> str:
    return voice.say("rate.open", command=voice.command("complaints", *problem_words(voice, problem), *words))


def quoted(voice: Voice, example: Example | None) -> str:
    return f"{voice.quote(example.quote, _LONGEST_QUOTE)} #{example.number}".replace("」 ", "」") if example else ""


def set_aside(voice: Voice, count: int) -> str | None:
    return voice.say("rate.set_aside", count=count) if count else None


def problem_words(voice: Voice, problem: Problem) -> list[str]:
    """The words that select the problem in a command."""
    if not isinstance(problem, Matching):
        return [_word(voice, problem)]
    asked = problem.asked
    return [
        *([voice.say("why.phrase_word", phrase=asked.word)] if asked.word else []),
        *(voice.say("rate.stars_word", stars=stars) for stars in sorted(asked.stars)),
        *([_word(voice, Sentiment.POSITIVE), _word(voice, asked.praise)] if asked.praise else []),
        *([_word(voice, asked.sentiment)] if asked.sentiment else []),
        *(_word(voice, one) for one in complaints_in(asked)),
    ]


def selection_words(voice: Voice, selection: Selection, where: Where | None = None) -> list[str]:
    """The words that select these reviews' facets and competitor, with `where` in place of the same facets."""
    words = [voice.say("rate.competitor_word", name=selection.competitor)] if selection.competitor else []
    facets = {**selection.facets, **(where or {})}
    if Facet.REGION in facets and Facet.PROVINCE in facets:  # as words they would add up, and not narrow each other
        regions = facets.pop(Facet.REGION)
        facets[Facet.PROVINCE] = [province for province in facets[Facet.PROVINCE] if region_of(province) in regions]
    for facet, values in facets.items():
        for value in _shortest(facet, values):
            is_plain = facet in _PLAINLY_NAMED and not value.isdecimal()
            label = facet if voice.language != "zh" or facet not in tuple(Facet) else facet_name(voice, facet)
            words.append((value if is_plain else f"{label}:{value}") if value else voice.say("summary.no_product"))
    return words


def scope_words(voice: Voice, scope: Scope, today: date, where: Where | None = None) -> list[str]:
    when = voice.say("rate.batch_word") if scope.timeless.batch_id else period_word(voice, scope.period, today)
    return [*selection_words(voice, scope.timeless, where), when]


def period_word(voice: Voice, period: Period | None, today: date) -> str:
    if period is None:
        return voice.say("rate.all_time_word")
    is_plain = _is_recent(period.first, today) and _is_recent(period.last, today)
    key = "rate.day_word" if is_plain else "rate.day_and_year_word"
    first, last = voice.say(key, day=period.first), voice.say(key, day=period.last)
    return first if period.days == 1 else voice.say("rate.days_word", first=first, last=last)


def _is_recent(day: date, today: date) -> bool:
    return 0 <= (today - day).days <= _RECENT_DAYS


def _word(voice: Voice, label: Complaint | Sentiment) -> str:
    return voice.name(label) if voice.language == "zh" else label.value


def _shortest(facet: str, values: Collection[str]) -> list[str]:
    """The values in order, or the name of the area that these provinces make up."""
    area = next((name for name, provinces in AREAS.items() if facet == Facet.PROVINCE and provinces == {*values}), None)
    return [area] if area else sorted(values)
