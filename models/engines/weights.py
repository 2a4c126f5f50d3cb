"""Reads a model's weights, and its base's, as numpy arrays with the adapter merged in. It needs no torch."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ml_dtypes  # noqa: F401, since importing it teaches numpy bfloat16
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open

from models.card import WEIGHTS_FILE
from models.engines.engine import Floats
from models.engines.torch_files import read_torch_file
from models.errors import ModelError

Tensors = dict[str, Callable[[], NDArray[np.generic]]]  # each is read when called, so they are never all in memory


class BertConfig(BaseModel):
    """The part of a base's config.json that the weights' shapes do not tell."""

    hidden_size: int = 768
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    hidden_act: str = "gelu"
    layer_norm_eps: float = 1e-12


class Weights:
    """Every weight in fp32, by its name in `models.networks.network.Network`."""

    def __init__(self, folder: Path, base: Path) -> None:
        self._folder = folder
        try:
            self.config = BertConfig.model_validate_json((base / "config.json").read_bytes())
        except (OSError, ValueError) as error:
            raise ModelError(f"Cannot read {base / 'config.json'}. Download the base model again.") from error
        base_file = next(filter(Path.exists, (base / "model.safetensors", base / "pytorch_model.bin")))
        pretrained = {_encoder_name(name): tensor for name, tensor in _open(base_file).items()}
        self._tensors = pretrained | _open(folder / WEIGHTS_FILE)
        self._unread_adapters = {name for name in self._tensors if ".lora_" in name}
        if self["tagger.weight"].shape[1] != self.config.hidden_size:
            raise self.mismatch()

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Floats:
        if name not in self:
            raise self.mismatch()
        return np.asarray(self._tensors[name](), dtype=np.float32)

    def linear(self, *layers: str) -> tuple[Floats, Floats]:
        """The weight (outputs, inputs) and bias of a layer, or of several that read one input, stacked."""
        weights = [self._merged(layer) for layer in layers]
        biases = [
            self[f"{layer}.bias"] if f"{layer}.bias" in self else np.zeros(len(weight), np.float32)
            for layer, weight in zip(layers, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)

    def check_all_merged(self) -> None:
        """An adapter that is left over belongs to a block that this base lacks."""
        if self._unread_adapters:
            raise self.mismatch()

    def mismatch(self) -> ModelError:
        return ModelError(f"The model in {self._folder} was trained on another base. Check TINGKE_BASE_MODEL.")

    def _merged(self, layer: str) -> Floats:
        weight, names = self[f"{layer}.weight"], [f"{layer}.lora_{half}.default.weight" for half in "AB"]
        if names[0] not in self:
            return weight
        self._unread_adapters -= set(names)
        down, up = map(self.__getitem__, names)
        if (len(up), down.shape[1]) != weight.shape:
            raise self.mismatch()
        return weight + up @ down  # LoRA's scale is alpha / rank, and we train with the two equal


def _open(path: Path) -> Tensors:
    try:
        if path.suffix == ".bin":
            return read_torch_file(path)
        with safe_open(path, "np") as file:
            return {name: partial(_read_safetensor, path, name) for name in file.keys()}  # noqa: SIM118, it is no dict
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(f"Cannot read {path}: {error}") from error


def _read_safetensor(path: Path, name: str) -> NDArray[np.generic]:
    """Opens the file anew: while it stays mapped, all that has been read counts as this process's memory."""
    with safe_open(path, "np") as file:
        return np.asarray(file.get_tensor(name))


def _encoder_name(stored: str) -> str:
    """A base saved with its pre-training heads has a prefix, and an old one has TensorFlow's names for a norm."""
    renamed = re.sub(r"\.beta$", ".bias", re.sub(r"\.gamma$", ".weight", stored))
    return "encoder." + renamed.removeprefix("bert.")
