"""Checks a fast engine against an exact one, on this machine, before it is trusted with a review."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.engines.engine import Floats

# None of these is calibrated on, so they show what becomes of text that the quantizer has not seen.
SENTENCES = (
    "芒果个头挺大，可惜有两个黑心的",
    "快递在路上压了五天，草莓全化成水了",
    "吃到一半发现里面有活虫，太恶心了",
    "包装很用心，送人也拿得出手",
    "收到了，过两天再来追评",
    "跟图片完全不一样，又小又酸，找卖家也不给退",
)
TOLERANCE = 0.05  # quantizing stays well under it, and overflowing sums go far over
_COMPARED = ("sentiment", "presence", "faults", "gate")

Logits = Mapping[str, Floats]  # for one sentence, by the output's name


def agrees(wanted: Sequence[Logits], found: Sequence[Logits]) -> bool:
    return all(change < TOLERANCE for change in changes(wanted, found).values())  # a NaN is under no tolerance


def changes(wanted: Sequence[Logits], found: Sequence[Logits]) -> dict[str, float]:
    """For each output, the largest change in any of a sentence's probabilities, averaged over the sentences."""

    def largest(name: str, one: Logits, other: Logits) -> float:
        return float(np.abs(np.tanh(one[name] / 2) - np.tanh(other[name] / 2)).max(initial=0) / 2)  # as sigmoids

    return {
        name: float(np.mean([largest(name, one, other) for one, other in zip(wanted, found, strict=True)]))
        for name in _COMPARED
        if name in wanted[0]
    }
