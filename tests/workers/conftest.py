import pytest

from tests.processes.launch import Deployment


@pytest.fixture
def machine(tmp_path):
    """With Redis running."""
    with Deployment(tmp_path) as deployment:
        deployment.redis()
        yield deployment
