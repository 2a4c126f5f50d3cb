import pytest

from models.engines import choose
from models.loading import ModelSource
from tests import tiny
from tests.models.scores import TEXTS


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return tiny.make_base(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def model(tmp_path_factory, base):
    return tiny.make_model(tmp_path_factory.mktemp("model"), base)


@pytest.fixture(scope="session")
def cascade(model):
    return ModelSource(model).load(exact=True)


@pytest.fixture(scope="session")
def windows(cascade):
    return [window for text in TEXTS for window in cascade.tokeniser.windows(text)]


@pytest.fixture
def uncompiled(monkeypatch):
    """Runs the network in torch: compiling each model that a test makes would take seconds."""
    monkeypatch.setattr(choose, "fastest_engine", lambda folder, base, *_: choose.exact_engine(folder, base))


@pytest.fixture
def own_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("TINGKE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TINGKE_MODEL", str(tmp_path))  # no model, since these commands are told which
    for name in ("BASE_MODEL", "SEGMENTER"):
        monkeypatch.delenv(f"TINGKE_{name}", raising=False)
