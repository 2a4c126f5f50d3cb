"""Runs the network in torch: half precision on a GPU, or fp32 as the reference for the other engines."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from models.card import Card
from models.engines.engine import Scores
from models.networks.network import Network
from models.tokens import Window

_TOKEN_BUDGETS = {"cpu": 1_024, "cuda": 32_768}  # a batch's tokens, padding included


def merged_network(folder: Path, base: Path, attention: str = "sdpa") -> Network:
    network = Network(Card.load(folder).shape, base, attention)
    network.load(folder)
    network.merge_adapter()
    return network.eval().requires_grad_(False)


class TorchEngine:
    def __init__(self, network: Network, device: torch.device, dtype: torch.dtype = torch.float32) -> None:
        self.precision = str(dtype).removeprefix("torch.")
        self._network = network.to(device)
        self._network.encoder.to(dtype)  # the heads are small, and stay exact
        self._device = device
        self._token_budget = _TOKEN_BUDGETS[device.type]

    def run(self, windows: Sequence[Window]) -> list[Scores]:
        waiting = sorted(range(len(windows)), key=lambda index: -len(windows[index].ids))
        scores: dict[int, Scores] = {}
        while waiting:
            width = len(windows[waiting[0]].ids)
            batch = waiting[: max(1, self._token_budget // width)]
            try:
                scores.update(zip(batch, self._run_batch([windows[index] for index in batch]), strict=True))
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self._token_budget = len(batch) // 2 * width  # for good: the card will be no roomier next time
            else:
                del waiting[: len(batch)]
        return [scores[index] for index in range(len(windows))]

    @torch.inference_mode()
    def _run_batch(self, windows: list[Window]) -> list[Scores]:
        lengths = [len(window.ids) for window in windows]
        ids = pad_sequence([torch.tensor(window.ids) for window in windows], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor(lengths).unsqueeze(1)
        outputs = self._network(ids.to(self._device), mask.to(self._device))
        sentiment, presence, inside, edges, faults = (output.cpu().numpy() for output in outputs)
        return [
            Scores(sentiment[row], presence[row], inside[row, :length], edges[row, :length], faults[row])
            for row, length in enumerate(lengths)
        ]
