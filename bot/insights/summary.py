"""A period's findings, set beside the period before."""

from dataclasses import dataclass, replace

from bot.domain.verdicts import Dating
from bot.insights.findings import Findings, find
from bot.insights.scope import Scope
from bot.insights.tally import Tally
from bot.insights.trends import Timeline, Trend, timeline, trend
from bot.ledger import reviews
from bot.ledger.database import Tx


@dataclass(frozen=True, slots=True)
class Summary:
    scope: Scope
    findings: Findings
    before: Tally | None
    trend: Trend | None
    timeline: Timeline | None
    late: int  # sent in the period, and dated before it
    unlabelled: int  # left out of a product's figures, since they name no product


def summarise(tx: Tx, scope: Scope) -> Summary:
    findings = find(tx, scope.selection)
    dated = [fact for fact in findings.facts if fact.dating != Dating.UNKNOWN]
    before, change, late, unlabelled = None, None, 0, 0
    if scope.period:
        before = Tally.of(reviews.facts(tx, replace(scope.during(scope.period.before()), dated=True)))
        change = trend(Tally.of(dated) if findings.tally.undated else findings.tally, before)
        bounds = scope.period.bounds(scope.zone)
        late = reviews.count(tx, replace(scope.timeless, until=bounds[0], sent_between=bounds))
    if (products := scope.timeless.products) and None not in products:
        unlabelled = reviews.count(tx, replace(scope.selection, products=frozenset([None])))
    return Summary(scope, findings, before, change, timeline(dated, scope.period, scope.zone), late, unlabelled)
