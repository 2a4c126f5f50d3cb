"""Runs the compiled network on a CPU."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from models.card import Card
from models.engines.engine import Floats, Scores
from models.runtime import Runtime
from models.tokens import Window

# The stages of a compiled network, each a file. A block's is named for its number.
EMBEDDINGS, BLOCK, EXIT_HEAD, TOP_HEADS = "embeddings.onnx", "block-{:02}.onnx", "exit-head.onnx", "top-heads.onnx"

_MAX_GROUP_SIZE = 24
_NO_FAULTS = np.zeros(0, np.float32)


class Stage:
    """One graph. It takes a window's ids or states, and gives its outputs by name."""

    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graphs are fused by hand. ONNX Runtime would put in its SkipLayerNormalization, which is ten times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # or each stage would hoard its own buffers
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, given: Floats | list[Sequence[int]]) -> dict[str, Floats]:
        return dict(zip(self._outputs, self._session.run(self._outputs, {"input": given}), strict=True))


class OnnxEngine:
    """Each core takes a group of windows through the network, one block at a time.

    A block's weights then stay in the processor's cache for the whole group. Every window still has a call of its
    own, because int8 scales to its whole input and batch mates would sway an answer.
    """

    def __init__(self, compiled: Path, card: Card, threads: int = 1) -> None:
        """`compiled` is a folder that `compile_model` wrote, and is named for its precision."""
        self.runtime = Runtime("cpu", compiled.name)
        self._embeddings, self._top_heads = Stage(compiled / EMBEDDINGS), Stage(compiled / TOP_HEADS)
        self._exit_head = Stage(compiled / EXIT_HEAD) if card.shape.exit_block else None
        self._exit_rule = card.exit_rule
        blocks, below_exit = list(map(Stage, sorted(compiled.glob("block-*.onnx")))), card.shape.exit_block or 0
        self._lower, self._upper = blocks[:below_exit], blocks[below_exit:]
        self._threads = threads
        self._cores = ThreadPoolExecutor(threads, thread_name_prefix="onnx")

    def run(self, windows: Sequence[Window]) -> list[Scores]:
        longest_first = sorted(enumerate(windows), key=lambda numbered: -len(numbered[1].ids))
        count = min(len(windows), self._threads * math.ceil(len(windows) / (self._threads * _MAX_GROUP_SIZE)))
        groups = [dict(longest_first[start::count]) for start in range(count)]  # dealt out, so they take equally long
        scores = {index: one for group in self._cores.map(self._run_group, groups) for index, one in group.items()}
        return [scores[index] for index in range(len(windows))]

    def _run_group(self, windows: dict[int, Window]) -> dict[int, Scores]:
        states = {index: self._embeddings([window.ids])["states"] for index, window in windows.items()}
        states = _through(self._lower, states)
        early = {index: self._early_exit(states[index]) for index, window in windows.items() if window.may_exit}
        answered = {index: scores for index, scores in early.items() if scores}
        states = _through(self._upper, {index: one for index, one in states.items() if index not in answered})
        return answered | {index: _scores(self._top_heads(one)) for index, one in states.items()}

    def _early_exit(self, states: Floats) -> Scores | None:
        if self._exit_head is None or self._exit_rule is None:
            return None
        outputs = self._exit_head(states)
        return _scores(outputs) if self._exit_rule.allows(outputs["gate"].item(), outputs["presence"]) else None


def _through(blocks: list[Stage], states: dict[int, Floats]) -> dict[int, Floats]:
    for block in blocks:
        states = {index: block(one)["states"] for index, one in states.items()}
    return states


def _scores(outputs: dict[str, Floats]) -> Scores:
    outputs.setdefault("faults", _NO_FAULTS)
    return Scores(*(outputs[name] for name in Scores._fields))
