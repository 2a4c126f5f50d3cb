"""The CPU's engine, whose graphs are built by hand, against the torch network that they copy."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from safetensors.torch import load_file, save_file

from lexicons.labels import Fault
from models.card import SAFETY_TAG, WEIGHTS_FILE, Card, ExitRule
from models.engines import compiler, self_check
from models.engines.compiler import compile_model
from models.engines.engine import Scores
from models.engines.layers import Layers
from models.engines.onnx_engine import OnnxEngine
from models.engines.torch_engine import merged_network
from models.errors import ModelError
from models.loading import ModelSource
from models.networks.network import Network
from tests.models.scores import TEXTS, assert_close


@pytest.fixture
def compile_(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("models.card.MAX_EXIT_COMPLAINT", np.inf)  # an untrained head sees complaints everywhere

    def engine(model, base, threads=1, **card):
        compiled = compile_model(model, base, tmp_path_factory.mktemp("compiled"))
        return OnnxEngine(compiled, Card.load(model).model_copy(update=card), threads)

    return engine


@pytest.fixture
def unquantized(monkeypatch):
    monkeypatch.setattr(self_check, "TOLERANCE", 0)


@pytest.fixture(scope="module")
def with_heads(model, base, tmp_path_factory):
    """The tiny model with a fault head and an early exit. Their weights are random, so that each one matters."""
    folder = shutil.copytree(model, tmp_path_factory.mktemp("heads") / "model")
    card = Card.load(model)
    shape = card.shape.model_copy(update={"faults": tuple(Fault), "exit_block": 1, "head_size": 24})
    torch.manual_seed(0)
    network = Network(shape, base)
    trained = {name: weight for name, weight in load_file(model / WEIGHTS_FILE).items() if "_head." not in name}
    network.load_state_dict(trained, strict=False)
    for weight in (*network.fault_head.parameters(), *network.exit_head.parameters()):
        torch.nn.init.normal_(weight, std=0.1)
    network.save(folder)
    card.model_copy(update={"shape": shape, "exit_rule": None}).save(folder)
    return folder


@torch.inference_mode()
def in_torch(model, base, windows):
    """For each window alone: the scores of the whole network, those of its early exit, and the exit's gate."""
    network, top, early, gates = merged_network(model, base), [], [], []
    for window in windows:
        ids = torch.tensor([window.ids])
        outputs, exit_outputs = network.forward_with_exit(ids, torch.ones_like(ids, dtype=torch.bool))
        top.append(Scores(*(output[0].numpy() for output in outputs)))
        early.append(Scores(*(output[0].numpy() for output in exit_outputs[:4]), np.zeros(0)))
        gates.append(exit_outputs.gate.item())
    return top, early, gates


def test_the_fp32_graph_is_the_torch_network(with_heads, base, windows, compile_, unquantized):
    engine = compile_(with_heads, base)
    assert engine.runtime.precision == "float32"
    assert_close(engine.run(windows), in_torch(with_heads, base, windows)[0], 1e-4)


def test_a_window_exits_early_only_where_it_may_and_the_rule_allows(with_heads, base, windows, compile_, unquantized):
    top, early, gates = in_torch(with_heads, base, windows)
    dangers = [scores.presence[SAFETY_TAG] for scores in early]
    rule = ExitRule(min_gate=np.quantile(gates, 0.3) + 1e-3, max_safety=np.quantile(dangers, 0.7) + 1e-3)
    windows = [replace(window, may_exit=bool(place % 4)) for place, window in enumerate(windows)]
    reasons = [
        (window.may_exit, gate > rule.min_gate, danger < rule.max_safety)
        for window, gate, danger in zip(windows, gates, dangers, strict=True)
    ]
    assert {(True, True, True), (False, True, True), (True, False, True), (True, True, False)} <= set(reasons)
    wanted = [one if all(reason) else other for one, other, reason in zip(early, top, reasons, strict=True)]
    assert_close(compile_(with_heads, base, exit_rule=rule).run(windows), wanted, 1e-4)


def test_the_int8_graph_is_close_to_the_torch_network(with_heads, base, windows, compile_):
    top, early, _ = in_torch(with_heads, base, windows)
    engine = compile_(with_heads, base, exit_rule=ExitRule(min_gate=-1e9, max_safety=1e9))
    assert engine.runtime.precision == "int8"
    assert_close(engine.run([replace(window, may_exit=False) for window in windows]), top, 0.1)
    assert_close(engine.run([replace(window, may_exit=True) for window in windows]), early, 0.1)


