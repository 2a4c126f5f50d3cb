"""Compiles a model for ONNX Runtime, straight from its weights and its base's."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from models.card import Card, Shape
from models.engines import self_check
from models.engines.graph import Value, writing_graph
from models.engines.layers import Layers
from models.engines.onnx_engine import BLOCK, EMBEDDINGS, EXIT_HEAD, TOP_HEADS, Stage, as_input
from models.engines.quantize import InputRange
from models.engines.weights import Weights
from models.tokens import Tokeniser

_Build = Callable[[Layers, Value], dict[str, Value]]  # from a stage's input to its outputs

CALIBRATION = (  # they show the quantizer what each layer's input is like
    "橙子很甜，水分也足，就是发货慢了两天",
    "箱子一打开全是霉味，客服到现在也没回我",
    "给家里老人买的，还没拆",
    "说是五斤，连箱子称才四斤出头，以后不来了",
    "回购第三次了，孩子特别爱吃",
    "东西一般，对得起这个价吧",
)


def compile_model(folder: Path, base: Path, target: Path) -> Path:
    """Write a folder inside `target`: `int8` if that agrees with fp32 on this processor, and else `float32`."""
    weights = Weights(folder, base)
    stages = _stages(Card.load(folder).shape, weights)
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        precision = "int8" if _write_quantized(draft, stages, weights, Tokeniser(base)) else "float32"
        weights.check_all_merged()
        if precision == "float32":
            for name, build in stages.items():
                _write(draft / name, build, Layers(weights))
        return draft.rename(target / precision)


def _stages(shape: Shape, weights: Weights) -> dict[str, _Build]:
    """By file name, in the order that they run. Each reads the last `states` that were given before it."""

    def block(number: int) -> _Build:
        return lambda layers, states: {
            "states": layers.block(states, states.graph.input("lengths", np.int64, "windows"), number)
        }

    stages: dict[str, _Build] = {EMBEDDINGS: lambda layers, ids: {"states": layers.embeddings(ids)}}
    for number in range(min(shape.blocks, weights.config.num_hidden_layers)):
        stages[BLOCK.format(number)] = block(number)
        if number + 1 == shape.exit_block:
            stages[EXIT_HEAD] = Layers.exit_head
    return stages | {TOP_HEADS: lambda layers, states: layers.top_heads(states, shape)}


def _write_quantized(folder: Path, stages: dict[str, _Build], weights: Weights, tokeniser: Tokeniser) -> bool:
    """Write each stage in fp32, see what its layers are given, and replace it with int8. True if the two agree."""

    def ids(texts: Sequence[str]) -> list[Any]:
        return [as_input(window) for text in texts for window in tokeniser.windows(text)]

    calibration, exact, quantized = ids(CALIBRATION), ids(self_check.SENTENCES), ids(self_check.SENTENCES)
    agreements = []
    for name, build in stages.items():
        stage = Stage(_write(folder / name, build, layers := Layers(weights)))
        seen, wanted = list(map(stage, calibration)), list(map(stage, exact))
        del stage  # it has the file mapped
        ranges = {key: InputRange.of(np.concatenate([run[key][0] for run in seen])) for key in layers.watched}
        found = list(map(Stage(_write(folder / name, build, Layers(weights, ranges))), quantized))
        if "states" in seen[0]:
            calibration, exact, quantized = ([run["states"] for run in runs] for runs in (seen, wanted, found))
        else:
            agreements.append(self_check.agrees(wanted, found))
    return all(agreements)


def _write(path: Path, build: _Build, layers: Layers) -> Path:
    with writing_graph(path) as graph:
        if path.name == EMBEDDINGS:
            given = graph.input("input", np.int64, 1, "tokens")
        else:
            given = graph.input("input", np.float32, 1, "tokens", "features")
        graph.output(build(layers, given) | layers.watched)
    return path
