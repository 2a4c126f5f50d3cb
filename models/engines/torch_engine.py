"""Runs the network in torch: half precision on a GPU, or fp32 as the reference for the other engines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from models.card import Card
from models.engines.engine import Scores
from models.errors import DeviceLost
from models.networks.network import Network
from models.runtime import Runtime
from models.tokens import WINDOW, Window

WIDTHS = (16, 24, 32, 48, 64, 96, 128, WINDOW + 2)  # a window is padded to the first that holds it
_BATCH_TOKENS = {"cpu": 1_024, "cuda": 4_096}  # padding included


def merged_network(folder: Path, base: Path, attention: str = "sdpa") -> Network:
    network = Network(Card.load(folder).shape, base, attention)
    network.load(folder)
    network.merge_adapter()
    return network.eval().requires_grad_(False)


class TorchEngine:
    """Batches windows of about the same length.

    On a GPU every batch of one width is filled to the same number of rows. Its kernels are chosen and planned for
    each shape, so a new shape would cost time and let batch mates change the rounding.
    """

    def __init__(self, network: Network, device: torch.device, dtype: torch.dtype = torch.float32) -> None:
        on_gpu = device.type == "cuda"
        name = torch.cuda.get_device_name(device) if on_gpu else device.type
        self.runtime = Runtime(name, str(dtype).removeprefix("torch."))
        self.fills_batches = on_gpu
        network.encoder.to(dtype)  # the heads are small, and stay exact
        self._network = network.to(device)
        self._device = device
        self._batch_tokens = _BATCH_TOKENS[device.type]

    def run(self, windows: Sequence[Window]) -> list[Scores]:
        by_width: defaultdict[int, list[int]] = defaultdict(list)
        for index, window in enumerate(windows):
            by_width[WIDTHS[bisect_left(WIDTHS, len(window.ids))]].append(index)
        scores: dict[int, Scores] = {}
        for width, indices in by_width.items():
            scores.update(zip(indices, self._run_width([windows[index] for index in indices], width), strict=True))
        return [scores[index] for index in range(len(windows))]

    def warm_up(self) -> None:
        """Run each shape once, so that no review waits while its kernels are planned."""
        self.run([Window((0,) * width, ()) for width in WIDTHS])

    def _run_width(self, windows: list[Window], width: int) -> list[Scores]:
        scores: list[Scores] = []
        while len(scores) < len(windows):
            rows = max(1, self._batch_tokens // width)
            batch = windows[len(scores) : len(scores) + rows]
            try:
                scores += self._run_batch(batch, rows if self.fills_batches else len(batch), width)
            except torch.OutOfMemoryError as error:
                if rows == 1:
                    raise DeviceLost(f"{self.runtime.device} has no memory left for a single review.") from error
                self._batch_tokens //= 2  # for good: the card will be no roomier next time
            except RuntimeError:
                self._check_device()
                raise
        return scores

    def _check_device(self) -> None:
        """After a fatal CUDA error every later call fails, however simple. That tells it from any other error."""
        try:
            torch.ones(1, device=self._device).add(1).item()
        except RuntimeError as error:
            cause = str(error).partition("\n")[0]
            raise DeviceLost(f"{self.runtime.device} has failed ({cause}).") from error

    @torch.inference_mode()
    def _run_batch(self, windows: list[Window], rows: int, width: int) -> list[Scores]:
        ids, mask = np.zeros((rows, width), dtype=np.int64), np.zeros((rows, width), dtype=np.bool_)
        mask[:, 0] = True  # a row that only fills the batch must still have a token to attend to
        for row, window in enumerate(windows):
            ids[row, : len(window.ids)], mask[row, : len(window.ids)] = window.ids, True
        outputs = self._network(torch.from_numpy(ids).to(self._device), torch.from_numpy(mask).to(self._device))
        arrays = [getattr(outputs, name)[: len(windows)].cpu().numpy() for name in Scores._fields]
        # An output with three dimensions has a value for each token, and so for the padding too.
        return [
            Scores(*(array[row, : len(window.ids)] if array.ndim == 3 else array[row] for array in arrays))
            for row, window in enumerate(windows)
        ]
