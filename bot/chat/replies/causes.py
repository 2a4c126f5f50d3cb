"""The answer to /why, and a cause in one phrase for the summary and for alerts."""

from datetime import date, timedelta

from bot.actions.explaining import Explanations, Finding, Level
from bot.chat.replies import rates
from bot.chat.replies.rates import Where, counted, day_name, percent, problem_name, quoted
from bot.chat.replies.scopes import scope_name
from bot.chat.replies.voice import Voice, buttons, lines
from bot.domain.facets import Facet
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.scope import Scope
from bot.insights.causes import FEWEST_REVIEWS, Cause
from bot.insights.phrases import RisingPhrase
from bot.insights.problems import Problem, attribute_of
from bot.insights.slices import FEWEST_CASES
from lexicons.labels import Attribute, Fault

_MOST_CAUSES = 5
_MOST_TRAITS = 2
_WORTH_ADDING = (Facet.SKU, Facet.COURIER, Facet.PROVINCE)
_SUPPLY = (Facet.BATCH, Facet.SUPPLIER, Facet.ORIGIN, Facet.WAREHOUSE)
_ON_THE_WAY = (Attribute.FRESHNESS, Attribute.DAMAGE, Attribute.PACKAGING, Attribute.DELIVERY, Attribute.RIPENESS)


def why_reply(voice: Voice, found: Explanations, today: date, *, may_open: bool) -> Reply:
    """The answer to /why. With `may_open`, it offers the commands that list the reviews."""
    title, shown = scope_name(voice, found.scope, today), found.findings[:_MOST_CAUSES]
    links = [_link(voice, found.scope, finding.cause, today) for finding in shown]
    paragraphs = [
        voice.say("why.heading", scope=title, reviews=found.reviews, count=len(shown))
        if shown
        else _nothing(voice, found, title),
        *(
            lines(_finding(voice, place, finding, today), _open(voice, link) if may_open else None)
            for place, (finding, link) in enumerate(zip(shown, links, strict=True), 1)
        ),
        _lesser(voice, found, today),
        lines(*(_trait(voice, trait) for trait in found.traits[:_MOST_TRAITS])),
        *(_phrase(voice, phrase, found.scope, today, may_open=may_open) for phrase in found.phrases),
        lines(rates.set_aside(voice, found.diagnosis.set_aside), _missing_facets(voice, found)),
    ]
    if not shown and found.asked and may_open and found.levels[0].rate.count:
        words = [*rates.problem_words(voice, found.asked[0]), *rates.scope_words(voice, found.scope, today)]
        paragraphs.append(_open(voice, words))
    shortcuts = [
        (f"{place}. {problem_name(voice, finding.cause.problem)}", " ".join(["/complaints", *link]))
        for place, (finding, link) in enumerate(zip(shown, links, strict=True), 1)
    ]
    return Reply("\n\n".join(filter(None, paragraphs)), buttons=buttons(*shortcuts) if may_open else ())


def where_and_when(
    voice: Voice, where: Where, product: str | None, since: date | None, ended: date | None, today: date
) -> str:
    """A cause's place and days: 集中在 中通 × 东北，11月25日起"""
    place = voice.say("why.at", where=rates.place_name(voice, where, product)) if where else voice.say("why.all_over")
    when = None
    if since and ended:
        when = voice.say(
            "why.between", first=day_name(voice, since, today), last=voice.day(ended - timedelta(1), since)
        )
    elif day := since or ended:
        when = voice.say("why.since" if since else "why.until", day=day_name(voice, day, today))
    return voice.say("mark.clauses").join(filter(None, (place, when)))


def cause_phrase(voice: Voice, cause: Cause, today: date) -> str:
    return where_and_when(voice, cause.where, cause.product, cause.since, cause.ended, today)


def improvement(voice: Voice, cause: Cause, today: date) -> str:
    """When a cause ended, and the rate since. It is empty for one that goes on."""
    if not (cause.ended and cause.after):
        return ""
    return voice.say("why.over", day=day_name(voice, cause.ended, today), share=percent(cause.after))


def fixer(voice: Voice, problem: Problem, where: Where) -> str:
    """Who can put it right. Rot that follows one courier is that courier's, though rot is usually the grower's."""
    if not isinstance(problem, Fault | Attribute):
        return ""
    names = {facet: rates.place_name(voice, {facet: values}) for facet, values in where.items()}
    is_on_the_way = attribute_of(problem) in _ON_THE_WAY and problem is not Fault.LATE_DISPATCH
    if is_on_the_way and Facet.COURIER in where:
        return voice.say("fixer.courier", name=names[Facet.COURIER])
    if source := next((facet for facet in _SUPPLY if facet in where), None):
        return voice.say(f"fixer.{source}")
    if is_on_the_way and (destination := names.get(Facet.REGION) or names.get(Facet.PROVINCE)):
        return voice.say("fixer.route", name=destination)
    return voice.say("fixer.dispatch" if problem is Fault.LATE_DISPATCH else f"owner.{attribute_of(problem)}")


