"""One training loop for every network, which starts from token ids or from states that were computed earlier."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup

from benchmarks.papers.results import Answers, Metric, Run
from benchmarks.papers.splits import Splits
from lexicons.files import write_whole
from models.card import SENTIMENTS
from models.networks.hardware import best_device, training_precision
from models.networks.heads import IMPOSSIBLE
from models.tokens import Tokeniser
from models.training.batches import Encoded, encode, shuffled_batches
from models.training.examples import Example
from models.training.losses import focal_loss
from models.training.recipe import Recipe

Ids = tuple[int, ...]
States = dict[Ids, Tensor]

_WARM_UP = 0.1  # of all steps
_READ_TOGETHER = 16


@dataclass(frozen=True, slots=True)
class Course:
    """The splits as tokens, and what a network is fed for each review."""

    splits: Splits
    training: list[Encoded]
    dev: list[Encoded]
    test: list[Encoded]
    inputs: Callable[[Ids], Tensor] = torch.tensor

    @classmethod
    def of(cls, splits: Splits, base: Path, max_tokens: int) -> "Course":
        encoded, parts = _encoding(base, max_tokens), (splits.training, splits.dev, splits.test)
        training, dev, test = (list(map(encoded, part)) for part in parts)
        return cls(splits, training, dev, test)

    def fed(self, states: States) -> "Course":
        return replace(self, inputs=lambda ids: states[ids].float())

    def after(self, frozen: nn.Module, store: Path) -> "Course":
        """Feeds what `frozen` makes of the inputs. `store` keeps that for later runs, in half precision."""
        states = read_states(store) if store.exists() else {}
        wanted = dict.fromkeys(review.ids for review in (*self.training, *self.dev, *self.test))
        if missing := [ids for ids in wanted if ids not in states]:
            states |= {ids: output[: len(ids)].half() for ids, output in self._outputs(frozen, missing)}
            store.parent.mkdir(parents=True, exist_ok=True)
            write_whole(store, lambda draft: torch.save(states, draft))
        return self.fed(states)

    def learn(self, network: nn.Module, recipe: Recipe, metric: Metric) -> Run:
        """Leaves the network as it was after the epoch that did best on dev."""
        weights = [weight for weight in network.to(best_device()).parameters() if weight.requires_grad]
        tried = []
        for epoch in self._epochs(network, weights, recipe):
            dev = self._answers(network, self.dev)
            tried.append(dev.score(metric))
            if tried[-1] == max(tried):
                best_epoch, best_dev, best_weights = epoch, dev, [weight.detach().clone() for weight in weights]
        for weight, best in zip(weights, best_weights, strict=True):
            weight.data = best
        return self.splits.record(best_dev, self._answers(network, self.test), f"epoch {best_epoch}")

    def _epochs(self, network: nn.Module, weights: list[nn.Parameter], recipe: Recipe) -> Iterator[int]:
        optimiser = torch.optim.AdamW(weights, recipe.learning_rate, fused=True)
        steps = recipe.epochs * math.ceil(len(self.training) / recipe.batch_size)
        schedule = get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)  # type: ignore[no-untyped-call]
        chance, absent = random.Random(recipe.seed), self._absent()
        for epoch in range(1, recipe.epochs + 1):
            network.train()
            for batch in shuffled_batches(self.training, recipe.batch_size, chance):
                logits = self._forward(network, [review.ids for review in batch]) + absent
                labels = torch.tensor([review.sentiment for review in batch], device=logits.device)
                optimiser.zero_grad()
                torch.autograd.backward(focal_loss(logits, labels, recipe.gamma).sum() / recipe.batch_size)
                nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                schedule.step()
            yield epoch

    def _answers(self, network: nn.Module, reviews: Sequence[Encoded]) -> Answers:
        logits = dict(self._outputs(network, [review.ids for review in reviews]))
        shares = (torch.stack([logits[review.ids] for review in reviews]) + self._absent().cpu()).softmax(1)
        return Answers(
            labels=[SENTIMENTS[review.sentiment] for review in reviews],
            said=[SENTIMENTS[at] for at in shares.argmax(1).tolist()],
            probabilities=[dict(zip(SENTIMENTS, row, strict=True)) for row in shares.tolist()],
        )

    def _absent(self) -> Tensor:
        """Added to the logits, it rules out a class that training lacks."""
        taught = {review.sentiment for review in self.training}
        return torch.tensor([at not in taught for at in range(len(SENTIMENTS))], device=best_device()) * IMPOSSIBLE

    @torch.no_grad()
    def _outputs(self, network: nn.Module, reviews: Sequence[Ids]) -> Iterator[tuple[Ids, Tensor]]:
        network.to(best_device()).eval()
        waiting = sorted(reviews, key=len)
        for start in range(0, len(waiting), _READ_TOGETHER):
            batch = waiting[start : start + _READ_TOGETHER]
            yield from zip(batch, self._forward(network, batch).cpu(), strict=True)

    def _forward(self, network: nn.Module, reviews: Sequence[Ids]) -> Tensor:
        device = best_device()
        precision = training_precision(device)
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            outputs: Tensor = network(*self._padded(reviews))
        return outputs.float()

    def _padded(self, reviews: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        inputs = pad_sequence([self.inputs(ids) for ids in reviews], batch_first=True)
        mask = torch.arange(inputs.shape[1]) < torch.tensor([len(ids) for ids in reviews]).unsqueeze(1)
        return inputs.to(best_device()), mask.to(best_device())


@cache
def _encoding(base: Path, max_tokens: int) -> Callable[[Example], Encoded]:
    return cache(partial(encode, tokeniser=Tokeniser(base), max_tokens=max_tokens))


def read_states(store: Path) -> States:
    return dict(torch.load(store, weights_only=True))
