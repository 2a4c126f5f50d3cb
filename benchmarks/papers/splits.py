"""A data set's three parts. Training teaches, dev chooses, and test is only scored."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from benchmarks.papers.results import Answers, Metric, Run
from bot.intake.labelled.files import read_examples
from lexicons.labels import Sentiment
from models.errors import ModelError
from models.training.examples import Example
from models.training.preparation import shortfall, unseen

Classify = Callable[[list[str]], Sequence[Sentiment]]


@dataclass(frozen=True)
class Splits:
    training: list[Example]
    dev: list[Example]
    test: list[Example]

    def balanced(self, seed: int) -> Self:
        return replace(self, training=self.training + shortfall(self.training, seed))

    def run(self, classify: Classify) -> Run:
        return self.record(answer(classify, self.dev), answer(classify, self.test))

    def run_best(self, candidates: Mapping[str, Classify], metric: Metric) -> Run:
        """Of those that are equal on dev, the first."""
        tried = {setting: answer(classify, self.dev) for setting, classify in candidates.items()}
        chosen = max(tried, key=lambda setting: tried[setting].score(metric))
        return self.record(tried[chosen], answer(candidates[chosen], self.test), chosen)

    def record(self, dev: Answers, test: Answers, chosen: str = "") -> Run:
        return Run(dev=dev, test=test, unseen=[example in self._unseen for example in self.test], chosen=chosen)

    @cached_property
    def _unseen(self) -> set[Example]:
        return set(unseen(self.test, self.training))


def answer(classify: Classify, examples: Sequence[Example]) -> Answers:
    said = classify([example.text for example in examples])
    return Answers(labels=[example.sentiment for example in examples], said=list(said))


@cache
def read_splits(folder: Path, reviews: int, draw: int) -> Splits:
    """Each draw is another sample of train.jsonl. The first is the published one, such as train2000.jsonl, if any."""
    published = folder / f"train{reviews}.jsonl"
    if draw == 0 and published.exists():
        training = read_examples([published])
    else:
        pool = read_examples([folder / "train.jsonl"])
        if reviews > len(pool):
            raise ModelError(f"{folder / 'train.jsonl'} has only {len(pool):,} reviews. Lower --reviews.")
        training = random.Random(draw).sample(pool, reviews)
    dev, test = (read_examples([folder / f"{part}.jsonl"]) for part in ("dev", "test"))
    if not (dev := unseen(dev, training)):
        raise ModelError(f"Every text of {folder / 'dev.jsonl'} is also in training, so it can choose nothing.")
    return Splits(training, dev, test)