def _finding(voice: Voice, place: int, finding: Finding, today: date) -> str:
    cause, comma = finding.cause, voice.say("mark.clauses")
    rest = voice.say(
        "why.rest_of_product" if cause.product else "why.rest", share=percent(cause.rest), product=cause.product
    )
    before = voice.say("why.before", share=percent(cause.before)) if cause.before else None
    who = fixer(voice, cause.problem, cause.where)
    others = voice.series([problem_name(voice, problem) for problem in cause.companions])
    return lines(
        voice.say(
            "why.finding",
            place=place,
            problem=problem_name(voice, cause.problem),
            where=cause_phrase(voice, cause, today),
        ),
        comma.join(filter(None, (counted(voice, cause.inside), before, rest if cause.where else None))),
        f"{quoted(voice, finding.example)} → {who}".strip() if who else None,
        improvement(voice, cause, today),
        voice.say("why.rival", where=rates.place_name(voice, cause.rival)) if cause.rival else None,
        voice.say("why.companions", problems=others) if others else None,
        *(
            voice.say("why.marked", day=day_name(voice, m.day, today), note=voice.quote(m.note))
            for m in finding.marks[:2]
        ),
    )


def _link(voice: Voice, scope: Scope, cause: Cause, today: date) -> list[str]:
    """The words that list exactly the reviews that a cause counts."""
    words = [*rates.problem_words(voice, cause.problem), *rates.scope_words(voice, scope, today, cause.where)]
    if not (cause.since or cause.ended):
        return words
    first, last = (scope.period.first, scope.period.last) if scope.period else (cause.first_day, today)
    last = min(last, cause.ended - timedelta(1)) if cause.ended else last
    period = rates.period_word(voice, Period(max(first, cause.since or first), last), today)
    return [*words, period] if scope.timeless.batch_id else [*words[:-1], period]


def _open(voice: Voice, words: list[str]) -> str:
    return voice.say("rate.open", command=voice.command("complaints", *words))


def _lesser(voice: Voice, found: Explanations, today: date) -> str | None:
    lesser = [finding.cause.problem for finding in found.findings[_MOST_CAUSES:]]
    if not lesser:
        return None
    names = voice.series(list(dict.fromkeys(problem_name(voice, problem) for problem in lesser)))
    command = voice.command(
        "why", *rates.problem_words(voice, lesser[0]), *rates.scope_words(voice, found.scope, today)
    )
    return voice.say("why.more", count=len(lesser), problems=names, command=command)


def _nothing(voice: Voice, found: Explanations, title: str) -> str:
    if not found.reviews:
        return lines(voice.say("why.empty", scope=title), voice.say("why.send_more"))
    if found.diagnosis.reviews < FEWEST_REVIEWS:
        return lines(voice.say("why.too_few", scope=title, reviews=found.reviews), _usual(voice, found.levels))
    facets = [rates.facet_name(voice, facet) for facet in found.diagnosis.facets if facet != Facet.REGION]
    searched = (
        None if found.traits else voice.say("why.searched", facets=voice.series([*facets, voice.say("why.time")]))
    )
    if not found.asked:
        heading = voice.say("why.nothing", scope=title, reviews=found.reviews)
        return lines(heading, searched, _usual(voice, found.levels))
    level = found.levels[0]
    about = {"scope": title, "problem": problem_name(voice, level.problem)}
    if not level.rate.count:
        return voice.say("why.never", reviews=found.reviews, **about)
    who = fixer(voice, level.problem, {})
    example = f"{quoted(voice, level.example)} → {who}" if level.example else None
    if level.rate.count < FEWEST_CASES:
        return lines(voice.say("why.too_rare", count=level.rate.count, **about), example)
    heading = voice.say("why.level", inside=counted(voice, level.rate), **about)
    commands = {
        "trend": voice.command("trend", *found.scope.words),
        "compare": voice.command("compare", rates.facet_name(voice, Facet.PRODUCT), *found.scope.words),
    }
    return lines(heading, searched, example, voice.say("why.look_closer", **commands))


def _usual(voice: Voice, levels: tuple[Level, ...]) -> str | None:
    named = [voice.say("mark.count", name=problem_name(voice, one.problem), count=one.rate.count) for one in levels]
    return voice.say("why.usual", problems=voice.series(named)) if any(one.rate.count for one in levels) else None


def _trait(voice: Voice, trait: Finding) -> str:
    cause = trait.cause
    named = {"product": rates.place_name(voice, cause.where), "problem": problem_name(voice, cause.problem)}
    figures = voice.say("why.trait", inside=counted(voice, cause.inside), rest=percent(cause.rest), **named)
    return lines(
        figures, f"{quoted(voice, trait.example)} → {fixer(voice, cause.problem, {})}" if trait.example else None
    )


def _phrase(voice: Voice, found: RisingPhrase, scope: Scope, today: date, *, may_open: bool) -> str:
    since = voice.local(found.since).date()
    told = voice.say(
        "why.phrase",
        day=day_name(voice, since, today),
        count=len(found.numbers),
        phrase=voice.quote(found.phrase),
        earlier=voice.say("why.phrase_earlier", count=found.earlier) if found.earlier else voice.say("why.phrase_new"),
        quote=voice.quote(found.clause),
        number=found.numbers[0],
    )
    period = Period(since, scope.period.last if scope.period else max(today, since))
    words = [*rates.selection_words(voice, scope.timeless), rates.period_word(voice, period, today)]
    return lines(told, _open(voice, [voice.say("why.phrase_word", phrase=found.phrase), *words]) if may_open else None)


def _missing_facets(voice: Voice, found: Explanations) -> str | None:
    known = {*found.diagnosis.facets, *found.scope.timeless.facets}
    if found.diagnosis.reviews < FEWEST_REVIEWS or known & {*_WORTH_ADDING} or found.scope.timeless.competitor:
        return None
    return voice.say("why.add_facets", facets=voice.series([rates.facet_name(voice, one) for one in _WORTH_ADDING]))
