"""A period's findings, set beside the period before."""

from dataclasses import dataclass, replace

from bot.insights.findings import Findings, find
from bot.insights.scope import Scope
from bot.insights.tally import Tally
from bot.insights.trends import Timeline, Trend, timeline, trend
from bot.ledger import reviews
from bot.ledger.database import Tx
from bot.verdicts import Dating


@dataclass(frozen=True, slots=True)
class Summary:
    scope: Scope
    findings: Findings
    before: Tally | None
    trend: Trend | None
    timeline: Timeline | None


def summarise(tx: Tx, scope: Scope) -> Summary:
    findings = find(tx, scope.selection)
    dated = [fact for fact in findings.facts if fact.dating != Dating.UNKNOWN]
    before = change = None
    if scope.period:
        before = Tally.of(reviews.facts(tx, replace(scope.during(scope.period.before()), dated=True)))
        change = trend(Tally.of(dated) if findings.tally.undated else findings.tally, before)
    return Summary(scope, findings, before, change, timeline(dated, scope.period, scope.zone))
