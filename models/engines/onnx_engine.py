"""Runs the compiled network on a CPU."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from models.engines.engine import Scores
from models.runtime import Runtime
from models.tokens import Window


class OnnxEngine:
    """One window at a time, one per core: int8 scales to its whole input, so batch mates would sway an answer."""

    def __init__(self, graph: Path, threads: int = 1) -> None:
        self.runtime = Runtime("cpu", graph.stem.rpartition(".")[2])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._cores = ThreadPoolExecutor(threads, thread_name_prefix="onnx")

    def run(self, windows: Sequence[Window]) -> list[Scores]:
        return list(self._cores.map(self._run_one, windows))

    def _run_one(self, window: Window) -> Scores:
        return Scores(*self._session.run(None, {"ids": np.array([window.ids], dtype=np.int64)}))
