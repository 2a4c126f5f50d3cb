"""The GPU's engine, on a CPU. A card's faults are imitated by the errors that torch raises for them."""

import numpy as np
import pytest
import torch

from models.engines.torch_engine import WIDTHS, TorchEngine, merged_network
from models.errors import DeviceLost
from tests.models.scores import assert_close

CPU = torch.device("cpu")


@pytest.fixture
def network(model, base):
    return merged_network(model, base)


def as_on_gpu(network, dtype=torch.float32):
    engine = TorchEngine(network, CPU, dtype)
    engine.fills_batches = True
    return engine


def watched(network, room=float("inf")):
    """The shapes of the batches that reach the network, on a card with room for so many tokens."""
    shapes = []

    def watch(_, inputs):
        shapes.append(tuple(inputs[0].shape))
        if inputs[0].numel() > room:
            raise torch.OutOfMemoryError

    network.register_forward_pre_hook(watch)
    return shapes


def test_half_precision_agrees_with_full(network, cascade, windows):
    engine = as_on_gpu(network, torch.float16)
    assert (engine.runtime.precision, network.encoder.dtype) == ("float16", torch.float16)
    assert_close(engine.run(windows), cascade.engine.run(windows), 0.02)


def test_each_width_has_one_shape_whatever_arrives(network, cascade):
    shapes, engine = watched(network), as_on_gpu(network)
    every_length = [cascade.tokeniser.windows("甜" * length)[0] for length in range(1, 201)]
    for some in (every_length, every_length[:1], every_length[30:37]):
        assert [len(scores.inside) for scores in engine.run(some)] == [len(window.ids) for window in some]
    assert sorted(width for _, width in set(shapes)) == list(WIDTHS)


def test_an_answer_does_not_depend_on_batch_mates(network, windows):
    engine = as_on_gpu(network)
    for window, together in zip(windows, engine.run(windows), strict=True):
        for alone, with_mates in zip(engine.run([window])[0], together, strict=True):
            np.testing.assert_allclose(alone, with_mates, atol=1e-5)


def test_a_batch_that_runs_out_of_memory_is_halved_for_good(network, cascade, windows):
    shapes, engine = watched(network, room=260), as_on_gpu(network)
    assert_close(engine.run(windows), cascade.engine.run(windows), 1e-3)
    shapes.clear()
    engine.run(windows)
    assert 200 < max(rows * width for rows, width in shapes) <= 260


def test_a_card_with_no_room_for_one_review_is_lost(network, windows):
    watched(network, room=1)
    with pytest.raises(DeviceLost, match="no memory left"):
        as_on_gpu(network).run(windows)


def test_an_error_loses_the_card_only_if_the_next_call_fails_too(network, windows, monkeypatch):
    def fail(*_, **__):
        raise torch.AcceleratorError("CUDA error: unspecified launch failure\nFor debugging consider...")

    network.register_forward_pre_hook(fail)
    engine = as_on_gpu(network)
    with pytest.raises(torch.AcceleratorError):
        engine.run(windows)
    monkeypatch.setattr(torch, "ones", fail)
    with pytest.raises(DeviceLost, match=r"has failed \(CUDA error: unspecified launch failure\)"):
        engine.run(windows)
