"""No error's message reaches a service's log, since it might quote a review."""

import subprocess
import sys

import pytest

from tests.processes.launch import ROOT

SCRIPT = """
import asyncio, logging, sys, threading
from bot.cli.logs import set_up_logging

def fail(text=sys.argv[1]):
    raise ValueError(text)

async def task():
    fail()

async def main():
    {}
    await asyncio.sleep(0.01)

set_up_logging("debug", stamped=True)
asyncio.run(main())
"""


@pytest.mark.parametrize(
    "failing",
    [
        "fail()",
        "asyncio.create_task(task())",
        "asyncio.get_running_loop().call_soon(fail, sys.argv[1])",
        "threading.Thread(target=fail).start()",
    ],
)
def test_an_error_that_nothing_catches_is_logged_without_its_message(failing):
    command = [sys.executable, "-c", SCRIPT.format(failing), "a buyer's words"]
    logged = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    assert "in fail" in logged
    assert "ValueError" in logged
    assert "buyer" not in logged
