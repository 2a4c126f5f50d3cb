from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
import torch

from models.decoding import softmax
from models.engines import choose, export
from models.engines.onnx_engine import OnnxEngine
from models.engines.torch_engine import TorchEngine, merged_network
from models.errors import ModelError
from models.loading import ModelSource
from tests import tiny

CPU = torch.device("cpu")
TEXTS = [example.text for example in tiny.make_examples(30, seed=2)] + ["甜", "昨天收到，" * 70 + "烂了三个"]


@pytest.fixture(scope="module")
def windows(cascade):
    return [window for text in TEXTS for window in cascade.tokeniser.windows(text)]


def assert_close(found, wanted, tolerance):
    for one, other in zip(found, wanted, strict=True):
        assert [part.shape for part in one] == [part.shape for part in other]
        np.testing.assert_allclose(softmax(one.sentiment), softmax(other.sentiment), atol=tolerance)
        np.testing.assert_allclose(one.inside, other.inside, atol=10 * tolerance)


@pytest.fixture(scope="module")
def compiled(model, tmp_path_factory):
    """Two workers that start together."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as workers:
        patch.setenv("XDG_CACHE_HOME", str(cache))
        patch.setattr(choose, "_has_gpu", lambda: False)
        first, second = workers.map(ModelSource.load, [ModelSource(model, threads=2)] * 2)
    assert first.fingerprint == second.fingerprint
    return first


def test_the_compiled_model_agrees_with_torch(compiled, cascade, windows):
    assert compiled.engine.runtime.precision == "int8"
    assert compiled.fingerprint != cascade.fingerprint
    assert_close(compiled.engine.run(windows), cascade.engine.run(windows), 0.1)
    fast, exact = ([(one.sentiment, one.opinions) for one in each.analyse(TEXTS[:30])] for each in (compiled, cascade))
    assert fast == exact


def test_a_compiled_answer_does_not_depend_on_batch_mates(compiled):
    assert compiled.analyse(TEXTS) == [compiled.analyse([text])[0] for text in TEXTS]


@pytest.mark.filterwarnings("ignore")
def test_outsized_features_are_rounded_well_and_no_weight_can_overflow(model, base, windows, tmp_path, monkeypatch):
    """Real BERTs have such features. Here the next layer undoes the change, so the answers should stay."""

    def outsized(*arguments):
        network = merged_network(*arguments)
        norm = network.encoder.encoder.layer[-1].output.LayerNorm
        norm.weight[0] *= 30
        norm.bias[0] *= 30
        for reader in (network.slstm.word_from_input, network.tagger):
            reader.weight[:, 0] /= 30
        return network

    def error(name):
        export.export(model, base, tmp_path / name)
        found = OnnxEngine(tmp_path / f"{name}.int8.onnx").run(windows)
        return np.mean([np.abs(one.sentiment - other.sentiment) for one, other in zip(found, wanted, strict=True)])

    wanted = TorchEngine(merged_network(model, base), CPU).run(windows)
    usual = error("usual")
    monkeypatch.setattr(export, "merged_network", outsized)
    assert error("outsized") < 2 * usual
    weights = map(onnx.numpy_helper.to_array, onnx.load(tmp_path / "usual.int8.onnx").graph.initializer)
    largest = max(int(np.abs(weight).max()) for weight in weights if weight.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


@pytest.mark.filterwarnings("ignore")
def test_a_processor_that_gets_int8_wrong_is_given_the_exact_graph(
    model, base, cascade, windows, tmp_path, monkeypatch
):
    monkeypatch.setattr(export, "_TOLERANCE", 0)
    export.export(model, base, tmp_path / "graph")
    (graph,) = tmp_path.iterdir()
    engine = OnnxEngine(graph)
    assert engine.runtime.precision == "float32"
    assert_close(engine.run(windows), cascade.engine.run(windows), 1e-3)


def test_a_cache_that_cannot_be_written_is_named(model, tmp_path, monkeypatch):
    (tmp_path / "tingke").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(choose, "_has_gpu", lambda: False)
    with pytest.raises(ModelError, match=f"Cannot write the compiled model to {tmp_path}"):
        ModelSource(model).load()