def test_no_score_depends_on_batch_mates(with_heads, base, windows, compile_):
    gates = in_torch(with_heads, base, windows)[2]
    engine = compile_(with_heads, base, threads=2, exit_rule=ExitRule(min_gate=np.median(gates), max_safety=1e9))
    windows = [replace(window, may_exit=True) for window in windows * 2]
    assert_close(engine.run(windows), [engine.run([window])[0] for window in windows], 0)
    assert engine.run([]) == []


def test_workers_that_start_together_share_one_compiled_model(model, cascade, own_settings, tmp_path, caplog):
    with ThreadPoolExecutor() as workers:
        first, second = workers.map(ModelSource.load, [ModelSource(model, threads=2)] * 2)
    assert caplog.text.count("Compiling") == 1
    assert first.fingerprint == second.fingerprint != cascade.fingerprint
    assert first.name == cascade.name
    fast, exact = ([(one.sentiment, one.opinions) for one in each.analyse(TEXTS[:30])] for each in (first, cascade))
    assert fast == exact


def test_outsized_features_are_quantized_well(model, base, cascade, windows, compile_, tmp_path):
    """Real BERTs have such features. Here the next layer undoes the change, so the answers should stay."""
    odd_model, odd_base = shutil.copytree(model, tmp_path / "model"), shutil.copytree(base, tmp_path / "base")
    pretrained, trained = load_file(base / "model.safetensors"), load_file(model / WEIGHTS_FILE)
    for part in ("weight", "bias"):
        pretrained[f"encoder.layer.1.output.LayerNorm.{part}"][0] *= 32
    for reader in trained.keys() & {"slstm.word_from_input.weight", "tagger.weight", "fault_head.hidden.weight"}:
        trained[reader][:, 0] /= 32
    save_file(pretrained, odd_base / "model.safetensors")
    save_file(trained, odd_model / WEIGHTS_FILE)

    def error(engine):
        pairs = zip(engine.run(windows), cascade.engine.run(windows), strict=True)
        return np.mean([np.abs(one.sentiment - other.sentiment) for one, other in pairs])

    assert error(compile_(odd_model, odd_base)) < 2 * error(compile_(model, base))


def test_no_weight_can_overflow_a_processor_without_vnni(model, base, tmp_path):
    graphs = map(onnx.load, compile_model(model, base, tmp_path).glob("*.onnx"))
    weights = [onnx.numpy_helper.to_array(weight) for graph in graphs for weight in graph.graph.initializer]
    assert 2**14 < 2 * 255 * max(int(np.abs(weight).max()) for weight in weights if weight.dtype == np.int8) < 2**15


@pytest.mark.parametrize(
    ("head", "output"),
    [("top_heads", "sentiment"), ("top_heads", "presence"), ("top_heads", "faults"), ("exit_head", "gate")],
)
def test_int8_that_gets_any_one_output_wrong_is_not_used(with_heads, base, compile_, monkeypatch, head, output):
    build = getattr(Layers, head)

    def spoilt(layers, *arguments):
        outputs = build(layers, *arguments)
        return outputs if layers.watched else outputs | {output: outputs[output] * -1.0 - 2.0}

    monkeypatch.setattr(Layers, head, spoilt)
    assert compile_(with_heads, base).runtime.precision == "float32"


def test_the_check_uses_no_sentence_that_was_calibrated_on():
    assert set(self_check.SENTENCES).isdisjoint(compiler.CALIBRATION)


def test_a_cache_that_cannot_be_written_is_named(model, tmp_path, monkeypatch):
    (tmp_path / "tingke").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(ModelError, match=f"Cannot write the compiled model to {tmp_path}"):
        ModelSource(model).load()


def test_compiling_clears_away_what_has_gone_unused_for_a_month(model, own_settings, tmp_path):
    cache = tmp_path / "cache" / "tingke" / "compiled"
    for name in ("old", "recent"):
        (cache / name / "int8").mkdir(parents=True)
    os.utime(cache / "old", (0, 0))
    ModelSource(model).load()
    assert [(cache / name).exists() for name in ("old", "recent")] == [False, True]
