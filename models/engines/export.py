"""Compiles a model for ONNX Runtime. It runs once, in a process of its own, so that a worker never holds torch."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from models.decoding import softmax
from models.engines.engine import Scores
from models.engines.onnx_engine import OnnxEngine
from models.engines.rounding import round_network, watching
from models.engines.torch_engine import TorchEngine, merged_network
from models.networks.network import Network, Outputs
from models.tokens import Tokeniser

_PROBES = (  # they show the rounding what is usual, and then check it
    "橙子很甜，水分也足，就是发货慢了两天",
    "箱子一打开全是霉味，客服到现在也没回我",
    "给家里老人买的，还没拆",
    "说是五斤，连箱子称才四斤出头，以后不来了",
    "回购第三次了，孩子特别爱吃",
    "东西一般，对得起这个价吧",
)
_TOLERANCE = 0.05  # mean change in probability; rounding stays well under it, and saturated sums go far over


class _OneReview(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        return tuple(output[0] for output in self.network(ids, torch.ones_like(ids, dtype=torch.bool)))


def export(folder: Path, base: Path, target: Path) -> None:
    """Writes the int8 graph if it agrees with torch on this processor, and the fp32 graph if not."""
    network, tokeniser = merged_network(folder, base, "eager"), Tokeniser(base)
    windows = [window for probe in _PROBES for window in tokeniser.windows(probe)]
    reference = TorchEngine(network, torch.device("cpu"))
    with watching(network) as inputs:
        wanted = [reference.run([window])[0] for window in windows]  # singly, or padding would be watched too
    round_network(network, inputs)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        graph = _write(network, Path(scratch, "int8.onnx"))
        if not _agree(wanted, OnnxEngine(graph).run(windows)):
            graph = _write(merged_network(folder, base, "eager"), Path(scratch, "float32.onnx"))
        graph.replace(target.with_suffix(f".{graph.name}"))


def _write(network: Network, graph: Path) -> Path:
    torch.onnx.export(
        _OneReview(network).eval(),
        (torch.ones(1, 8, dtype=torch.long),),
        graph,
        input_names=["ids"],
        output_names=list(Outputs._fields),
        dynamic_axes={"ids": {1: "tokens"}},
        dynamo=False,
    )
    return graph


def _agree(wanted: list[Scores], found: list[Scores]) -> bool:
    changes = [softmax(one.sentiment) - softmax(other.sentiment) for one, other in zip(wanted, found, strict=True)]
    return bool(np.abs(changes).max(1).mean() < _TOLERANCE)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    export(*map(Path, sys.argv[1:]))
