"""Measures what the word lists add to the network, and what the early exit then changes.

python -m benchmarks.dictionary LABELLED... [--cases FILE]... [--model FOLDER]

A file of cases is like tests/data/hard-kinds.jsonl.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from bot.intake.labelled.files import read_examples
from lexicons.labels import Attribute, Polarity, complaints_in
from models.card import SHIPPED
from models.cascade import Cascade
from models.decoding import score
from models.evaluation.metrics import OpinionFigures, macro_f1
from models.loading import ModelSource
from models.results import Analysis, Decider, refusal
from models.tokens import Window
from models.training.examples import Example


def network_alone(cascade: Cascade, texts: Sequence[str]) -> list[Analysis]:
    """Analyse through all blocks, with no glossary, no words of danger and no dictionary."""
    card, analyses = cascade.card, []
    for raw in score(texts, cascade.tokeniser.windows, cascade.engine):
        scored = raw.corroborated(card, asserts_danger=False)
        probabilities, opinions = scored.probabilities(card), scored.opinions(card)
        suspect = scored.safety_chance() > (card.maybe_unsafe_threshold or 1.0)
        maybe_unsafe = suspect and Attribute.SAFETY not in complaints_in(opinions)
        sentiment = max(probabilities, key=probabilities.__getitem__)
        analyses.append(Analysis(sentiment, probabilities, Decider.BERT, cascade.name, opinions, maybe_unsafe))
    return analyses


class NoEarlyExit(Cascade):
    """The analyser with its word lists, and every review run through all blocks."""

    def windows(self, text: str) -> list[Window]:
        return [replace(window, may_exit=False) for window in super().windows(text)]


def is_right(case: dict[str, Any], analysis: Analysis) -> bool:
    """Whether the sentiment is acceptable, and the complaints are those that the case must and may have."""
    found = set(complaints_in(analysis.opinions))
    return analysis.sentiment in case["sentiments"] and set(case["must"]) <= found <= {*case["must"], *case["may"]}


def figures(examples: Sequence[Example], analyses: Sequence[Analysis]) -> str:
    labelled = [example.opinions or () for example in examples]
    complaints = OpinionFigures.of(labelled, [analysis.opinions for analysis in analyses], Polarity.COMPLAINT)
    unsafe = [one for one, gold in zip(analyses, labelled, strict=True) if Attribute.SAFETY in complaints_in(gold)]
    alerts = sum(Attribute.SAFETY in complaints_in(one.opinions) for one in unsafe)
    macro = macro_f1([example.sentiment for example in examples], [analysis.sentiment for analysis in analyses])
    return (
        f"macro F1 {macro:.3f}, complaint F1 {complaints.overall.f1:.3f}; of {len(unsafe)} safety complaints, "
        f"{alerts} alert and {sum(one.maybe_unsafe for one in unsafe)} more are maybe_unsafe"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path, nargs="*")
    parser.add_argument("--cases", type=Path, action="append", default=[])
    parser.add_argument("--model", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    loaded = ModelSource(arguments.model).load()
    examples = [example for example in read_examples(arguments.labelled) if not refusal(example.text)]
    analysers: dict[str, Callable[[Sequence[str]], list[Analysis]]] = {
        "network alone": partial(network_alone, loaded),
        "with the word lists": NoEarlyExit(*(getattr(loaded, field.name) for field in fields(loaded))).analyse,
        "and the early exit": loaded.analyse,
    }
    for name, analyse in analysers.items():
        if examples:
            print(f"{name}: {figures(examples, analyse([example.text for example in examples]))}")
        for path in arguments.cases:
            cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            right = sum(map(is_right, cases, analyse([case["text"] for case in cases])))
            print(f"{name}: {right} of {len(cases)} right in {path.name}")


if __name__ == "__main__":
    main()
