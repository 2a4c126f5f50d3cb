"""Keeps what a model knew, where the data that it goes on to learn says nothing of it."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from models.cascade import Cascade
from models.results import refusal
from models.training.examples import Example

_CLAUSE = re.compile(r"[^，。！？；,!?;\s]+")
_SHARE = 0.2  # of the user's reviews, for a class that they lack
_SURE = 0.6


def with_opinions(examples: Sequence[Example], teacher: Cascade) -> list[Example]:
    """The encoder would drift away from a tagger that nothing trained, so the tagger relearns its own answers."""
    texts = list(dict.fromkeys(example.text for example in examples if example.opinions is None))
    found = {text: analysis.opinions for text, analysis in zip(texts, teacher.analyse(texts), strict=True)}
    return [replace(one, opinions=found[one.text]) if one.opinions is None else one for one in examples]


def missing_classes(examples: Sequence[Example], teacher: Cascade, seed: int) -> list[Example]:
    """Even in a file of praise and blame, many single clauses are neutral. Learning them changes no label."""
    missing = set(teacher.card.sentiments) - {example.sentiment for example in examples}
    if not missing:
        return []
    clauses = {clause for example in examples for clause in _CLAUSE.findall(example.text) if not refusal(clause)}
    candidates = sorted(clauses - {example.text for example in examples})
    candidates = random.Random(seed).sample(candidates, min(len(candidates), 2 * len(examples)))
    found = [
        Example(text, analysis.sentiment)
        for text, analysis in zip(candidates, teacher.analyse(candidates), strict=True)
        if analysis.sentiment in missing and analysis.probabilities[analysis.sentiment] >= _SURE
    ]
    return found[: round(_SHARE * len(examples))]
