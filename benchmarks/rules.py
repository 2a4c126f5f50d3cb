"""What the part-of-speech rules, and the adaptive dictionary, get right on their own.

python -m benchmarks.rules LABELLED [--train FILE [--words PATH]... [--segmenter NAME] [--pkuseg-model FOLDER]]
"""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.papers.dictionaries import ablated
from bot.intake.labelled.files import read_examples
from lexicons.dictionary import Dictionary, Scorer, choose
from lexicons.labels import Polarity, Sentiment
from lexicons.rules import find_opinions
from lexicons.segmenting import SegmenterName
from lexicons.wordlists import WordLists, read_lists
from models.evaluation.metrics import OpinionFigures, accuracy
from models.training.examples import Example


def measure_rules(examples: Sequence[Example]) -> dict[str, float]:
    labelled = [example for example in examples if example.opinions is not None]
    if not labelled:
        return {}
    gold = [example.opinions or () for example in labelled]
    answers = [find_opinions(example.text) for example in labelled]
    complaints, praise = (OpinionFigures.of(gold, answers, side) for side in (Polarity.COMPLAINT, Polarity.PRAISE))
    return {
        "complaint F1": complaints.overall.f1,
        "praise F1": praise.overall.f1,
        "quote overlap": complaints.quote_overlap,
        **{f"complaint F1, {attribute}": tally.f1 for attribute, tally in complaints.by_attribute.items()},
    }


def measure_dictionary(
    scorer: Scorer, examples: Sequence[Example], *, degree: bool = True, adaptive: bool = True
) -> dict[str, float]:
    """On the positive and negative reviews. An abstention counts as wrong."""
    sided = [example for example in examples if example.sentiment != Sentiment.NEUTRAL]
    scores = (math.fsum(ablated(hit, degree, adaptive).value for hit in scorer.explain(one.text)) for one in sided)
    answers = [choose(score, Sentiment.POSITIVE, Sentiment.NEGATIVE) for score in scores]
    return {
        "accuracy": accuracy([example.sentiment for example in sided], answers),
        "abstained": fmean(answer is None for answer in answers),
    }


def show(title: str, figures: dict[str, float]) -> None:
    for name, figure in figures.items():
        print(f"{title:<24}{name:<28}{figure:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--train", type=Path, help="also measure dictionaries built from this file")
    parser.add_argument("--words", type=Path, action="append", default=[])
    parser.add_argument("--segmenter", type=SegmenterName, default=SegmenterName.RJIEBA)
    parser.add_argument("--pkuseg-model", type=Path)
    options = parser.parse_args()

    examples = read_examples([options.labelled])
    show("rules", measure_rules(examples))
    if options.train:
        training = [(example.text, example.sentiment) for example in read_examples([options.train])]
        lists = WordLists.shipped().merged(read_lists(options.words))
        segmenter = options.segmenter, options.pkuseg_model
        listed, mined = (
            Scorer(Dictionary.build(training, lists, *segmenter, mine=mine), *segmenter) for mine in (False, True)
        )
        show("lists", measure_dictionary(listed, examples, adaptive=False))
        show("+ adaptive weights", measure_dictionary(listed, examples))
        show("+ mined words", measure_dictionary(mined, examples))
        show("- degree", measure_dictionary(mined, examples, degree=False))


if __name__ == "__main__":
    main()
