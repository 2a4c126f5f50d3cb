"""The rig that starts real processes."""

import subprocess
import sys

import pytest

from tests.needs import free_port
from tests.processes.launch import ROOT, Deployment


def test_two_test_runs_at_once_never_share_a_port():
    ours = {free_port() for _ in range(3)}
    asking = "from tests.needs import free_port; print(*(free_port() for _ in range(300)))"
    theirs = subprocess.check_output([sys.executable, "-c", asking], cwd=ROOT, text=True)
    assert ours.isdisjoint(map(int, theirs.split()))


def test_a_failure_carries_the_logs(tmp_path):
    with pytest.raises(TimeoutError, match="exit status 1\nlast words"), Deployment(tmp_path) as machine:
        machine.start("quitter", sys.executable, "-c", "exit('last words')").wait()
        raise TimeoutError
