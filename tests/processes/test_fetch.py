"""`tingke fetch`, with all that it would download cached already."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from models.card import SHIPPED


def test_its_copy_and_its_settings_are_all_that_an_offline_machine_needs(machine, shipped, pkuseg_model):
    downloads = machine.folder / "downloads"
    downloads.mkdir()
    (downloads / "spacy_ontonotes.zip").touch()
    (downloads / "spacy_ontonotes").symlink_to(pkuseg_model)
    own_model = shutil.copytree(SHIPPED, machine.folder / "own")
    online = {"TINGKE_SEGMENTER": "pkuseg", "TINGKE_PKUSEG_MODEL": None, "TINGKE_MODEL": own_model}
    fetched = machine.tingke("fetch", "carried", PKUSEG_HOME=downloads, HF_HUB_OFFLINE=1, **online)
    assert fetched.returncode == 0, fetched.stderr
    settings = dict(line.split("=") for line in fetched.stdout.splitlines())
    assert settings.keys() == {"TINGKE_BASE_MODEL", "TINGKE_MODEL", "TINGKE_PKUSEG_MODEL", "TINGKE_SEGMENTER"}
    carried = machine.folder / "carried"
    assert all(Path(value).parent == carried for name, value in settings.items() if name.endswith("MODEL"))
    assert not any(path.is_symlink() for path in carried.rglob("*"))

    shutil.rmtree(own_model)
    bare = {"HF_HOME": machine.folder / "empty", "HF_HUB_CACHE": machine.folder / "empty", "HF_HUB_OFFLINE": 1}
    answered = machine.tingke("analyze", "--json", "--text", "橘子烂了一小半", **bare, **settings)
    assert json.loads(answered.stdout)["model"] == shipped.name, answered.stderr
    shutil.rmtree(carried)  # half a gigabyte, which pytest would keep


def test_it_writes_over_nothing(machine):
    ended = machine.tingke("fetch", machine.folder)
    assert (ended.returncode, ended.stderr) == (1, f"tingke: {machine.folder} exists. Name a new folder.\n")


def test_the_command_line_imports_nothing_heavy_before_it_is_asked_to():
    listing = [sys.executable, "-c", "import sys, bot.cli.app; print(*sys.modules)"]
    loaded = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    assert {"torch", "onnxruntime", "huggingface_hub", "celery", "redis", "sqlalchemy"}.isdisjoint(loaded)
