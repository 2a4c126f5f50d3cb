"""What training minimises. Each loss is given per review."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from lexicons.labels import Sentiment
from models.card import COMPLAINT_TAGS, SENTIMENTS
from models.networks.heads import IMPOSSIBLE, ExitOutputs
from models.networks.network import Outputs
from models.training.batches import Batch

# Focal loss is the smallest of these by nature, and would be drowned at equal weights.
_SENTIMENT_WEIGHT, _PRESENCE_WEIGHT, _TOKEN_WEIGHT, _QUOTE_WEIGHT = 3.0, 0.5, 0.5, 0.15
_FAULT_WEIGHT = 0.6
_EXIT_WEIGHT = 0.25  # low, since the blocks under the exit must go on serving those above it


def focal_loss(logits: Tensor, labels: Tensor, gamma: float) -> Tensor:
    """-(1 - p)^gamma * log p of the true class; the paper's (21) and (22) misprint the signs."""
    negative_log_p = cross_entropy(logits, labels, reduction="none")
    return (1 - torch.exp(-negative_log_p)).pow(gamma) * negative_log_p


def total_loss(outputs: Outputs, early: ExitOutputs | None, batch: Batch, gamma: float) -> Tensor:
    faults = binary_cross_entropy_with_logits(outputs.faults, batch.faults, batch.fault_weights, reduction="none")
    loss = _SENTIMENT_WEIGHT * focal_loss(outputs.sentiment, batch.sentiment, gamma)
    loss = loss + _opinion_loss(outputs, batch) + _FAULT_WEIGHT * faults.sum(1)
    return loss if early is None else loss + _EXIT_WEIGHT * _exit_loss(early, batch)


def _exit_loss(early: ExitOutputs, batch: Batch) -> Tensor:
    complains = batch.quotes[:, COMPLAINT_TAGS, 0].any(1)
    plain_praise = (batch.sentiment == SENTIMENTS.index(Sentiment.POSITIVE)) & ~complains
    gate = binary_cross_entropy_with_logits(early.gate, plain_praise.float(), reduction="none") * batch.tagged
    return 2 * gate + cross_entropy(early.sentiment, batch.sentiment, reduction="none") + _opinion_loss(early, batch)


def _opinion_loss(outputs: Outputs | ExitOutputs, batch: Batch) -> Tensor:
    first, last = batch.quotes.unsqueeze(1).unbind(-1)
    present = first > 0
    positions = torch.arange(batch.ids.shape[1], device=first.device).view(1, -1, 1)
    inside = present & (first <= positions) & (positions <= last)

    presence = binary_cross_entropy_with_logits(outputs.presence, present.squeeze(1).float(), reduction="none").sum(1)
    by_token = binary_cross_entropy_with_logits(outputs.inside, inside.float(), reduction="none").sum(2)
    tokens = (by_token * batch.mask).sum(1) / batch.mask.sum(1)
    quotes = (_quote_loss(outputs, batch.mask, first, last) * present).sum((1, 2))
    return (_PRESENCE_WEIGHT * presence + _TOKEN_WEIGHT * tokens + _QUOTE_WEIGHT * quotes) * batch.tagged


def _quote_loss(outputs: Outputs | ExitOutputs, mask: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """-log p of the labelled quote among all stretches, each scored by its two edges and the tokens inside."""
    running = outputs.inside.cumsum(1)
    opening = outputs.edges[..., :1] - (running - outputs.inside)
    closing = outputs.edges[..., 1:] + running
    ending_here = (opening.logcumsumexp(1) + closing).masked_fill(~mask.unsqueeze(-1), IMPOSSIBLE)
    return ending_here.logsumexp(1, keepdim=True) - opening.gather(1, first) - closing.gather(1, last)
