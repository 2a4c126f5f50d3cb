"""Examples as tensors, in batches of similar length."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from lexicons.labels import Fault, Opinion, complaints_in
from models.card import SENTIMENTS, TAGS
from models.tokens import Tokeniser, Window
from models.training.examples import Example

_PAD_TO = 4  # oneDNN compiles a kernel for each shape that it meets
_BATCHES_SORTED_TOGETHER = 60  # more would save little padding, and give each review the same mates every epoch
_OTHER_FAULTS_WEIGHT = 0.1  # a fault is only ever asked about where its attribute has a complaint


@dataclass(frozen=True, slots=True)
class Encoded:
    ids: tuple[int, ...]
    sentiment: int
    quotes: dict[int, tuple[int, int]] | None  # by tag: the first and the last token
    faults: tuple[bool, ...] = ()  # for each of the model's faults: the review has it
    fault_weights: tuple[float, ...] = ()  # and how much that counts in the loss


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor
    sentiment: Tensor
    tagged: Tensor  # (batch,): the review's opinions are labelled
    quotes: Tensor  # (batch, tags, 2): the first and the last token, or zeros
    faults: Tensor  # (batch, faults)
    fault_weights: Tensor  # (batch, faults)

    def blanked(self, share: float, blank: int) -> Tensor:
        """Return the ids with some of the text hidden, so that no review is learned by heart."""
        if not share:
            return self.ids
        positions = torch.arange(self.ids.shape[1], device=self.ids.device)
        is_text = (positions > 0) & (positions < self.mask.sum(1, keepdim=True) - 1)
        return self.ids.masked_fill(is_text & (torch.rand_like(self.ids, dtype=torch.float32) < share), blank)


def encode(example: Example, tokeniser: Tokeniser, max_tokens: int, faults: Sequence[Fault] = ()) -> Encoded:
    """Tokenise a review and its labels. A long one keeps its start and its end, where buyers give their verdict."""
    window, *rest = tokeniser.windows(example.text, max_tokens // 2)
    room = max_tokens - len(window.spans)
    ids = [token for later in rest for token in later.ids[1:-1]][-room:]
    spans = [span for later in rest for span in later.spans][-room:]
    window = Window((*window.ids[:-1], *ids, window.ids[-1]), (*window.spans, *spans))
    quotes = None if example.opinions is None else _quotes(example.opinions, window)
    return Encoded(window.ids, SENTIMENTS.index(example.sentiment), quotes, *_fault_targets(example, faults))


def _fault_targets(example: Example, faults: Sequence[Fault]) -> tuple[tuple[bool, ...], tuple[float, ...]]:
    complaints = complaints_in(example.opinions)
    elsewhere = 0.0 if example.opinions is None else _OTHER_FAULTS_WEIGHT
    return (
        tuple(fault in complaints.get(fault.attribute, ()) for fault in faults),
        tuple(float(example.faults_labelled) if fault.attribute in complaints else elsewhere for fault in faults),
    )


def _quotes(opinions: Sequence[Opinion], window: Window) -> dict[int, tuple[int, int]]:
    quotes = {}
    for opinion in opinions:
        inside = [at for at, (start, end) in enumerate(window.spans, 1) if start < opinion.end and opinion.start < end]
        if inside:
            quotes[TAGS.index((opinion.attribute, opinion.polarity))] = inside[0], inside[-1]
    return quotes


def shuffled_batches(encoded: Sequence[Encoded], size: int, rng: random.Random) -> list[list[Encoded]]:
    shuffled = rng.sample(encoded, len(encoded))
    batches = [
        batch
        for pool in _chunks(shuffled, size * _BATCHES_SORTED_TOGETHER)
        for batch in _chunks(sorted(pool, key=lambda review: len(review.ids)), size)
    ]
    rng.shuffle(batches)
    return batches


def _chunks(reviews: list[Encoded], size: int) -> Iterator[list[Encoded]]:
    return (reviews[start : start + size] for start in range(0, len(reviews), size))


def collate(reviews: Sequence[Encoded], device: torch.device) -> Batch:
    lengths = torch.tensor([len(review.ids) for review in reviews])
    width = -(-int(lengths.max()) // _PAD_TO) * _PAD_TO
    fields = (
        torch.tensor([review.ids + (0,) * (width - len(review.ids)) for review in reviews]),
        torch.arange(width) < lengths.unsqueeze(1),
        torch.tensor([review.sentiment for review in reviews]),
        torch.tensor([review.quotes is not None for review in reviews]),
        torch.tensor([[(review.quotes or {}).get(tag, (0, 0)) for tag in range(len(TAGS))] for review in reviews]),
        torch.tensor([review.faults for review in reviews], dtype=torch.float32),
        torch.tensor([review.fault_weights for review in reviews], dtype=torch.float32),
    )
    return Batch(*(field.to(device) for field in fields))
