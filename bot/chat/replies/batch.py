"""The one answer that a batch gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.chat.replies import findings as shared
from bot.chat.replies import review as single
from bot.chat.replies.summary import period_name
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import Voice, buttons, clip, lines, numbered
from bot.domain.messages import Button
from bot.domain.periods import Period
from bot.domain.replies import Reply
from bot.domain.submissions import Doubt
from bot.domain.verdicts import Dating, Review
from bot.insights.findings import Findings
from bot.insights.scope import DEFAULT_DAYS
from bot.ledger.batches import Notes
from bot.ledger.entries import Counts
from lexicons.labels import Attribute, Sentiment
from models.results import MAX_CHARACTERS, Refusal

MOST_LISTED = 5  # up to here, each review's verdict is shown


@dataclass(frozen=True, slots=True)
class Outcome:
    notes: Notes
    counts: Counts
    findings: Findings
    listed: Sequence[Review]  # all of a small batch, and none of a larger one


def batch_reply(voice: Voice, outcome: Outcome, today: date) -> Reply:
    notes = outcome.notes
    if not outcome.counts.read:
        return Reply(_nothing(voice, notes))
    closing = (
        voice.say("batch.cut_short") if notes.unreadable else None,
        _skipped(voice, notes),
        _filing(voice, outcome, today),
        voice.say(f"batch.{notes.doubt}") if notes.doubt else None,
    )
    if len(outcome.listed) == 1 and outcome.counts.read - outcome.counts.follow_ups <= 1:
        shortcuts = single.shortcuts(voice, outcome.listed[0]) + _other_reading(voice, notes.doubt)
        return Reply(lines(_one(voice, outcome), *closing), buttons=shortcuts)
    more = voice.say("batch.more") if not outcome.listed else None
    return Reply(lines(_several(voice, outcome), *closing, more), buttons=_other_reading(voice, notes.doubt))


def _nothing(voice: Voice, notes: Notes) -> str:
    """Empty where the batch's only message was edited, and so is answered elsewhere."""
    if notes.unreadable:
        return explain(voice, notes.unreadable, notes.details)
    skips = _skips(notes)
    if sum(skips.values()) == 1:
        if notes.refused:
            return single.refused(voice, next(iter(notes.refused)))
        if notes.default_texts:
            return voice.say("refusal.default_text")
    return "" if notes.superseded and not skips else lines(voice.say("batch.nothing"), _skipped(voice, notes))


def _one(voice: Voice, outcome: Outcome) -> str:
    review = outcome.listed[0]
    remarks = {
        "review.unsafe": review.verdict and review.verdict.complaint(Attribute.SAFETY),
        "review.bare": review.verdict
        and not review.verdict.opinions
        and review.verdict.sentiment is not Sentiment.POSITIVE,
        "review.repeat": outcome.counts.repeats,
        "review.follow_up": outcome.counts.follow_ups,
        "review.edited": outcome.notes.edited,
    }
    return lines(single.verdict(voice, review), *(voice.say(key) for key, applies in remarks.items() if applies))


def _several(voice: Voice, outcome: Outcome) -> str:
    counts, findings = outcome.counts, outcome.findings
    tallies = {"batch.read": counts.read, "batch.repeats": counts.repeats, "batch.follow_ups": counts.follow_ups}
    opening = lines(
        voice.say("mark.clauses").join(voice.say(key, count=count) for key, count in tallies.items() if count),
        shared.shares(voice, findings.tally) if findings.tally.judged else None,
        shared.unsafe(voice, findings),
    )
    if outcome.listed:
        return "\n\n".join([opening, *(_brief(voice, review) for review in outcome.listed)])
    failed = [fact.number for fact in findings.facts if fact.failed]
    return lines(
        opening,
        voice.say("batch.leading") if findings.leading else None,
        *(shared.complaint(voice, place, found) for place, found in enumerate(findings.leading, 1)),
        shared.praised(voice, findings.tally),
        voice.say("batch.failed", count=len(failed), numbers=numbered(failed)) if failed else None,
    )


def _brief(voice: Voice, review: Review) -> str:
    """With its opening words, so that the merchant can tell which review is meant."""
    heading, _, rest = single.verdict(voice, review).partition("\n")
    return lines(f"{heading} {clip(review.text, 14)}", rest)


def _skips(notes: Notes) -> dict[str, int]:
    counts = {
        "batch.empty": notes.empty + notes.refused.get(Refusal.EMPTY, 0),
        "batch.default_texts": notes.default_texts,
        "batch.too_long": notes.refused.get(Refusal.TOO_LONG, 0),
        "batch.no_chinese": notes.refused.get(Refusal.NO_CHINESE, 0),
        "batch.chatter": notes.chatter,
        "batch.replies": notes.replies,
        "batch.not_text": notes.skipped,
        "batch.bad_pictures": notes.bad_pictures,
    }
    return {key: count for key, count in counts.items() if count}


def _skipped(voice: Voice, notes: Notes) -> str | None:
    parts = [voice.say(key, count=count, limit=MAX_CHARACTERS) for key, count in _skips(notes).items()]
    return voice.say("batch.skipped", parts=voice.series(parts)) if parts else None


def _filing(voice: Voice, outcome: Outcome, today: date) -> str:
    notes, caption = outcome.notes, outcome.notes.caption
    day = caption.written_at and voice.day(caption.written_at.date(), today)
    labels = [label for label in (caption.product, caption.store, day) if label]
    dates = {"batch.undated": outcome.findings.tally.undated, "batch.unread_dates": notes.unread_dates}
    return lines(
        voice.say("batch.column", name=voice.quote(notes.column)) if notes.column else None,
        None if caption.written_at or len(outcome.listed) == 1 else _span(voice, outcome.findings, today),
        voice.say("batch.filed_under", labels=" · ".join(labels)) if labels else None,
        voice.say("mark.clauses").join(voice.say(key, count=count) for key, count in dates.items() if count),
    )


def _span(voice: Voice, findings: Findings, today: date) -> str | None:
    """Or a merchant who sends last month's reviews would wonder why this week's summary lacks them."""
    dated = [fact.at for fact in findings.facts if fact.dating == Dating.OWN]
    period = Period(voice.local(dated[-1]).date(), voice.local(dated[0]).date()) if dated else None
    is_old = period and (today - period.first).days >= DEFAULT_DAYS
    return voice.say("batch.dated", period=period_name(voice, period, today)) if is_old else None


def _other_reading(voice: Voice, doubt: Doubt | None) -> tuple[Button, ...]:
    name = "split" if doubt is Doubt.READ_AS_ONE else "merge"
    return buttons((voice.say(f"word.{name}").capitalize(), f"/{name}")) if doubt else ()
