"""The networks that the papers compare, in parts. Each part takes padded inputs and a mask that is false on padding."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor, nn

from benchmarks.papers.rows import Model
from benchmarks.papers.sizes import Size
from models.card import SENTIMENTS, Shape
from models.networks.heads import IMPOSSIBLE
from models.networks.network import Network
from models.networks.slstm import SentenceStateLSTM

_DROPOUT = 0.1
_PLAIN_HEADS = (Model.BERT, Model.FOCAL)


class Chain(nn.Module):
    def __init__(self, *parts: nn.Module) -> None:
        super().__init__()
        self.parts = nn.ModuleList(parts)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        for part in self.parts:
            inputs = part(inputs, mask)
        return inputs


class Plain(nn.Sequential):
    """Layers that need no mask."""

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        outputs: Tensor = super().forward(inputs)  # type: ignore[no-untyped-call]
        return outputs


class Blocks(nn.Module):
    """`first_only` gives the state of [CLS] alone, which spares two thirds of the last block's work."""

    def __init__(self, blocks: Iterable[nn.Module], first_only: bool = False) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(blocks)
        self.first_only = first_only

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        bias = ~mask[:, None, None, :] * IMPOSSIBLE
        for block in self.blocks:
            if self.first_only and block is self.blocks[-1]:
                last = cast(Any, block)
                states = last.feed_forward_chunk(last.attention(states, bias)[0][:, :1])
            else:
                states = block(states, bias)
        return states


class Encoder:
    """The product's encoder, cut where learning begins, so that the states below need computing only once."""

    def __init__(self, size: Size, base: Path) -> None:
        network = Network(size.shape, base, "eager")
        if size.whole:
            network.merge_adapter()
            for module in network.requires_grad_().modules():
                if isinstance(module, nn.Dropout):
                    module.p = _DROPOUT
        bert, cut = network.encoder, 0 if size.whole else -size.shape.adapted
        blocks = list(bert.encoder.layer)
        self.lower, self.upper = Chain(Plain(bert.embeddings), Blocks(blocks[:cut])), Blocks(blocks[cut:])
        self._width, self._shape = bert.config.hidden_size, size.shape

    def under(self, model: Model) -> nn.Module:
        """The upper blocks with a new head on them."""
        return Chain(Blocks(self.upper.blocks, model in _PLAIN_HEADS), head(model, self._width, self._shape))


class First(nn.Module):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return states[:, 0]


class Recurrent(nn.Module):
    """Each direction's last state. Packed sequences would do the same, without the processor's fast kernel."""

    def __init__(self, width: int, size: int, directions: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(width, size, batch_first=True) for _ in range(directions))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        reviews, last = torch.arange(len(mask)).to(mask.device), mask.sum(1) - 1
        backwards = last[:, None] - torch.arange(mask.shape[1]).to(mask.device)
        readings = states, states[reviews[:, None], backwards]
        ends = [lstm(reading)[0][reviews, last] for lstm, reading in zip(self.directions, readings, strict=False)]
        return torch.cat(ends, dim=-1)


def head(model: Model, width: int, shape: Shape) -> nn.Module:
    """From the encoder's token states to logits. Every recurrent head is finished as the product's S-LSTM is."""
    dropout, classes = nn.Dropout(_DROPOUT), len(SENTIMENTS)
    if model in _PLAIN_HEADS:
        return Chain(First(), Plain(dropout, nn.Linear(width, width), nn.Tanh(), nn.Linear(width, classes)))
    directions = 2 if model is Model.BILSTM else 1
    reader = (
        SentenceStateLSTM(width, shape.state_size, shape.steps)
        if model is Model.SLSTM
        else Recurrent(width, shape.state_size, directions)
    )
    features = directions * shape.state_size
    return Chain(Plain(dropout), reader, Plain(nn.LayerNorm(features), nn.Linear(features, classes)))


class TextCNN(nn.Module):
    """Kim's, on character vectors that it learns from nothing."""

    def __init__(self, vocabulary: int, width: int = 128, filters: int = 100) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, width)
        nn.init.normal_(self.embedding.weight, std=0.1)  # a character that training lacks stays quiet
        self.convolutions = nn.ModuleList(nn.Conv1d(width, filters, span, padding=span // 2) for span in (2, 3, 4))
        self.classifier = Plain(nn.Dropout(0.5), nn.Linear(len(self.convolutions) * filters, len(SENTIMENTS)))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        present = mask.unsqueeze(1)
        characters = self.embedding(ids).mT * present
        found = [(convolve(characters)[..., : ids.shape[1]].relu() * present).amax(2) for convolve in self.convolutions]
        return self.classifier.forward(torch.cat(found, dim=-1))
