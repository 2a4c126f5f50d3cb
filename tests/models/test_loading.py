import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from safetensors.numpy import load_file, save_file

from lexicons import segmenting
from lexicons.segmenting import SegmenterName
from models import fingerprints
from models.card import CARD_FILE, DICTIONARY_FILE, FORMAT, MODEL_FILES, WEIGHTS_FILE
from models.errors import ModelError
from models.loading import ModelSource


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "copy")


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def test_a_newer_format_is_refused_and_left_untouched(copy):
    edit(copy / CARD_FILE, format=FORMAT + 1, shape="of a kind that is yet to come")
    before = {path: path.read_bytes() for path in copy.iterdir()}
    with pytest.raises(ModelError, match="newer tingke"):
        ModelSource(copy).load()
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


@pytest.mark.parametrize("name", MODEL_FILES)
def test_a_missing_file_is_named(copy, name):
    (copy / name).unlink()
    with pytest.raises(ModelError, match=name):
        ModelSource(copy).load(exact=True)


@pytest.mark.parametrize("exact", [True, False])
def test_weights_that_were_cut_short_are_named(copy, own_settings, exact):
    os.truncate(copy / WEIGHTS_FILE, 5_000)
    with pytest.raises(ModelError, match=WEIGHTS_FILE):
        ModelSource(copy).load(exact=exact)


def test_a_folder_that_is_no_base_is_named(model, tmp_path):
    with pytest.raises(ModelError, match=r"is no base model.*TINGKE_BASE_MODEL"):
        ModelSource(model, base_folder=tmp_path).load()


def test_the_fingerprint_changes_with_all_that_shapes_an_answer(copy, cascade, monkeypatch):
    source = ModelSource(copy)
    seen = [source.load(exact=True).fingerprint]
    assert seen == [cascade.fingerprint]

    weights = load_file(copy / WEIGHTS_FILE)
    save_file(weights | {"classifier.bias": weights["classifier.bias"] + 1}, copy / WEIGHTS_FILE)
    seen.append(source.load(exact=True).fingerprint)
    edit(copy / DICTIONARY_FILE, weights={"糖心": 1})
    seen.append(source.load(exact=True).fingerprint)
    edit(copy / CARD_FILE, ratio_threshold=2)
    seen.append(source.load(exact=True).fingerprint)
    monkeypatch.setattr(segmenting, "_pkuseg", lambda _: list)  # its model is a download, and plays no part here
    seen.append(replace(source, segmenter=SegmenterName.PKUSEG).load(exact=True).fingerprint)
    assert len(set(seen)) == 5


@pytest.mark.parametrize("changed", ["models/decoding.py", "lexicons/normalise.py", "lexicons/words/negators.txt"])
def test_the_fingerprint_changes_with_the_code_and_the_name_does_not(model, cascade, tmp_path, monkeypatch, changed):
    for package in ("models", "lexicons"):
        shutil.copytree(fingerprints.ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("shipped"))
    monkeypatch.setattr(fingerprints, "ROOT", tmp_path)
    assert ModelSource(model).load(exact=True).fingerprint == cascade.fingerprint
    (tmp_path / changed).write_bytes((tmp_path / changed).read_bytes() + b"\n")
    after = ModelSource(model).load(exact=True)
    assert (after.name, after.fingerprint == cascade.fingerprint) == (cascade.name, False)


def test_a_failed_download_says_what_to_set(tmp_path):
    """In a process of its own, since the hub's client reads its address on import."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as empty_hub:
        Thread(target=empty_hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{empty_hub.server_port}", "HF_HOME": str(tmp_path / "hub")}
        command = [sys.executable, "-c", "from models.base import locate_base; locate_base('some/bert')"]
        finished = subprocess.run(command, env=settings | {"HOME": str(tmp_path)}, capture_output=True, text=True)
        empty_hub.shutdown()
    message = finished.stderr.splitlines()[-1]
    assert all(part in message for part in ("ModelError", "some/bert", "HF_ENDPOINT", "TINGKE_BASE_MODEL"))
