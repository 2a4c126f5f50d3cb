import pytest

from tests.lexicons.conftest import pkuseg_model  # noqa: F401
from tests.processes.launch import Deployment


@pytest.fixture
def machine(tmp_path):
    with Deployment(tmp_path) as deployment:
        yield deployment
        print(deployment.report())  # pytest shows it if the test has failed
