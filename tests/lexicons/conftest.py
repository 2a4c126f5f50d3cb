import os
from pathlib import Path

import pytest

from tests.needs import missing


@pytest.fixture(scope="session")
def pkuseg_model():
    return Path(os.environ.get("TINGKE_PKUSEG_MODEL") or missing("pkuseg's model, named by TINGKE_PKUSEG_MODEL"))
