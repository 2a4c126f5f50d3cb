import os

import pytest

from models.loading import ModelSource

# Before torch is imported. Its threads spin while they wait for each other, which is ruinous beside another test.
os.environ["OMP_NUM_THREADS"] = "1"

KEPT_SETTINGS = ("TINGKE_BASE_MODEL", "TINGKE_PKUSEG_MODEL")  # they say where downloads are, and change no result


@pytest.fixture(scope="session", autouse=True)
def no_settings_of_the_developer(tmp_path_factory):
    """A test must never reach the developer's own bot, Redis or ledger."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("TINGKE_") and name not in KEPT_SETTINGS:
                patch.delenv(name)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.chdir(tmp_path_factory.mktemp("cwd"))  # away from any .env
        yield


@pytest.fixture(scope="session")
def shipped():
    """The shipped analyser, as users get it. Loading it also downloads and compiles it for the tests' processes."""
    from bot.settings import Settings

    return ModelSource(base_folder=Settings.load().base_model).load()
