"""Dict-BERT's dictionary: alone, and behind a network."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from benchmarks.papers.results import Results, Run
from benchmarks.papers.rows import RATIOS, Words
from benchmarks.papers.splits import Classify, Splits
from lexicons.dictionary import Dictionary, Hit, Scorer, choose
from lexicons.labels import Sentiment
from lexicons.segmenting import SegmenterName
from lexicons.wordlists import WordLists, read_lists
from models.cascade import decide
from models.evaluation.metrics import accuracy


@dataclass(frozen=True, slots=True)
class HowNet:
    folder: Path
    segmenter: SegmenterName
    pkuseg_model: Path | None


class Lexicon:
    """One dictionary, built from one draw of the training reviews when it is first needed."""

    def __init__(self, words: Words, hownet: HowNet, splits: Splits, results: Results, draw: int = 0) -> None:
        self._words, self._hownet, self._splits = words, hownet, splits
        self._store = results.folder / "dictionaries" / f"{words}.{draw}.json"
        self._hits = cache(lambda text: self.scorer.explain(text))

    @cached_property
    def scorer(self) -> Scorer:
        lists = WordLists.shipped()
        segmenter: tuple[SegmenterName, Path | None] = SegmenterName.RJIEBA, None
        if self._words is Words.HOWNET:  # it has no negators, and counts 好 and 坏 among its adverbs
            listed = read_lists([self._hownet.folder])
            lists = WordLists(listed.positive, listed.negative, lists.negators, lists.degree)
            segmenter = self._hownet.segmenter, self._hownet.pkuseg_model
        if not self._store.exists():
            labelled = [(example.text, example.sentiment) for example in self._splits.training]
            self._store.parent.mkdir(parents=True, exist_ok=True)
            Dictionary.build(labelled, lists, *segmenter, mine=self._words is Words.MINED).save(self._store)
        return Scorer(Dictionary.load(self._store), *segmenter)

    def alone(self, degree: bool, adaptive: bool) -> Run:
        """A score of zero is negative, as in the paper."""

        def classify(text: str) -> Sentiment:
            score = math.fsum(ablated(hit, degree, adaptive).value for hit in self._hits(text))
            return choose(score, Sentiment.POSITIVE, Sentiment.NEGATIVE) or Sentiment.NEGATIVE

        return self._splits.run(lambda texts: list(map(classify, texts)))

    def behind(self, network: Run, ratio: float | None) -> Run:
        """The cascade at one threshold or, given none, at the one that dev chooses."""
        examples, shares = self._splits.dev + self._splits.test, network.dev.probabilities + network.test.probabilities
        probabilities = {example.text: share for example, share in zip(examples, shares, strict=True)}

        def classify(threshold: float, texts: list[str]) -> list[Sentiment]:
            return [decide(text, probabilities[text], self.scorer, threshold)[0] for text in texts]

        tried: dict[str, Classify] = {f"{one:g}": partial(classify, one) for one in ([ratio] if ratio else RATIOS)}
        return self._splits.run_best(tried, accuracy)


def ablated(hit: Hit, degree: bool, adaptive: bool) -> Hit:
    """What a dictionary without one factor or both would have found, at no cost of segmenting the text again."""
    return replace(
        hit, degree=hit.degree if degree else 1, weight=hit.weight if adaptive else math.copysign(1, hit.weight)
    )
