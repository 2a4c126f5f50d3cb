"""Runs the compiled network on a CPU."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime import OrtAllocatorType, OrtArenaCfg, OrtMemoryInfo, OrtMemType

from models.card import Card
from models.engines.engine import Floats, Scores
from models.runtime import Runtime
from models.tokens import Window

# The stages of a compiled network, each a file. A block's is named for its number.
EMBEDDINGS, BLOCK, EXIT_HEAD, TOP_HEADS = "embeddings.onnx", "block-{:02}.onnx", "exit-head.onnx", "top-heads.onnx"

_PACK_TOKENS = 640  # fewer read the weights too often, and more overflow the processor's cache
_NO_FAULTS = np.zeros(0, np.float32)

# One pool of buffers for all stages. A pool for each would hoard memory, and with none the pages would fault in anew.
onnxruntime.create_and_register_allocator(
    OrtMemoryInfo("Cpu", OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, OrtMemType.DEFAULT),
    OrtArenaCfg({}),
)


class Stage:
    """One graph. It takes windows' ids or states, and gives its outputs by name."""

    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graphs are fused by hand. ONNX Runtime would put in its SkipLayerNormalization, which is ten times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False  # it plans for each shape, and few come twice
        options.add_session_config_entry("session.use_env_allocators", "1")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, *windows: NDArray[Any]) -> dict[str, Floats]:
        """Only a block takes more than one window. It gives their states end to end."""
        lengths = np.array([window.shape[1] for window in windows], dtype=np.int64)
        given = dict(zip(self._inputs, (np.concatenate(windows, axis=1), lengths), strict=False))
        return dict(zip(self._outputs, self._session.run(self._outputs, given), strict=True))


class OnnxEngine:
    """Each core takes a pack of windows, laid end to end, so that a block's weights are read once for them all."""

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
        rounds = math.ceil(sum(len(window.ids) for window in windows) / (self._threads * _PACK_TOKENS))
        count = min(len(windows), self._threads * rounds)
        packs = [dict(longest_first[start::count]) for start in range(count)]  # dealt out, so they take equally long
        scores = {index: one for pack in self._cores.map(self._run_pack, packs) for index, one in pack.items()}
        return [scores[index] for index in range(len(windows))]

    def _run_pack(self, windows: dict[int, Window]) -> dict[int, Scores]:
        states = {index: self._embeddings(as_input(window))["states"] for index, window in windows.items()}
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


def as_input(window: Window) -> NDArray[np.int64]:
    return np.array([window.ids], dtype=np.int64)


def _through(blocks: list[Stage], states: dict[int, Floats]) -> dict[int, Floats]:
    if not states:
        return {}
    windows = list(states.values())
    ends = np.cumsum([window.shape[1] for window in windows])
    for block in blocks:
        windows = np.split(block(*windows)["states"], ends[:-1], axis=1)
    return dict(zip(states, windows, strict=True))


def _scores(outputs: dict[str, Floats]) -> Scores:
    outputs.setdefault("faults", _NO_FAULTS)
    return Scores(*(outputs[name] for name in Scores._fields))
