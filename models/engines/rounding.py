"""Rewrites a network, in place, into one that exports as 8-bit products. It is then good for nothing else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from models.networks.network import Network

Inputs = dict[nn.Module, list[Tensor]]  # what each linear layer was given, a row for each token

# Without VNNI, two products of 8-bit numbers are summed in 16 bits. Larger weights would overflow them, silently.
_LARGEST_WEIGHT = 64


@contextmanager
def watching(network: Network) -> Iterator[Inputs]:
    inputs: Inputs = {module: [] for module in network.modules() if isinstance(module, nn.Linear)}
    hooks = [
        linear.register_forward_pre_hook(lambda module, given: inputs[module].append(given[0].flatten(0, -2)))
        for linear in inputs
    ]
    yield inputs
    for hook in hooks:
        hook.remove()


def round_network(network: Network, inputs: Inputs) -> None:
    """The tagger, the classifier and the sentence's gates are small, and stay exact."""

    def rounded(kind: Callable[[Tensor, Tensor, Tensor], nn.Module], *linears: Any) -> Any:
        weight = torch.cat([linear.weight for linear in linears])
        bias = torch.cat([torch.zeros(len(one.weight)) if one.bias is None else one.bias for one in linears])
        return kind(weight, bias, torch.cat(inputs[linears[0]]))

    encoder: Any = network.encoder
    encoder.embeddings.word_embeddings.half()
    for block in encoder.encoder.layer:
        heads = block.attention.self
        all_three = rounded(_Levelled, heads.query, heads.key, heads.value)
        block.attention.self = _SelfAttention(all_three, heads.num_attention_heads)
        block.attention.output.dense = rounded(_Rounded, block.attention.output.dense)
        block.intermediate.dense = rounded(_Levelled, block.intermediate.dense)
        block.output.dense = rounded(_ByToken, block.output.dense)
    network.slstm.word_from_input = rounded(_Levelled, network.slstm.word_from_input)
    network.slstm.word_from_window = rounded(_Rounded, network.slstm.word_from_window)


class _Rounded(nn.Module):
    """Weights have a scale for each output. The runtime rounds the input, with one scale for all of it."""

    def __init__(self, weight: Tensor, bias: Tensor, inputs: Tensor) -> None:
        super().__init__()
        self.width = len(weight)
        self.scales = nn.Buffer(weight.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT)
        steps = (weight / self.scales[:, None]).round()
        self.steps = nn.Buffer(steps.to(torch.int8).T.contiguous())
        usual = inputs.mean(0)
        self.bias = nn.Buffer(bias + weight @ usual - self.scales * (steps @ usual))  # so that errors average zero

    def forward(self, inputs: Tensor) -> Tensor:
        return self._product(inputs, self.bias)

    def _product(self, inputs: Tensor, *bias: Tensor) -> Tensor:
        operands = inputs, self.steps, self.scales, torch.tensor(0, dtype=torch.int8), *bias
        return _operator("DynamicQuantizeMatMul", self.width, *operands)


class _Levelled(_Rounded):
    """After a layer norm a few features dwarf the rest. Half of their size is moved into the weights (SmoothQuant)."""

    def __init__(self, weight: Tensor, bias: Tensor, inputs: Tensor) -> None:
        centre = inputs.mean(0)
        reach = (inputs - centre).abs().amax(0)
        factors = (weight.abs().amax(0).clamp(min=1e-6) / reach.clamp(min=reach.median())).sqrt()
        super().__init__(weight / factors, bias + weight @ centre, (inputs - centre) * factors)
        self.centre, self.factors = nn.Buffer(centre), nn.Buffer(factors)

    def forward(self, inputs: Tensor) -> Tensor:
        return super().forward((inputs - self.centre) * self.factors)


class _ByToken(_Rounded):
    """After the activation a few tokens dwarf the rest, so each gets a scale of its own."""

    def forward(self, inputs: Tensor) -> Tensor:
        peaks = inputs.amax(-1, keepdim=True).clamp(min=1)
        return self._product(inputs / peaks) * peaks + self.bias


class _SelfAttention(nn.Module):
    """For one window, which has no padding to mask."""

    def __init__(self, projection: _Rounded, heads: int) -> None:
        super().__init__()
        self.projection = projection
        self.heads, self.width = heads, projection.width // 3

    def forward(self, states: Tensor, *_: object, **__: object) -> tuple[Tensor, None]:
        parts = self.projection(states).split(self.width, dim=-1)
        return _operator("MultiHeadAttention", self.width, *parts, num_heads_i=self.heads), None


def _operator(name: str, width: int, *operands: Tensor, **attributes: int) -> Tensor:
    """One of ONNX Runtime's own operators. Tracing needs only the shape of its result: (1, tokens, width)."""

    class Operator(torch.autograd.Function):
        @staticmethod
        def forward(_: object, first: Tensor, *__: Tensor) -> Tensor:
            return first.new_zeros(*first.shape[:-1], width)

        @staticmethod
        def symbolic(graph: Any, *values: Any) -> Any:
            result = graph.op(f"com.microsoft::{name}", *values, **attributes)
            return result.setType(values[0].type().with_sizes([1, None, width]))

    result: Tensor = Operator.apply(*operands)  # type: ignore[no-untyped-call]
    return result
