"""The operators' gateway in gateway/, with Wechaty's mock puppet."""

import asyncio
import json
import os
import shutil
import signal
import stat
import subprocess
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from bot.adapters.contract import Unavailable
from bot.adapters.wechaty import WechatyAdapter
from tests.needs import free_port, program
from tests.rigs.bot import Bot, soon
from tests.rigs.wechaty import FOLDER, TOKEN, make_certificate, node_modules

GATEWAY = Path(__file__).parents[2] / "gateway"
# An operator's puppet: the mock, which logs in, stores that, reports an error and hears one message.
# On SIGUSR2 it hears another, and then forgets both. Like wechat4u, it erases its login when it is stopped.
PUPPET = """
import { PuppetMock } from 'wechaty-puppet-mock'
export default class extends PuppetMock {
  async onStop () {
    await this.memory.delete('session')
    await this.memory.save()
  }

  async onStart () {
    await this.memory.set('session', 'scanned')
    await this.memory.save()
    const [me, buyer] = this.mocker.createContacts(2)
    this.mocker.login(me)
    this.emit('error', new Error('a trifle'))
    buyer.say('桃子很甜').to(me)
    process.on('SIGUSR2', () => {
      buyer.say('盒子破了').to(me)
      setImmediate(() => {
        this.mocker.cacheMessagePayload.clear()
        this.cache.message.clear()
        console.log('Forgotten')
      })
    })
  }
}
"""


@pytest.fixture
def command(tmp_path):
    """It borrows the rig's packages, which are the same ones and the mock."""
    node = program("node")
    (tmp_path / "node_modules").symlink_to(node_modules())
    return [node, "--no-deprecation", shutil.copy(GATEWAY / "gateway.mjs", tmp_path)]


@pytest.fixture
def settings(tmp_path):
    certificate, key = make_certificate(tmp_path)
    (puppet := tmp_path / "puppet.mjs").write_text(PUPPET, encoding="utf-8")
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "TMPDIR": str(tmp_path),
        "WECHATY_PUPPET": puppet.as_uri(),
        "WECHATY_TOKEN": TOKEN,
        "WECHATY_PORT": str(free_port()),
        "WECHATY_TLS_CERT": str(certificate),
        "WECHATY_TLS_KEY": str(key),
    }


@asynccontextmanager
async def serving(command, settings):
    """Yields the gateway's process, and a function that makes adapters for it."""
    endpoint = f"127.0.0.1:{settings['WECHATY_PORT']}"
    process = await asyncio.create_subprocess_exec(
        *command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    try:
        await soon(process.stdout.readuntil(f"Listening at {endpoint} with TLS".encode()))
        yield process, lambda: WechatyAdapter(endpoint, TOKEN, tls=True, ca=Path(settings["WECHATY_TLS_CERT"]))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def once_vacant(start):
    """The gateway takes a moment to see its last listener leave."""
    async with asyncio.timeout(30):
        while True:
            with suppress(Unavailable):
                return await start()
            await asyncio.sleep(0.05)


async def test_it_keeps_a_message_for_the_next_bot_even_if_the_last_had_just_read_it(command, settings, caplog):
    async with serving(command, settings) as (process, adapter):
        doctor = adapter()
        await doctor.connect()  # which starts the puppet, and so is told of the first message
        await doctor.disconnect()
        process.send_signal(signal.SIGUSR2)
        await soon(process.stdout.readuntil(b"Forgotten"))
        bot = Bot(adapter())
        await once_vacant(bot.start)
        first = [await bot.next() for _ in range(2)]
        assert [message.text for message in first] == ["桃子很甜", "盒子破了"]
        await bot.stop()

        await once_vacant(bot.start)
        process.send_signal(signal.SIGUSR2)
        again = [await bot.next() for _ in range(3)]
        assert again[:2] == first and again[2].text == "盒子破了"
        assert await bot.rest() == [] and "cannot deliver" not in caplog.text


async def test_it_serves_the_named_puppet_over_tls_and_keeps_its_login_private(command, settings, tmp_path):
    async with serving(command, settings) as (process, adapter):
        async with Bot(adapter()) as bot:
            assert (await bot.next()).text == "桃子很甜"
        process.terminate()
        output = (await soon(process.communicate()))[0].decode()
    assert process.returncode == 0
    assert "Logged in" in output and "a trifle" in output
    assert TOKEN not in output and "桃子" not in output
    (login,) = (tmp_path / ".tingke-gateway").iterdir()
    assert "scanned" in login.read_text() and stat.S_IMODE(login.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("setting", "value"), [("WECHATY_TOKEN", "short"), ("WECHATY_TLS_KEY", ""), ("WECHATY_PUPPET", "")]
)
def test_it_will_not_start_on_a_missing_or_weak_setting(command, settings, setting, value):
    ended = subprocess.run(command, env=settings | {setting: value}, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2 and ended.stderr.startswith(f"{setting} must")


def test_it_locks_the_packages_that_the_tests_run_and_names_no_registry():
    shipped, tested = (
        json.loads((folder / "package-lock.json").read_bytes())["packages"] for folder in (GATEWAY, FOLDER)
    )
    assert [path for path in shipped if path and shipped[path]["version"] != tested.get(path, {}).get("version")] == []
    assert not any("resolved" in package for package in (*shipped.values(), *tested.values()))
