"""The one answer that a batch gets."""

from datetime import date

from bot.actions.summarising import BatchResult
from bot.chat.replies import findings as shared
from bot.chat.replies import review as single
from bot.chat.replies.columns import columns_read, role_name
from bot.chat.replies.scopes import period_name
from bot.chat.replies.todos import after_import
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import Voice, buttons, clip, lines, numbered
from bot.domain.batches import Batch, Outcome, Skip, is_overlapping
from bot.domain.messages import Button
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.reviews import Dating, Review
from bot.domain.scope import DEFAULT_DAYS
from bot.domain.submissions import Doubt
from bot.insights.findings import Findings
from bot.intake.tables.headers import Role
from lexicons.labels import Attribute, Sentiment
from models.results import MAX_CHARACTERS, Refusal

_REMARKS = {Outcome.FOLLOW_UP: "review.follow_up", Outcome.REWRITE: "review.rewritten", Outcome.EDIT: "review.edited"}
_COUNTED = {
    Outcome.REPEAT: "batch.repeats",
    Outcome.FOLLOW_UP: "batch.follow_ups",
    Outcome.REWRITE: "batch.rewrites",
    Outcome.FORGOTTEN: "batch.forgotten",
    Outcome.WITHHELD: "batch.withheld",
}
_SKIPPED = {Skip.EMPTY: Refusal.EMPTY, Skip.TOO_LONG: Refusal.TOO_LONG, Skip.NO_CHINESE: Refusal.NO_CHINESE}
_FEWEST_TO_SEARCH = 200  # reviews, before /why is suggested


def batch_reply(voice: Voice, result: BatchResult, today: date) -> Reply:
    batch, read = result.batch, result.outcomes.total()
    if not read:
        return Reply(_nothing(voice, batch))
    doubt = batch.layout.doubt
    closing = (
        voice.say("batch.cut_short") if batch.failure else None,
        _skipped(voice, batch),
        _filing(voice, result, today),
        voice.say(f"batch.{doubt}") if doubt else None,
        uncertain := voice.say("batch.uncertain_repeats") if result.has_uncertain_repeats else None,
        voice.say("batch.lookalikes", count=result.lookalikes) if result.lookalikes else None,
    )
    if result.copy:
        return Reply(lines(single.verdict(voice, result.copy), voice.say("review.colleagues"), uncertain))
    if len(result.listed) == 1 and read - result.outcomes[Outcome.FOLLOW_UP] <= 1:
        shortcuts = single.shortcuts(voice, result.listed[0]) + _other_reading(voice, doubt)
        return Reply(lines(_one(voice, result), *closing), buttons=shortcuts)
    more = voice.say("batch.more") if result.findings.tally.total > len(result.listed) else None
    to_do = after_import(voice, result.todo) if is_overlapping(result.outcomes) or not result.listed else None
    parts = _several(voice, result), lines(*closing, to_do, more)
    return Reply("\n\n".join(filter(None, parts)), buttons=_other_reading(voice, doubt))


def _nothing(voice: Voice, batch: Batch) -> str:
    """Why a batch gave no review. It is empty where its only message was edited, and so is answered elsewhere."""
    if batch.failure:
        return explain(voice, batch.failure.cause, batch.failure.details)
    if batch.layout.orders:
        read = columns_read(voice, batch.layout.columns, "columns.used_for_orders")
        return lines(voice.say("batch.orders", count=batch.layout.orders), read)
    if sum(batch.skipped.values()) == 1:
        (reason,) = batch.skipped
        if reason in _SKIPPED:
            return single.refused(voice, _SKIPPED[reason])
        if reason is Skip.DEFAULT_TEXT:
            return voice.say("refusal.default_text")
    return "" if batch.superseded and not batch.skipped else lines(voice.say("batch.nothing"), _skipped(voice, batch))


def _one(voice: Voice, result: BatchResult) -> str:
    review, is_repeat = result.listed[0], result.outcomes[Outcome.REPEAT]
    verdict = review.verdict
    unsafe = verdict and not review.competitor and verdict.complaint(Attribute.SAFETY)
    is_bare = verdict and not verdict.opinions and verdict.sentiment is not Sentiment.POSITIVE
    return lines(
        single.verdict(voice, review),
        voice.say("review.unsafe", about=voice.heading_of(unsafe).lower()) if unsafe else None,
        voice.say("review.bare") if is_bare else None,
        voice.say("review.repeat") if is_repeat else None,
        voice.say("review.another_buyer") if is_repeat and result.batch.is_text else None,
        *(voice.say(key) for outcome, key in _REMARKS.items() if result.outcomes[outcome]),
    )


