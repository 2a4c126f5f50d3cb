"""`tingke doctor`."""

import shutil
import signal
from asyncio import to_thread
from itertools import islice
from types import SimpleNamespace

import pytest

from bot.cli.checks import State, examine
from bot.ledger.database import LEDGER_FILE, Ledger
from models.runtime import Runtime
from tests.processes.launch import PATIENCE
from tests.processes.site import eventually
from tests.rigs.telegram import TelegramRig
from tests.rigs.wechaty import WechatyRig
from tests.rigs.wecom import WecomRig
from workers.broker import Broker
from workers.runner import Queue, WorkerInfo

CPU = Runtime("cpu", "int8")


@pytest.fixture
def failures(machine):
    """The doctor's complaints by part, under the machine's settings and any changes."""

    def examined(patience=PATIENCE, **changes):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in (machine.settings | changes).items():
                patch.setenv(name, value)
            return {found.part: found.message for found in examine(patience) if found.state is State.FAILED}

    return lambda *patience, **changes: to_thread(examined, *patience, **changes)


@pytest.fixture
async def telegram(machine):
    async with TelegramRig() as rig:
        machine.settings |= rig.environment()
        yield rig


def test_a_new_machine_passes_and_is_left_as_it_was(machine, shipped):
    ended = machine.tingke("doctor", TINGKE_REDIS_URL=None)
    assert ended.returncode == 0, ended.stdout
    assert f"{shipped.name} on {shipped.runtime}" in ended.stdout
    assert not machine.home.exists()


def test_a_wrong_setting_ends_it(machine):
    ended = machine.tingke("doctor", TINGKE_THREADS="many")
    assert ended.returncode == 1
    assert ended.stdout.split()[:3] == ["FAILED", "settings", "TINGKE_THREADS"]


async def test_it_finds_a_damaged_ledger_a_full_disk_and_a_missing_model(machine, failures, monkeypatch):
    Ledger(machine.home).close()
    with (machine.home / LEDGER_FILE).open("r+b") as ledger:
        ledger.seek(-4096, 2)
        ledger.write(b"\xff" * 4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    found = await failures(TINGKE_REDIS_URL="", TINGKE_MODEL=str(machine.folder))
    assert found.keys() == {"ledger", "disk", "model"}
    assert "Restore a backup" in found["ledger"]
    assert "5 MB free" in found["disk"]
    assert "holds no model" in found["model"]


async def test_it_tells_the_faults_of_redis_and_of_its_workers_apart(machine, failures, telegram, monkeypatch):
    assert "Start Redis" in (await failures())["redis"]
    machine.redis()
    wrong = machine.redis_url.replace(machine.redis_password, "wrong")
    assert "password" in (await failures(TINGKE_REDIS_URL=wrong))["redis"]
    assert "None serves live, ocr, bulk" in (await failures())["workers"]

    monkeypatch.setattr("workers.broker._ABSENT_AFTER", PATIENCE)
    broker = Broker(machine.redis_url)
    broker.sign_in(WorkerInfo("east", "new", (Queue.LIVE, Queue.BULK), CPU))
    assert "None serves ocr" in (await failures())["workers"]
    broker.sign_in(WorkerInfo("scanner", "old", (Queue.OCR,), CPU))
    assert await failures() == {}
    broker.sign_in(WorkerInfo("west", "old", (Queue.BULK,), CPU))
    assert "east has new, west has old" in (await failures())["workers"]


def test_it_shows_each_workers_device_and_why_one_is_not_on_its_card(machine, telegram, monkeypatch):
    machine.redis()
    broker = Broker(machine.redis_url)
    broker.sign_in(WorkerInfo("east", "new", tuple(Queue), Runtime("NVIDIA T4", "float16")))
    broker.sign_in(WorkerInfo("west", "new", (Queue.BULK,), Runtime("cpu", "int8", "The card is too old.")))
    monkeypatch.setattr("workers.broker._ABSENT_AFTER", PATIENCE)
    for name, value in machine.settings.items():
        monkeypatch.setenv(name, value)
    found = islice((finding for finding in examine(PATIENCE) if finding.part == "worker"), 2)
    assert [(finding.state, finding.message) for finding in found] == [
        (State.OK, "east runs new on NVIDIA T4 in float16, for live, ocr, bulk."),
        (State.NOTE, "west runs new on cpu in int8, for bulk. The card is too old."),
    ]


async def test_it_names_the_setting_that_a_platform_refuses(failures, telegram):
    async with WecomRig() as wecom:
        found = await failures(**wecom.environment() | {"TINGKE_WECOM_SECRET": "x", "TINGKE_TELEGRAM_TOKEN": "1:x"})
    assert "TINGKE_WECOM_SECRET" in found["wecom"]
    assert "TINGKE_TELEGRAM_TOKEN" in found["telegram"]


async def test_it_does_not_wait_for_ever_for_a_login(failures):
    async with WechatyRig() as wechaty:
        await wechaty.logout()
        assert "awaits a login" in (await failures(1, **wechaty.environment()))["wechaty"]
        await wechaty.vacant()


async def test_it_asks_a_running_bot_and_leaves_its_connection_alone(machine, failures):
    async with WecomRig() as wecom, TelegramRig() as telegram:
        machine.settings |= wecom.environment()
        machine.redis()
        machine.stand_in()
        bot = machine.serve()
        await eventually(lambda: machine.health().get("healthy"))
        ended = await to_thread(machine.tingke, "doctor")
        assert ended.returncode == 0, ended.stdout
        assert "is connected" in ended.stdout
        assert "started without it" in (await failures(**telegram.environment()))["telegram"]
        assert "wecom" not in await failures(TINGKE_MONITOR="off")
        assert wecom.server.commands.count("aibot_subscribe") == 1

        await wecom.server.stop()
        await eventually(lambda: not machine.health()["healthy"])
        assert "is not connected" in (await failures())["wecom"]
        bot.send_signal(signal.SIGSTOP)
        assert "does not answer at TINGKE_MONITOR" in (await failures(0.2))["serve"]
