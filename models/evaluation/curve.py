"""How the cascade fares as the dictionary is given more to decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from lexicons.labels import Sentiment
from models.cascade import Cascade, decide
from models.evaluation.metrics import accuracy, macro_f1, within
from models.results import Decider
from models.training.examples import Example

RATIOS = (1.0, 1.2, 1.4, 1.6, 1.8, 2.0, 2.5, 3.0, 4.0, 5.0)  # at 1 the network decides alone


@dataclass(frozen=True, slots=True)
class Point:
    ratio: float
    macro_f1: float
    accuracy: float
    by_dictionary: float  # the share of reviews


def threshold_curve(
    cascade: Cascade, examples: Sequence[Example], probabilities: Sequence[dict[Sentiment, float]]
) -> list[Point]:
    labels = [example.sentiment for example in examples]
    classes = set(labels)

    def point(ratio: float) -> Point:
        decided = [
            decide(one.text, shares, cascade.dictionary, ratio)
            for one, shares in zip(examples, probabilities, strict=True)
        ]
        said = [within(classes, answer, shares) for (answer, _), shares in zip(decided, probabilities, strict=True)]
        by_dictionary = fmean(decider is Decider.DICTIONARY for _, decider in decided)
        return Point(ratio, macro_f1(labels, said), accuracy(labels, said), by_dictionary)

    return [point(ratio) for ratio in sorted({*RATIOS, cascade.card.ratio_threshold})]
