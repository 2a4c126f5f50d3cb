"""Bases as they are really published, read without torch."""

import json
import os
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from models.engines.weights import Weights
from models.errors import ModelError
from models.loading import ModelSource
from tests.models.scores import assert_close

STORED = Path(__file__).parents[1] / "stored" / "model-1"


@pytest.fixture
def copy(base, tmp_path, own_settings):
    return shutil.copytree(base, tmp_path / "base")


def as_torch_file(folder, tensors, **options):
    (folder / "model.safetensors").unlink()
    torch.save(tensors, folder / "pytorch_model.bin", **options)


def as_first_published(tensors):
    """With a prefix, TensorFlow's names, transposed views, a tied head and a buffer of integers."""
    old = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): one.t().contiguous().t()
        for name, one in tensors.items()
    }
    old["cls.predictions.decoder.weight"] = old["bert.embeddings.word_embeddings.weight"]
    return old | {"bert.embeddings.position_ids": torch.arange(512).expand(1, -1)}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("form", ["safetensors", "zip", "stream"])
def test_every_form_of_a_base_gives_its_weights(model, base, copy, form, dtype):
    tensors = {name: one.to(dtype) for name, one in load_file(base / "model.safetensors").items()}
    if form == "safetensors":
        save_file(tensors, copy / "model.safetensors")
    else:
        as_torch_file(copy, as_first_published(tensors), _use_new_zipfile_serialization=form == "zip")
    weights = Weights(model, copy)
    for name, tensor in tensors.items():
        np.testing.assert_array_equal(weights[f"encoder.{name}"], tensor.float().numpy())


@pytest.mark.parametrize("zipped", [True, False])
def test_a_torch_file_that_was_cut_short_is_named(model, base, copy, zipped):
    as_torch_file(copy, load_file(base / "model.safetensors"), _use_new_zipfile_serialization=zipped)
    os.truncate(copy / "pytorch_model.bin", 100_000)
    with pytest.raises(ModelError, match=r"Cannot read .*pytorch_model\.bin"):
        ModelSource(model, copy).load()


def test_a_torch_file_with_more_than_weights_is_refused(model, copy):
    as_torch_file(copy, {"saved": date(2020, 1, 1)})
    with pytest.raises(ModelError, match=r"holds datetime\.date"):
        ModelSource(model, copy).load()


@pytest.mark.parametrize("activation", ["gelu_new", "relu"])
def test_a_base_with_another_activation_runs_as_in_torch(model, copy, windows, activation, monkeypatch):
    monkeypatch.setattr("models.engines.self_check.TOLERANCE", 0)
    configure(copy, hidden_act=activation)
    fast, exact = (ModelSource(model, copy).load(exact=exact).engine for exact in (False, True))
    assert_close(fast.run(windows), exact.run(windows), 1e-4)


def configure(base, **fields):
    (base / "config.json").write_text(json.dumps(json.loads((base / "config.json").read_bytes()) | fields))


def test_the_wrong_base_is_named(model, copy):
    configure(copy, num_hidden_layers=1)
    for wrong in (copy, STORED / "base"):
        with pytest.raises(ModelError, match="trained on another base"):
            ModelSource(model, wrong).load()
