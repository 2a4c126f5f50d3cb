"""What a period's reviews, or a batch's, come to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.actions.listing import or_latest_week
from bot.domain.batches import Batch, Outcome
from bot.domain.facets import Facet
from bot.domain.reviews import Dating, Review
from bot.domain.scope import NO_VALUE, Scope, Selection
from bot.domain.shops import Actor, Role
from bot.domain.todos import TodoCounts
from bot.domain.verdicts import Verdict, standing_verdict
from bot.insights.findings import QUOTES_COMPARED, Findings, find
from bot.insights.summary import Summary
from bot.insights.tally import Tally
from bot.insights.trends import timeline, trend
from bot.ledger import entries, parts, reviews, todos
from bot.ledger.database import Tx

MOST_LISTED = 5  # up to here, each of a batch's verdicts is shown


@dataclass(frozen=True, slots=True)
class BatchResult:
    batch: Batch
    outcomes: Counter[Outcome]
    findings: Findings  # of the reviews that its sender may read
    listed: Sequence[Review]  # all of those in a small batch, and none in a larger one
    colleagues: int  # how many reviews somebody else had sent first
    todo: TodoCounts
    copy: Review | None = None  # a lone review of a colleague's, as the model alone judged the sender's own words


def summarise(tx: Tx, actor: Actor, scope: Scope) -> Summary:
    """Of the whole shop, whichever reviews the actor may read."""
    actor.require(Role.GROUP_ADMIN)
    scope = or_latest_week(tx, replace(scope, timeless=replace(scope.timeless, shop_id=actor.shop_id, visible_to=None)))
    findings = findings_of(tx, scope.selection)
    dated = [fact for fact in findings.facts if fact.dating != Dating.UNKNOWN]
    before, change, late, unlabelled = None, None, 0, 0
    if scope.period:
        before = Tally.of(reviews.facts(tx, replace(scope.during(scope.period.before()), dated=True)))
        change = trend(Tally.of(dated) if findings.tally.undated else findings.tally, before)
        bounds = scope.period.bounds(scope.zone)
        late = reviews.count(tx, replace(scope.timeless, until=bounds[0], received_between=bounds))
    if NO_VALUE not in scope.timeless.facets.get(Facet.PRODUCT, {NO_VALUE}):
        unlabelled = reviews.count(tx, scope.selection.where(Facet.PRODUCT, NO_VALUE))
    return Summary(scope, findings, before, change, timeline(dated, scope.period, scope.zone), late, unlabelled)


def batch_selection(actor: Actor, batch: Batch) -> Selection:
    return replace(actor.visible, batch_id=batch.id, with_competitors=True)


def batch_result(tx: Tx, actor: Actor, batch: Batch) -> BatchResult:
    selection = batch_selection(actor, batch)
    findings = findings_of(tx, selection)
    listed = list(reviews.in_order(tx, selection)) if findings.tally.total <= MOST_LISTED else []
    everyones = replace(selection, visible_to=None)
    colleagues = 0 if actor.member.is_admin else reviews.count(tx, everyones) - findings.tally.total
    copy = _own_copy(tx, batch) if colleagues and batch.size == 1 else None
    return BatchResult(
        batch, entries.outcomes(tx, batch.id), findings, listed, colleagues, todos.counts(tx, selection), copy
    )


def findings_of(tx: Tx, selection: Selection) -> Findings:
    return find(
        reviews.facts(tx, selection),
        lambda about: reviews.newest(
            tx, replace(selection, complaints=frozenset([about]), faults=frozenset()), QUOTES_COMPARED
        ),
    )


def _own_copy(tx: Tx, batch: Batch) -> Review | None:
    (entry,) = entries.of_batch(tx, batch.id)
    (review,) = reviews.by_ids(tx, [entry.review_id])
    sent = next(stored.part for stored in parts.of_reviews(tx, [review.id])[review.id] if stored.id == entry.part_id)
    if review.analysis is None or sent.whole_text != review.text:
        return None
    verdict: Verdict = standing_verdict(review.text, review.analysis)
    return Review(review.id, review.shop_id, review.number, review.text, sent.at, sent.dating, verdict=verdict)
