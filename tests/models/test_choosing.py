"""Which engine a machine gets. A script stands in for the NVIDIA driver's tool; no test here has a card."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import torch

from models.engines import choose, self_check
from models.loading import ModelSource

STORED = Path(__file__).parents[1] / "stored" / "model-1"
# `tingke` as on a plain install: Python treats a module that is None as one that is not there.
WITHOUT_TORCH = (
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'peft']));"
    "from bot.cli.app import main; main()"
)


@pytest.fixture
def card(tmp_path, monkeypatch, own_settings):
    tool = tmp_path / "nvidia-smi"
    tool.write_text("#!/bin/sh\necho 'GPU 0: Tesla P4 (UUID: GPU-0)'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return tool


@pytest.fixture
def plain_install(own_settings, monkeypatch):
    monkeypatch.setenv("TINGKE_MODEL", str(STORED))
    monkeypatch.setenv("TINGKE_BASE_MODEL", str(STORED / "base"))
    return lambda *words: subprocess.run([sys.executable, "-c", WITHOUT_TORCH, *words], capture_output=True, text=True)


def test_a_plain_install_serves_a_model_of_format_1_and_says_how_to_use_the_card(plain_install, card):
    ended = plain_install("analyze", "--json", "--text", "物流挺快，烂了三个")
    assert ended.returncode == 0, ended.stderr
    assert all(part in ended.stdout for part in ('"negative"', '"freshness"', '"烂了三个"'))
    (told,) = (line for line in ended.stderr.splitlines() if "NVIDIA" in line)
    assert told.endswith('-m pip install "tingke[gpu]"')
    assert 'pip install "tingke[gpu]"' in plain_install("doctor").stdout


def test_a_plain_install_evaluates_and_says_in_one_line_how_to_train(plain_install, tmp_path):
    (tmp_path / "reviews.csv").write_text("text,label\n又香又甜,positive\n烂了三个,negative\n", encoding="utf-8")
    evaluated = plain_install("evaluate", "reviews.csv", "--model", str(STORED))
    assert evaluated.returncode == 0, evaluated.stderr
    ended = plain_install("train", "reviews.csv", "-o", "mine")
    (told,) = ended.stderr.splitlines()
    assert (ended.returncode, told.endswith('-m pip install "tingke[train]"')) == (1, True)


def test_a_driver_with_no_card_or_a_hidden_card_is_no_card(card, monkeypatch):
    assert choose.has_nvidia_card()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert not choose.has_nvidia_card()
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    card.write_text("#!/bin/sh\necho 'No devices were found'; exit 6\n")
    assert not choose.has_nvidia_card()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that cannot reach a card")
def test_a_card_that_this_torch_cannot_reach_falls_back_loudly(model, card, caplog):
    runtime = ModelSource(model).load().runtime
    assert (runtime.device, runtime.precision) == ("cpu", "int8")
    assert "The NVIDIA card cannot be used" in runtime.warning
    assert runtime.warning in caplog.messages


@pytest.fixture
def cpu_as_card(card, monkeypatch):
    monkeypatch.setattr(choose, "_gpu_engine", partial(choose._gpu_engine, device_name="cpu"))


def test_a_card_that_torch_has_no_kernels_for_falls_back_loudly(model, cpu_as_card, monkeypatch):
    def fail(*_):
        raise torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device\nMore.")

    monkeypatch.setattr(torch.nn.Embedding, "forward", fail)
    runtime = ModelSource(model).load().runtime
    assert runtime.precision == "int8"
    assert "no kernel image is available for execution on the device. If" in runtime.warning


def test_a_card_runs_in_half_precision_unless_that_fails_its_check(model, cpu_as_card, monkeypatch):
    assert ModelSource(model).load().runtime.precision == "float16"
    monkeypatch.setattr(self_check, "TOLERANCE", 0)
    assert ModelSource(model).load().runtime.precision == "float32"
