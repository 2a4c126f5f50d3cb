"""Everything that `tingke evaluate` finds out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from lexicons.labels import Attribute, Polarity, Sentiment, complaints_in
from lexicons.rules import find_opinions
from models.cascade import Cascade
from models.errors import ModelError
from models.evaluation.curve import Point, threshold_curve
from models.evaluation.metrics import (
    FaultFigures,
    OpinionFigures,
    Opinions,
    SafetyFigures,
    Tally,
    accuracy,
    calibration_error,
    macro_f1,
    sentiment_tallies,
    within,
)
from models.results import Analysis, Decider, refusal
from models.training.examples import Example


@dataclass(frozen=True, slots=True)
class Mistake:
    text: str
    label: Sentiment
    said: Sentiment
    label_probability: float  # the network's, in the label
    decided_by: Decider
    missed: tuple[Attribute, ...]  # complaints
    invented: tuple[Attribute, ...]


@dataclass(frozen=True, slots=True)
class Report:
    model: str
    reviews: int
    unanswered: int  # texts that cannot be judged, which count as wrong
    accuracy: float
    macro_f1: float
    calibration_error: float | None  # None where the model weighs a class that the labels lack
    by_sentiment: dict[Sentiment, Tally]
    confusion: Counter[tuple[Sentiment, Sentiment]]  # by label and answer
    ratio_threshold: float
    curve: list[Point]
    tagger: dict[Polarity, OpinionFigures]  # empty where the model has none, or the file no opinions
    rules: dict[Polarity, OpinionFigures]
    faults: FaultFigures | None  # None where the model or the file has no faults
    safety: SafetyFigures | None  # None where the file labels no safety complaint
    mistakes: list[Mistake]  # the worst first


def judge(cascade: Cascade, examples: Sequence[Example]) -> Report:
    judged = [example for example in examples if not refusal(example.text)]
    if not judged:
        raise ModelError("No review in the file can be judged: each is empty, too long or not in Chinese.")
    analyses = cascade.analyse([example.text for example in judged])
    by_text = {example.text: analysis for example, analysis in zip(judged, analyses, strict=True)}
    answers = [by_text.get(example.text) for example in examples]
    labels = [example.sentiment for example in examples]
    classes = set(labels)
    said = [within(classes, answer.sentiment, answer.probabilities) if answer else None for answer in answers]
    probabilities = [answer.probabilities if answer else None for answer in answers]

    tagged = [example for example in examples if example.opinions is not None]
    by_tagger = [by_text[example.text].opinions if example.text in by_text else () for example in tagged]
    by_rules = [find_opinions(example.text) if example.text in by_text else () for example in tagged]
    comparable = classes.issuperset(cascade.card.sentiments)
    return Report(
        model=cascade.name,
        reviews=len(examples),
        unanswered=len(examples) - len(judged),
        accuracy=accuracy(labels, said),
        macro_f1=macro_f1(labels, said),
        calibration_error=calibration_error(labels, probabilities) if comparable else None,
        by_sentiment=sentiment_tallies(labels, said),
        confusion=Counter((label, answer) for label, answer in zip(labels, said, strict=True) if answer),
        ratio_threshold=cascade.card.ratio_threshold,
        curve=threshold_curve(cascade, judged, [analysis.probabilities for analysis in analyses]),
        tagger=_opinion_figures(tagged, by_tagger) if cascade.card.tags_opinions else {},
        rules=_opinion_figures(tagged, by_rules),
        faults=_fault_figures(tagged, by_tagger) if cascade.card.shape.faults else None,
        safety=_safety_figures(judged, analyses),
        mistakes=_mistakes(judged, analyses, classes),
    )


def _opinion_figures(tagged: Sequence[Example], found: Opinions) -> dict[Polarity, OpinionFigures]:
    labelled = [example.opinions or () for example in tagged]
    return {polarity: OpinionFigures.of(labelled, found, polarity) for polarity in Polarity} if tagged else {}


def _fault_figures(tagged: Sequence[Example], found: Opinions) -> FaultFigures | None:
    """Count the reviews whose faults are labelled, and those with no complaint, which can have none."""
    pairs = [
        (example.opinions or (), opinions)
        for example, opinions in zip(tagged, found, strict=True)
        if example.faults_labelled or not complaints_in(example.opinions)
    ]
    figures = FaultFigures.of([labelled for labelled, _ in pairs], [opinions for _, opinions in pairs])
    return figures if figures.overall.labelled else None


def _safety_figures(examples: Sequence[Example], analyses: Sequence[Analysis]) -> SafetyFigures | None:
    seen = [
        analysis.maybe_unsafe or Attribute.SAFETY in complaints_in(analysis.opinions)
        for example, analysis in zip(examples, analyses, strict=True)
        if Attribute.SAFETY in complaints_in(example.opinions)
    ]
    return SafetyFigures(len(seen), sum(seen), fmean(one.maybe_unsafe for one in analyses)) if seen else None


def _mistakes(examples: Sequence[Example], analyses: Sequence[Analysis], classes: set[Sentiment]) -> list[Mistake]:
    """List wrong sentiments, the surest first; then right ones, by how many complaints are wrong."""
    sentiments, complaints = [], []
    for example, analysis in zip(examples, analyses, strict=True):
        found = complaints_in(analysis.opinions).keys()
        wanted = found if example.opinions is None else complaints_in(example.opinions).keys()
        mistake = Mistake(
            example.text,
            example.sentiment,
            within(classes, analysis.sentiment, analysis.probabilities),
            analysis.probabilities[example.sentiment],
            analysis.decided_by,
            missed=tuple(sorted(wanted - found)),
            invented=tuple(sorted(found - wanted)),
        )
        if mistake.said is not mistake.label:
            sentiments.append(mistake)
        elif wanted != found:
            complaints.append(mistake)
    sentiments.sort(key=lambda mistake: mistake.label_probability)
    return sentiments + sorted(complaints, key=lambda mistake: -len(mistake.missed + mistake.invented))
