"""Keeps what a model knew, where the data that it goes on to learn says nothing of it."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexicons.labels import Opinion, Polarity, complaints_in
from models.cascade import Cascade
from models.results import refusal
from models.training.examples import Example

_CLAUSE = re.compile(r"[^，。！？；,!?;\s]+")
_SHARE = 0.2  # of the user's reviews, for a class that they lack
_SURE = 0.6


def with_opinions(examples: Sequence[Example], teacher: Cascade) -> list[Example]:
    """Fill in the opinions and faults that nobody labelled with the teacher's.

    The encoder would drift away from a head that nothing trained, so each head relearns its own answers.
    """
    knows_faults = bool(teacher.card.shape.faults)

    def is_incomplete(example: Example) -> bool:
        lacks_faults = not example.faults_labelled and bool(complaints_in(example.opinions))
        return example.opinions is None or (knows_faults and lacks_faults)

    texts = list(dict.fromkeys(example.text for example in examples if is_incomplete(example)))
    found = {text: analysis.opinions for text, analysis in zip(texts, teacher.analyse(texts), strict=True)}
    return [_completed(one, found[one.text], knows_faults) if is_incomplete(one) else one for one in examples]


def _completed(example: Example, taught: tuple[Opinion, ...], knows_faults: bool) -> Example:
    if example.opinions is None:
        return replace(example, opinions=taught, faults_labelled=knows_faults)
    faults = complaints_in(taught)
    if not complaints_in(example.opinions).keys() <= faults.keys():  # it cannot name the faults of what it missed
        return example
    opinions = tuple(
        replace(one, faults=one.faults or faults[one.attribute]) if one.polarity is Polarity.COMPLAINT else one
        for one in example.opinions
    )
    return replace(example, opinions=opinions, faults_labelled=True)


def missing_classes(examples: Sequence[Example], teacher: Cascade, seed: int) -> list[Example]:
    """Return examples of a class that the files lack, from their single clauses, many of which are neutral."""
    missing = set(teacher.card.sentiments) - {example.sentiment for example in examples}
    if not missing:
        return []
    uses = defaultdict(list)
    for example in examples:
        for clause in set(_CLAUSE.findall(example.text)):
            uses[clause].append(example.sentiment)
    # A clause that recurs in one class alone may be just what the user is teaching.
    clauses = {one for one, used in uses.items() if not refusal(one) and (len(used) == 1 or len(set(used)) > 1)}
    candidates = sorted(clauses - {example.text for example in examples})
    candidates = random.Random(seed).sample(candidates, min(len(candidates), 2 * len(examples)))
    found = [
        Example(text, analysis.sentiment)
        for text, analysis in zip(candidates, teacher.analyse(candidates), strict=True)
        if analysis.sentiment in missing and analysis.probabilities[analysis.sentiment] >= _SURE
    ]
    return found[: round(_SHARE * len(examples))]
