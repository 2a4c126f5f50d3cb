"""What a set of reviews comes to: its counts, and each leading complaint with its faults, a quote and a product."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.domain.facets import Facet
from bot.domain.harm import harm
from bot.domain.reviews import Fact, Review
from bot.insights.problems import Complaint
from bot.insights.quotes import Example, typical
from bot.insights.tally import Tally, count_by
from lexicons.labels import Attribute, Fault

_LEADING = 3
_STANDS_OUT = 1.4  # times the usual rate, for a product that has under half of a complaint


@dataclass(frozen=True, slots=True)
class Heading:
    """The complaints about one attribute."""

    attribute: Attribute
    count: int
    faults: tuple[tuple[Fault, int], ...]  # with their counts, by harm
    example: Example | None
    product: tuple[str | None, int] | None  # the one most hit and its count, where there are several


@dataclass(frozen=True, slots=True)
class Findings:
    facts: Sequence[Fact]
    tally: Tally
    by_harm: tuple[Attribute, ...]  # all that are complained of
    unsafe: Heading | None  # its example is of its gravest fault
    leading: tuple[Heading, ...]  # the others, by harm
    maybe_unsafe: tuple[int, ...]  # the numbers of the reviews that a person should look at


def find(facts: Sequence[Fact], newest_about: Callable[[Complaint], Sequence[Review]]) -> Findings:
    """Sums up some reviews. `newest_about` gives those from which a complaint's quote is chosen."""
    tally = Tally.of(facts)
    product = Facet.PRODUCT.value  # several times as quick as each fact's property
    reviewed = Counter([fact.facets.get(product) for fact in facts if fact.sentiment])
    with_complaints = [fact for fact in facts if fact.complaints]
    ranked = ranked_by_harm(with_complaints)

    def heading(attribute: Attribute) -> Heading:
        complaining = [fact for fact in with_complaints if attribute in fact.complaints]
        counts = Counter[Fault]()
        for found, count in count_by(complaining, "faults").items():
            counts.update({fault: count for fault in found if fault.attribute is attribute})
        faults = sorted(counts, key=lambda fault: (-harm(fault) * counts[fault], fault))
        if attribute is Attribute.SAFETY:
            faults.sort(key=lambda fault: -harm(fault))  # one illness is graver than any number of wax coats
        quoted = faults[0] if faults else attribute
        return Heading(
            attribute,
            len(complaining),
            tuple((fault, counts[fault]) for fault in faults),
            typical(newest_about(quoted), quoted),
            most_hit(Counter([fact.facets.get(product) for fact in complaining]), reviewed),
        )

    leading = [attribute for attribute in ranked if attribute is not Attribute.SAFETY][:_LEADING]
    unsafe = heading(Attribute.SAFETY) if tally.complaints[Attribute.SAFETY] else None
    doubtful = tuple(fact.number for fact in facts if fact.maybe_unsafe)
    return Findings(facts, tally, tuple(ranked), unsafe, tuple(map(heading, leading)), doubtful)


def ranked_by_harm(facts: Sequence[Fact]) -> list[Attribute]:
    """The attributes complained of. Each complaint weighs as much as its worst fault."""
    totals: Counter[Attribute] = Counter()
    for (complaints, faults), count in count_by(facts, "complaints", "faults").items():
        for attribute in complaints:
            worst = max((harm(fault) for fault in faults if fault.attribute is attribute), default=harm(attribute))
            totals[attribute] += count * worst
    return sorted((attribute for attribute in Attribute if attribute in totals), key=lambda one: -totals[one])


def most_hit(hit: Counter[str | None], reviewed: Counter[str | None]) -> tuple[str | None, int] | None:
    """The product with most of a complaint. A best-seller has most of everything, so it must exceed its share."""
    usual = hit.total() / reviewed.total()
    least = {name: usual * (1 if 2 * count > hit.total() else _STANDS_OUT) for name, count in hit.items()}
    named = ((name, count) for name, count in hit.most_common() if count > 1 and count / reviewed[name] >= least[name])
    return next(named, None) if len(reviewed) > 1 else None
