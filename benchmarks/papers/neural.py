"""The rows that are networks."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import torch
from transformers import BertConfig

from benchmarks.papers.learning import Course, States, read_states
from benchmarks.papers.networks import Chain, Encoder, TextCNN, head
from benchmarks.papers.results import Metric, Results, Run
from benchmarks.papers.rows import Model
from benchmarks.papers.sizes import HEAD_RECIPE, TEXTCNN_RECIPE, Size
from benchmarks.papers.splits import Splits
from models.base import locate_base
from models.training.recipe import Recipe


@dataclass(frozen=True)
class Networks:
    size: Size
    results: Results
    metric: Metric  # by which dev chooses the epoch

    def textcnn(self, splits: Splits, seed: int) -> Run:
        torch.manual_seed(seed)
        network = TextCNN(self._config.vocab_size)
        return self._course(splits).learn(network, _recipe(TEXTCNN_RECIPE, Model.TEXTCNN, seed), self.metric)

    def tuned(self, model: Model, splits: Splits, seed: int, store: Path | None = None) -> Run:
        """The encoder learns with the head. `store` is where its token states are then left."""
        torch.manual_seed(seed)
        encoder, course = Encoder(self.size, self._base), self._course(splits)
        network = encoder.under(model)
        if self.size.whole:
            network = Chain(encoder.lower, network)
        else:
            course = course.after(encoder.lower, self._frozen_store)
        run = course.learn(network, _recipe(self.size.recipe, model, seed), self.metric)
        if store:
            store.unlink(missing_ok=True)  # an earlier tuning's
            course.after(encoder.upper, store)
        return run

    def share_encoder(self, splits: Splits) -> None:
        """Tuned with the plain head and cross-entropy, so that it favours nothing that the paper adds."""
        self.results.ensure(Model.TUNED, 0, lambda: self.tuned(Model.BERT, splits, 0, self._shared_store))

    def on_shared_encoder(self, model: Model, splits: Splits, seed: int) -> Run:
        torch.manual_seed(seed)
        network = head(model, self._config.hidden_size, self.size.shape)
        return self._course(splits).fed(self._shared).learn(network, _recipe(HEAD_RECIPE, model, seed), self.metric)

    def _course(self, splits: Splits) -> Course:
        return Course.of(splits, self._base, self.size.recipe.max_tokens)

    @cached_property
    def _base(self) -> Path:
        return locate_base(self.size.shape.base)

    @cached_property
    def _config(self) -> BertConfig:
        return BertConfig.from_pretrained(self._base)

    @property
    def _frozen_store(self) -> Path:
        """Runs with any number of reviews share it."""
        shape = sha256(repr(self.size.shape).encode()).hexdigest()[:8]
        return self.results.folder.parent / f"frozen-states-{shape}.pt"

    @property
    def _shared_store(self) -> Path:
        return self.results.folder / "tuned-states.pt"

    @cached_property
    def _shared(self) -> States:
        return read_states(self._shared_store)


def _recipe(recipe: Recipe, model: Model, seed: int) -> Recipe:
    return replace(recipe, seed=seed, gamma=recipe.gamma if model in (Model.FOCAL, Model.SLSTM) else 0.0)
