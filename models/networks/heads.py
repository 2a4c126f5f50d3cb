"""The small layers that read the encoder's states: opinions, faults and the early exit."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from models.card import SENTIMENTS, TAGS

IMPOSSIBLE = -1e4  # a logit for padding that half precision can still hold


class Tagger(nn.Linear):
    """Scores each token for every tag, and as the edge of a quote."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * len(TAGS) + 2)
        with torch.no_grad():
            self.weight.zero_()
            self.bias.zero_()[: len(TAGS)] = -4.0  # few tokens are in any one quote

    def tag(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return `presence`, `inside` and `edges`, as the network's `Outputs` describes them."""
        inside, cue, edges = self(states).float().split([len(TAGS), len(TAGS), 2], dim=-1)
        # An attribute named twice splits `inside` between two places; `cue` lets presence stay sure.
        return _without_padding(inside + cue, mask).amax(1), inside, edges


class FaultHead(nn.Module):
    """Scores each token for every fault. A fault's logit is the soft maximum over the tokens."""

    def __init__(self, width: int, size: int, faults: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, size)
        self.output = nn.Linear(size, faults)
        nn.init.constant_(self.output.bias, -6.0)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return _without_padding(self.output(gelu(self.hidden(states))).float(), mask).logsumexp(1)


class ExitOutputs(NamedTuple):
    """The early-exit head's logits. The first four mean what they do in the network's `Outputs`."""

    sentiment: Tensor
    presence: Tensor
    inside: Tensor
    edges: Tensor
    gate: Tensor  # (batch,): the review is positive and holds no complaint


class ExitHead(nn.Module):
    """Answers from the middle of the encoder, for reviews that are plain praise."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, size)
        self.tagger = Tagger(size)
        self.classifier = nn.Linear(2 * size, len(SENTIMENTS) + 1)

    def forward(self, states: Tensor, mask: Tensor) -> ExitOutputs:
        hidden = gelu(self.hidden(states)).float()
        mean = (hidden * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)
        logits = self.classifier(torch.cat([mean, _without_padding(hidden, mask).amax(1)], dim=-1)).float()
        return ExitOutputs(logits[:, :-1], *self.tagger.tag(hidden, mask), logits[:, -1])


def _without_padding(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask.unsqueeze(-1), IMPOSSIBLE)
