"""A wrong or missing setting gives one line that names it."""

import socket
import sys
from asyncio import to_thread

import pytest

from bot.cli.app import main
from tests.processes.launch import Deployment
from tests.rigs.telegram import TelegramRig


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        *(
            (name, value, name)
            for name, value in (
                ("ACCESS", "anyone"),
                ("LANGUAGE", "fr"),
                ("TIMEZONE", "Asia/Beijing"),
                ("WECHATY_TLS", "perhaps"),
                ("WECHATY_CA", "nowhere.crt"),
                ("MODEL", "nowhere"),
                ("BASE_MODEL", "nowhere"),
                ("PKUSEG_MODEL", "nowhere"),
                ("SEGMENTER", "jieba2"),
                ("THREADS", "0"),
                ("REDIS_URL", "hunter2@localhost:6379"),
                ("REDIS_URL", "redis://:hunter2/x@localhost"),
                ("MONITOR", "9642"),
                ("LOG_LEVEL", "loud"),
            )
        ),
        ("WECOM_SECRET", "hunter2", "WECOM_BOT_ID"),
        ("WECOM_BOT_ID", "bot", "WECOM_SECRET"),
        ("WECHATY_TOKEN", "hunter2", "WECHATY_ENDPOINT"),
        ("WECHATY_ENDPOINT", "gateway:8788", "WECHATY_TOKEN"),
        ("TELEGRAM_TOKN", "hunter2", "TELEGRAM_TOKEN"),
    ],
)
def test_one_that_is_wrong_on_its_face(monkeypatch, name, value, named):
    monkeypatch.setenv(f"TINGKE_{name}", value)
    monkeypatch.setattr(sys, "argv", ["tingke", "serve"])
    with pytest.raises(SystemExit, match=rf"^tingke: .*TINGKE_{named}\b.*$") as ended:
        main()
    assert "hunter2" not in ended.value.code


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("serve", "TELEGRAM_TOKEN", None),
        ("serve", "TELEGRAM_TOKEN", "7000001:hunter2"),
        ("serve", "HOME", "{file}"),
        ("serve", "MONITOR", "127.0.0.1:{taken}"),
        ("serve", "REDIS_URL", "redis://:hunter2@127.0.0.1:{redis}"),
        ("worker", "REDIS_URL", "redis://:hunter2@127.0.0.1:{redis}"),
        ("worker", "REDIS_URL", None),
        ("worker", "MODEL", "{folder}"),
    ],
)
async def test_one_that_proves_wrong_at_the_start(tmp_path, command, name, value):
    async with TelegramRig() as rig:
        with (
            Deployment(tmp_path, TINGKE_LOG_LEVEL="warning", **rig.environment()) as machine,
            socket.create_server(("127.0.0.1", 0)) as taken,
        ):
            places = {"file": machine.redis().log_file, "folder": tmp_path, "redis": machine.redis_port}
            value = value and value.format(taken=taken.getsockname()[1], **places)
            ended = await to_thread(machine.tingke, command, **{f"TINGKE_{name}": value})
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == (78 if name == "TELEGRAM_TOKEN" and value else 1)
    assert line.startswith("tingke: ")
    assert f"TINGKE_{name}" in line
    assert "hunter2" not in line
