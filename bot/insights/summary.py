"""A period's findings, set beside the period before."""

from dataclasses import dataclass

from bot.domain.scope import Scope
from bot.insights.findings import Findings
from bot.insights.tally import Tally
from bot.insights.trends import Timeline, Trend


@dataclass(frozen=True, slots=True)
class Summary:
    scope: Scope
    findings: Findings
    before: Tally | None
    trend: Trend | None
    timeline: Timeline | None
    late: int  # sent in the period, and dated before it
    unlabelled: int  # left out of a product's figures, since they name no product
