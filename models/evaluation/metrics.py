"""The figures, as plain functions of labels and answers."""

from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment

Probabilities = Mapping[Sentiment, float]
Opinions = Sequence[Sequence[Opinion]]  # for each review

_CONFIDENCE_RANGES = 10
COMMON_FAULT = 10  # labelled cases; the F1 of a rarer fault is mostly chance


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts behind precision, recall and F1."""

    labelled: int
    found: int
    right: int

    @classmethod
    def of(cls, labelled: Set[Hashable], found: Set[Hashable]) -> Self:
        return cls(len(labelled), len(found), len(labelled & found))

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.labelled + self.found) if self.labelled or self.found else 1.0


def sentiment_tallies(labels: Sequence[Sentiment], said: Sequence[Sentiment | None]) -> dict[Sentiment, Tally]:
    """Return a tally for each class that the labels hold."""

    def places(name: Sentiment, sentiments: Sequence[Sentiment | None]) -> set[int]:
        return {at for at, sentiment in enumerate(sentiments) if sentiment is name}

    return {name: Tally.of(places(name, labels), places(name, said)) for name in Sentiment if name in labels}


def macro_f1(labels: Sequence[Sentiment], said: Sequence[Sentiment | None]) -> float:
    return fmean(tally.f1 for tally in sentiment_tallies(labels, said).values())


def accuracy(labels: Sequence[Sentiment], said: Sequence[Sentiment | None]) -> float:
    return fmean(label is answer for label, answer in zip(labels, said, strict=True))


def within(classes: Collection[Sentiment], said: Sentiment, probabilities: Probabilities) -> Sentiment:
    """Map an answer to the labelled classes. Where no label is neutral, the likelier side stands for neutral."""
    if said is Sentiment.NEUTRAL and said not in classes:
        return max((Sentiment.POSITIVE, Sentiment.NEGATIVE), key=probabilities.__getitem__)
    return said


def calibration_error(labels: Sequence[Sentiment], probabilities: Sequence[Probabilities | None]) -> float:
    """The mean gap between confidence and accuracy, over equal ranges of confidence."""
    gaps = [0.0] * _CONFIDENCE_RANGES
    for label, shares in zip(labels, probabilities, strict=True):
        if shares:
            likeliest = max(shares, key=shares.__getitem__)
            place = min(int(shares[likeliest] * _CONFIDENCE_RANGES), _CONFIDENCE_RANGES - 1)
            gaps[place] += shares[likeliest] - (likeliest is label)
    return sum(map(abs, gaps)) / len(labels)


@dataclass(frozen=True, slots=True)
class OpinionFigures:
    """Figures for opinions. One is right when its review, attribute and polarity are."""

    overall: Tally
    by_attribute: dict[Attribute, Tally]
    quote_overlap: float  # F1 over characters, averaged over the right opinions

    @classmethod
    def of(cls, labelled: Opinions, found: Opinions, polarity: Polarity) -> Self:
        wanted, given = _quotes(labelled, polarity), _quotes(found, polarity)
        tallies = {
            name: Tally.of(*({key for key in side if key[1] is name} for side in (wanted, given))) for name in Attribute
        }
        overlaps = [Tally.of(wanted[key], given[key]).f1 for key in wanted if key in given]
        return cls(
            Tally.of(wanted.keys(), given.keys()),
            {name: tally for name, tally in tallies.items() if tally.labelled or tally.found},
            fmean(overlaps or [0.0]),
        )


@dataclass(frozen=True, slots=True)
class FaultFigures:
    """Figures for faults. One is right when the review has it."""

    overall: Tally
    by_fault: dict[Fault, Tally]

    @classmethod
    def of(cls, labelled: Opinions, found: Opinions) -> Self:
        wanted, given = (
            {(at, fault) for at, opinions in enumerate(side) for opinion in opinions for fault in opinion.faults}
            for side in (labelled, found)
        )
        tallies = {
            name: Tally.of(*({key for key in side if key[1] is name} for side in (wanted, given))) for name in Fault
        }
        return cls(Tally.of(wanted, given), {name: one for name, one in tallies.items() if one.labelled or one.found})

    @property
    def macro_f1(self) -> float | None:
        """The mean F1 of the common faults, if any is."""
        common = [tally.f1 for tally in self.by_fault.values() if tally.labelled >= COMMON_FAULT]
        return fmean(common) if common else None


@dataclass(frozen=True, slots=True)
class SafetyFigures:
    """How many safety complaints reach a person, by an alert or by `maybe_unsafe`."""

    labelled: int
    seen: int
    maybe_unsafe_share: float  # of all reviews


def _quotes(reviews: Opinions, polarity: Polarity) -> dict[tuple[int, Attribute], set[int]]:
    return {
        (at, opinion.attribute): set(range(opinion.start, opinion.end))
        for at, opinions in enumerate(reviews)
        for opinion in opinions
        if opinion.polarity is polarity
    }
