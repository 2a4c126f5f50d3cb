"""A person's corrections, which are kept beside the model's result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.alerts import alert_unsafe
from bot.actions.common import act_on, get_review, record
from bot.domain.acts import ActKind
from bot.domain.masking import mask
from bot.domain.refusals import Reason, Refused
from bot.domain.reviews import Review
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Role
from bot.domain.verdicts import AddedComplaint, Correction, Verdict
from bot.ledger import facets, jobs
from bot.ledger.database import Tx
from lexicons.labels import Attribute, Fault, Polarity, Sentiment
from lexicons.rules import find_opinions


@dataclass(frozen=True, slots=True)
class ComplaintChange:
    """Adds or removes a complaint about an attribute, or only some of its faults."""

    attribute: Attribute
    wanted: bool
    faults: tuple[Fault, ...] = ()
    quote: str | None = None


Change = Sentiment | ComplaintChange


def correct(tx: Tx, actor: Actor, number: int, changes: Sequence[Change]) -> Review:
    review, verdict = get_judged(tx, actor, number)
    correction = review.correction or Correction()
    for change in changes:
        if isinstance(change, Sentiment):
            correction = replace(correction, sentiment=change)
        else:
            correction = _changed(correction, review, verdict, change)
    return _save(tx, actor, review, correction)


def reset_correction(tx: Tx, actor: Actor, number: int) -> Review:
    review, _ = get_judged(tx, actor, number)
    if review.correction is None:
        raise Refused(Reason.NEVER_CORRECTED, number=number)
    return _save(tx, actor, review, None)


def set_product(tx: Tx, actor: Actor, number: int, product: str) -> str:
    """Returns the product as it is stored."""
    review, product = get_review(tx, actor, number), mask(product)
    act_on(tx, actor, [review], ActKind.LABELLED, product)
    if review.title:
        facets.drop_unused_values(tx, actor.shop_id)
    return product


def retry_failed(tx: Tx, actor: Actor) -> int:
    """Queues the shop's reviews that could not be analysed, and returns how many."""
    actor.require(Role.ADMIN)
    record(tx, actor, ActKind.RETRIED)
    return jobs.retry_failed(tx, actor.shop_id)


def get_judged(tx: Tx, actor: Actor, number: int) -> tuple[Review, Verdict]:
    review = get_review(tx, actor, number)
    if review.verdict is None:
        raise Refused(Reason.NOT_ANALYSED, number=number)
    return review, review.verdict


def _save(tx: Tx, actor: Actor, review: Review, correction: Correction | None) -> Review:
    act_on(tx, actor, [review], ActKind.CORRECTED, correction=correction)
    alert_unsafe(tx, Selection(actor.shop_id, numbers=frozenset([review.number])), told=actor.chat)
    return get_review(tx, actor, review.number)


def _changed(correction: Correction, review: Review, verdict: Verdict, change: ComplaintChange) -> Correction:
    added = next((one for one in correction.added if one.attribute is change.attribute), None)
    standing = added or (None if change.attribute in correction.removed else verdict.complaint(change.attribute))
    present = standing.faults if standing else ()
    if change.wanted:
        faults = tuple(dict.fromkeys(present + change.faults))
    else:
        faults = tuple(fault for fault in present if change.faults and fault not in change.faults)
        if not faults:
            return correction.removing(change.attribute)
    quote = change.quote or (added.quote if added else _words_about(review, verdict, change.attribute))
    if change.quote and change.quote not in review.text:
        raise Refused(Reason.NOT_IN_TEXT, number=review.number, words=change.quote)
    return correction.adding(AddedComplaint(change.attribute, quote, faults))


def _words_about(review: Review, verdict: Verdict, attribute: Attribute) -> str:
    """Whatever was found about that attribute, else the whole review."""
    about = [opinion for opinion in (*verdict.opinions, *find_opinions(review.text)) if opinion.attribute is attribute]
    about.sort(key=lambda opinion: opinion.polarity is Polarity.PRAISE)
    return about[0].quote(review.text) if about else review.text
