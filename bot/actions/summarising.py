"""What a period's reviews, or a batch's, come to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.actions.explaining import Level, diagnose, level_of
from bot.actions.listing import or_latest_week
from bot.actions.measuring import population, problems_in
from bot.actions.trending import Timeline, timeline_of
from bot.actions.undoing import has_uncertain_repeats
from bot.domain.batches import MAX_LISTED, Batch, Outcome, is_overlapping
from bot.domain.facets import Facet
from bot.domain.reviews import Review
from bot.domain.scope import NO_VALUE, Scope, Selection
from bot.domain.shops import Actor
from bot.domain.todos import TodoCounts
from bot.domain.verdicts import Verdict, standing_verdict
from bot.insights.causes import Cause
from bot.insights.comparisons import changes
from bot.insights.findings import Findings, find
from bot.insights.problems import Complaint, Problem
from bot.insights.quotes import QUOTES_COMPARED
from bot.insights.significance import Difference
from bot.insights.table import with_dates
from bot.insights.tally import Tally
from bot.ledger import batches, candidates, entries, parts, reviews, todos
from bot.ledger.database import Tx
from lexicons.labels import Fault, Sentiment

_USUAL_LAG = 3 * 86_400  # Monday's export brings the weekend's reviews, and nobody wonders where they went
_MOST_SEARCHED = 10_000  # reviews, for causes. A summary must be quick, and /why and a report search them all


@dataclass(frozen=True, slots=True)
class Summary:
    scope: Scope  # the reviews that were counted
    findings: Findings
    asked: Level | None  # what the scope named to be counted, such as a fault
    before: Tally | None
    changes: Mapping[Problem, Difference]  # against the period before; empty where the two do not compare
    causes: Sequence[Cause]  # those at work in the period
    timeline: Timeline | None
    late: int  # sent in the period, and dated before it
    unlabelled: int  # left out of a product's figures, since they name no product


@dataclass(frozen=True, slots=True)
class BatchResult:
    batch: Batch
    outcomes: Counter[Outcome]
    findings: Findings  # of the reviews that its sender may read; of an overlapping batch, of its news
    listed: Sequence[Review]  # all of those in a small batch, and none in a larger one
    colleagues: int  # how many reviews somebody else had sent first
    todo: TodoCounts
    has_known_columns: bool  # its sender has been told before how each of these columns is read
    has_uncertain_repeats: bool  # they were told by short texts alone
    lookalikes: int  # were counted as new, though an earlier export had their short texts
    copy: Review | None = None  # a lone review of a colleague's, as the model alone judged the sender's own words


def summarise(tx: Tx, actor: Actor, asked: Scope, most_searched: int | None = _MOST_SEARCHED) -> Summary:
    """Sums up a scope of the whole shop, whichever of its reviews the actor may read."""
    scope = or_latest_week(tx, population(actor, asked))
    findings = findings_of(tx, scope.selection)
    facts, earlier, late, unlabelled = findings.facts, [], 0, 0
    if scope.period:
        earlier = reviews.facts(tx, replace(scope.during(scope.period.before()), dated=True))
        bounds = scope.period.bounds(scope.zone)
        arrived = replace(scope.timeless, received_between=bounds)
        if reviews.count(tx, replace(arrived, until=bounds[0] - _USUAL_LAG)):
            late = reviews.count(tx, replace(arrived, until=bounds[0]))
    if NO_VALUE not in scope.timeless.facets.get(Facet.PRODUCT, {NO_VALUE}):
        unlabelled = reviews.count(tx, scope.selection.where(Facet.PRODUCT, NO_VALUE))
    problems = problems_in(tx, actor, asked, facts, as_one=True)
    compared = [*problems, Sentiment.NEGATIVE, *(heading.attribute for heading in findings.leading)]
    return Summary(
        scope,
        findings,
        level_of(tx, actor.shop_id, problems[0], facts) if problems else None,
        Tally.of(earlier) if scope.period else None,
        changes(with_dates(facts), earlier, scope.zone, compared) if earlier else {},
        diagnose(tx, scope, facts, limit=most_searched).causes if findings.tally.complaints else (),
        timeline_of(tx, scope, compared[0], facts, earlier),
        late,
        unlabelled,
    )


def batch_selection(actor: Actor, batch: Batch) -> Selection:
    return replace(actor.visible, batch_id=batch.id, with_competitors=True)


def batch_result(tx: Tx, actor: Actor, batch: Batch) -> BatchResult:
    outcomes = entries.outcomes(tx, batch.id)
    selection = replace(batch_selection(actor, batch), without_repeats=is_overlapping(outcomes))
    findings = findings_of(tx, selection)
    listed = list(reviews.in_order(tx, selection)) if findings.tally.total <= MAX_LISTED else []
    everyones = replace(selection, visible_to=None)
    colleagues = 0 if actor.member.is_admin else reviews.count(tx, everyones) - findings.tally.total
    copy = _own_copy(tx, batch) if colleagues and batch.size == 1 else None
    is_known = selection.without_repeats and _has_known_columns(tx, batch)
    doubts = has_uncertain_repeats(tx, batch), candidates.count_lookalikes(tx, batch)
    to_do = todos.counts(tx, selection)
    return BatchResult(batch, outcomes, findings, listed, colleagues, to_do, is_known, *doubts, copy)


def _has_known_columns(tx: Tx, batch: Batch) -> bool:
    tables = batches.tables_of(tx, batch.shop_id, batches.RECENT_TABLES)
    earlier = [one.layout.columns for one in tables if one.id < batch.id and one.person_id == batch.person_id]
    told = {reading for columns in earlier for reading in columns.roles.items()}
    return bool(told) and batch.layout.columns.roles.items() <= told


def findings_of(tx: Tx, selection: Selection) -> Findings:
    def newest_about(complaint: Complaint) -> list[Review]:
        if isinstance(complaint, Fault):
            about = replace(selection, complaints=frozenset(), faults=frozenset([complaint]))
        else:
            about = replace(selection, complaints=frozenset([complaint]), faults=frozenset())
        return reviews.newest(tx, about, QUOTES_COMPARED)

    return find(reviews.facts(tx, selection), newest_about)


def _own_copy(tx: Tx, batch: Batch) -> Review | None:
    ((review_id, stored),) = parts.of_batch(tx, batch.id)
    (review,), sent = reviews.by_ids(tx, [review_id]), stored.part
    if review.analysis is None or sent.whole_text != review.text:
        return None
    verdict: Verdict = standing_verdict(review.text, review.analysis)
    return Review(review.id, review.shop_id, review.number, review.text, sent.at, sent.dating, verdict=verdict)
