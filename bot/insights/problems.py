"""What a rate counts: a fault, an attribute's complaints, a sentiment, or the reviews that match a request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.domain.harm import harm
from bot.domain.reviews import Fact
from bot.domain.scope import Selection
from bot.domain.verdicts import Verdict
from lexicons.labels import Attribute, Fault, Polarity, Sentiment

_LEAST_WITH_FAULTS = 0.2  # of complaining reviews. A model that knows faults finds one in most


@dataclass(frozen=True, slots=True, eq=False)
class Matching:
    """Reviews picked out by something that a fact does not hold, such as a word in their text."""

    asked: Selection
    numbers: frozenset[int]


Complaint = Fault | Attribute
Problem = Complaint | Sentiment | Matching
COMPLAINTS: tuple[Complaint, ...] = (*Fault, *Attribute)


def has(fact: Fact, problem: Problem) -> bool:
    match problem:
        case Fault():
            return problem in fact.faults
        case Attribute():
            return problem in fact.complaints
        case Sentiment():
            return fact.sentiment == problem
        case Matching():
            return fact.number in problem.numbers


def weight(problem: Problem) -> float:
    """The harm of one case."""
    return harm(problem) if isinstance(problem, Fault | Attribute) else 1.0


def is_praise(problem: Problem) -> bool:
    return problem is Sentiment.POSITIVE or (isinstance(problem, Matching) and problem.asked.praise is not None)


def complaints_in(selection: Selection) -> list[Complaint]:
    return [*sorted(selection.faults), *sorted(selection.complaints)]


def named_complaints(verdict: Verdict) -> list[Complaint]:
    """A verdict's faults, and its attributes that name no fault, the most harmful first."""
    named = (what for one in verdict.side(Polarity.COMPLAINT) for what in one.faults or [one.attribute])
    return sorted(dict.fromkeys(named), key=harm, reverse=True)


def attribute_of(complaint: Complaint) -> Attribute:
    return complaint.attribute if isinstance(complaint, Fault) else complaint


def overlap(one: Problem, other: Problem) -> bool:
    """Whether the two are the same, or one is a fault and the other its attribute."""
    return one == other or any(isinstance(a, Fault) and a.attribute is b for a, b in ((one, other), (other, one)))


def with_faults(problems: Iterable[Problem]) -> list[Problem]:
    """The problems, and every fault of those that are attributes."""
    asked = list(problems)
    return list(dict.fromkeys([*asked, *(fault for fault in Fault if fault.attribute in asked)]))


def countable(problems: Sequence[Problem], facts: Sequence[Fact]) -> tuple[Problem, ...]:
    """The problems, with a fault's attribute in its place where the reviews' model gave no faults."""
    if not any(isinstance(problem, Fault) for problem in problems):
        return tuple(problems)
    complaining = [fact for fact in facts if fact.complaints]
    if sum(bool(fact.faults) for fact in complaining) >= _LEAST_WITH_FAULTS * len(complaining):
        return tuple(problems)
    found = frozenset[Fault]().union(*(fact.faults for fact in complaining))  # taught, or added by a person
    return tuple(dict.fromkeys(p.attribute if isinstance(p, Fault) and p not in found else p for p in problems))
