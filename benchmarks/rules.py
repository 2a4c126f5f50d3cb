"""What the part-of-speech rules, and the adaptive dictionary, get right on their own.

python -m benchmarks.rules LABELLED [--train FILE [--words PATH]... [--segmenter NAME] [--pkuseg-model FOLDER]]
"""

import argparse
from collections.abc import Sequence, Set
from pathlib import Path
from statistics import fmean

from lexicons.dictionary import Dictionary, Scorer, choose
from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from lexicons.rules import find_opinions
from lexicons.segmenting import SegmenterName
from lexicons.wordlists import WordLists, read_lists
from models.training.examples import Example
from models.training.reading import read_examples

Places = dict[tuple[int, Attribute], set[int]]


def f1(wanted: Set[object], found: Set[object]) -> float:
    return 2 * len(wanted & found) / (len(wanted) + len(found)) if wanted or found else 1.0


def places(reviews: Sequence[Sequence[Opinion]], polarity: Polarity) -> Places:
    """The characters quoted, by review and attribute."""
    return {
        (number, opinion.attribute): set(range(opinion.start, opinion.end))
        for number, opinions in enumerate(reviews)
        for opinion in opinions
        if opinion.polarity == polarity
    }


def measure_rules(examples: Sequence[Example]) -> dict[str, float]:
    labelled = [example for example in examples if example.opinions is not None]
    if not labelled:
        return {}
    gold = [example.opinions or () for example in labelled]
    answers = [find_opinions(example.text) for example in labelled]
    wanted, found = places(gold, Polarity.COMPLAINT), places(answers, Polarity.COMPLAINT)
    figures = {
        "complaint F1": f1(wanted.keys(), found.keys()),
        "praise F1": f1(places(gold, Polarity.PRAISE).keys(), places(answers, Polarity.PRAISE).keys()),
        "quote overlap": fmean([f1(wanted[key], found[key]) for key in wanted.keys() & found.keys()] or [0]),
    }
    for attribute in Attribute:
        sides = [{key for key in side if key[1] == attribute} for side in (wanted, found)]
        if any(sides):
            figures[f"complaint F1, {attribute}"] = f1(*sides)
    return figures


def measure_dictionary(scorer: Scorer, examples: Sequence[Example]) -> dict[str, float]:
    """On the positive and negative reviews. An abstention counts as wrong."""
    sided = [example for example in examples if example.sentiment != Sentiment.NEUTRAL]
    answers = [choose(scorer.score(example.text), Sentiment.POSITIVE, Sentiment.NEGATIVE) for example in sided]
    return {
        "accuracy": fmean(answer == example.sentiment for answer, example in zip(answers, sided, strict=True)),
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
        for title, mine, adaptive in (
            ("lists", False, False),
            ("+ adaptive weights", False, True),
            ("+ mined words", True, True),
        ):
            dictionary = Dictionary.build(training if adaptive else [], lists, *segmenter, mine=mine, adaptive=adaptive)
            show(title, measure_dictionary(Scorer(dictionary, *segmenter), examples))
        show("- degree", measure_dictionary(Scorer(dictionary, *segmenter, degree=False), examples))


if __name__ == "__main__":
    main()