def _several(voice: Voice, result: BatchResult) -> str:
    findings = result.findings
    tallies = {"batch.read": result.outcomes.total()} | {key: result.outcomes[one] for one, key in _COUNTED.items()}
    is_news = is_overlapping(result.outcomes) and findings.tally.judged
    shares = shared.shares(voice, findings.tally) if findings.tally.judged else None
    news = "batch.news" if findings.tally.total <= result.outcomes[Outcome.NEW] else "batch.news_and_changes"
    opening = lines(
        voice.say("mark.clauses").join(voice.say(key, count=count) for key, count in tallies.items() if count),
        voice.say("batch.colleagues", count=result.colleagues) if result.colleagues else None,
        voice.say(news, count=findings.tally.total, shares=shares) if is_news else shares,
        shared.unsafe(voice, findings),
    )
    if result.listed:
        return "\n\n".join([opening, *(_brief(voice, review) for review in result.listed)])
    failed = [fact.number for fact in findings.facts if fact.failed]
    return lines(
        opening,
        voice.say("batch.leading") if findings.leading else None,
        *(shared.complaint(voice, place, found) for place, found in enumerate(findings.leading, 1)),
        shared.praised(voice, findings.tally),
        voice.say("why.ask", command=voice.command("why")) if _is_worth_searching(findings) else None,
        voice.say("batch.failed", count=len(failed), numbers=numbered(failed)) if failed else None,
    )


def _is_worth_searching(findings: Findings) -> bool:
    return findings.tally.judged >= _FEWEST_TO_SEARCH and bool(findings.leading) and len(findings.facts[0].facets) > 1


def _brief(voice: Voice, review: Review) -> str:
    """A verdict with the review's opening words, so that the merchant can tell which review is meant."""
    heading, _, rest = single.verdict(voice, review).partition("\n")
    return lines(f"{heading} {clip(review.text, 14)}", rest)


def _skipped(voice: Voice, batch: Batch) -> str | None:
    counts = [(reason, batch.skipped[reason]) for reason in Skip if reason in batch.skipped]
    parts = [voice.say(f"batch.{reason}", count=count, limit=MAX_CHARACTERS) for reason, count in counts]
    return voice.say("batch.skipped", parts=voice.series(parts)) if parts else None


def _filing(voice: Voice, result: BatchResult, today: date) -> str:
    layout, caption = result.batch.layout, result.batch.caption
    day = caption.written_at and voice.day(caption.written_at.date(), today)
    given = {name: label for name, label in (*caption.all_facets.items(), (Role.DATE, day)) if label}
    outranked = {name: label for name, label in given.items() if name in layout.columns.used.values()}
    labels = [label for name, label in given.items() if name not in outranked]
    dates = {"batch.undated": result.findings.tally.undated, "batch.unread_dates": layout.unread_dates}
    return lines(
        None if result.has_known_columns else _columns(voice, result),
        voice.say("columns.orders", count=layout.orders) if layout.orders else None,
        None if caption.written_at or len(result.listed) == 1 else _span(voice, result.findings, today),
        voice.say("batch.competitor", name=voice.quote(caption.competitor)) if caption.competitor else None,
        voice.say("batch.filed_under", labels=" · ".join(labels)) if labels else None,
        *(
            voice.say("columns.table_wins", facet=role_name(voice, name), value=voice.quote(label))
            for name, label in outranked.items()
        ),
        voice.say("batch.caption_unused") if caption.unused else None,
        voice.say("mark.clauses").join(voice.say(key, count=count) for key, count in dates.items() if count),
    )


def _columns(voice: Voice, result: BatchResult) -> str:
    layout = result.batch.layout
    has_details = len(layout.columns.used) > 1
    return lines(
        voice.say("batch.column", name=voice.quote(layout.column)) if layout.column else None,
        columns_read(voice, layout.columns),
        voice.say("batch.filled_in") if has_details and result.outcomes[Outcome.REPEAT] > result.colleagues else None,
    )


def _span(voice: Voice, findings: Findings, today: date) -> str | None:
    """The dates of old reviews, so that nobody wonders why this week's summary lacks them."""
    dated = [fact.at for fact in findings.facts if fact.dating == Dating.OWN]
    period = Period(voice.local(dated[-1]).date(), voice.local(dated[0]).date()) if dated else None
    is_old = period and (today - period.first).days >= DEFAULT_DAYS
    return voice.say("batch.dated", period=period_name(voice, period, today)) if is_old else None


def _other_reading(voice: Voice, doubt: Doubt | None) -> tuple[Button, ...]:
    name = "split" if doubt is Doubt.READ_AS_ONE else "merge"
    return buttons((voice.say(f"word.{name}").capitalize(), f"/{name}")) if doubt else ()
