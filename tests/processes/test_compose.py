"""docker-compose.yml as Compose reads it, and its services' own commands and health checks, run with no container."""

import json
import os
import shutil
import subprocess
from asyncio import to_thread

from bot.settings import Settings, variable
from tests.adapters.test_wechaty_gateway import command, settings  # noqa: F401
from tests.needs import program
from tests.processes.launch import PATIENCE, ROOT, TINGKE
from tests.processes.site import eventually, told
from tests.rigs.telegram import TelegramRig


def compose(folder, *options, **filled_in):
    """With .env made from .env.example, as the manual says."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    lines = (ROOT / ".env.example").read_text().splitlines() + [f"{name}={value}" for name, value in filled_in.items()]
    (folder / ".env").write_text("\n".join(lines))
    reading = [program("docker-compose"), *options, "config", "--format", "json"]
    return subprocess.run(reading, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)


def services(folder, *options, **filled_in):
    read = compose(folder, *options, **{"REDIS_PASSWORD": "secret"} | filled_in)
    assert (read.returncode, read.stderr) == (0, "")
    return json.loads(read.stdout)["services"]


def is_healthy(service, environment, folder, *options):
    form, first, *rest = service["healthcheck"]["test"]
    check = ["sh", "-c", first] if form == "CMD-SHELL" else [first, *options, *rest]
    return subprocess.run(check, env=environment, cwd=folder, capture_output=True, timeout=PATIENCE).returncode == 0


def test_it_asks_for_a_password_and_for_nothing_of_an_unused_profile(tmp_path):
    assert "REDIS_PASSWORD" in compose(tmp_path).stderr
    assert services(tmp_path).keys() == {"bot", "redis", "fetch", "worker"}


def test_no_download_from_github_is_needed_unless_pkuseg_is_asked_for(tmp_path):
    for chosen, filled_in in {"rjieba": {}, "pkuseg": {"TINGKE_SEGMENTER": "pkuseg"}}.items():
        every = services(tmp_path, **filled_in)
        assert {every[name]["environment"]["TINGKE_SEGMENTER"] for name in ("bot", "fetch", "worker")} == {chosen}


def test_no_service_is_exposed_and_only_the_bot_has_the_platforms_secrets(tmp_path):
    secrets = {"TINGKE_TELEGRAM_TOKEN": "for-telegram", "TINGKE_WECHATY_TOKEN": "for-wechaty"}
    every = services(tmp_path, "--profile", "*", HF_ENDPOINT="http://mirror", WECHATY_PUPPET="a-puppet", **secrets)
    for name, service in every.items():
        assert not service.keys() & {"container_name", "privileged"}
        assert [port["host_ip"] for port in service.get("ports", ())] == ["127.0.0.1"] * (name == "bot")
        assert service["restart"] == ("no" if name == "fetch" else "unless-stopped")
        assert ("for-telegram" in str(service)) == (name == "bot")
        assert ("for-wechaty" in str(service)) == (name in ("bot", "gateway"))
        ours = {setting for setting in service["environment"] if setting.startswith("TINGKE_")}
        assert ours <= set(map(variable, Settings.model_fields))
    assert every["fetch"]["environment"]["HF_ENDPOINT"] == "http://mirror"
    assert every["gateway"]["build"]["args"] == {"PUPPET": "a-puppet"}
    on_gpu, on_cpu = every["gpu-worker"], every["worker"]
    assert f" AS {on_gpu['build']['target']}\n" in (ROOT / "Dockerfile").read_text()
    assert on_gpu["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    assert all(on_gpu[key] == on_cpu[key] for key in ("command", "environment", "healthcheck", "volumes"))


def test_the_callback_of_wechat_kf_takes_its_port_only_when_it_is_used(tmp_path):
    assert "published" not in services(tmp_path)["bot"]["ports"][0]
    bot = services(tmp_path, TINGKE_WECHAT_KF_ACCOUNT="wk1")["bot"]
    (port,) = bot["ports"]
    assert (port["published"], f"0.0.0.0:{port['target']}") == ("9643", bot["environment"]["TINGKE_WECHAT_KF_LISTEN"])


async def test_the_services_answer_a_review_and_their_health_checks_tell_the_truth(machine, shipped):
    folder, port = machine.folder, str(machine.redis_port)
    async with TelegramRig() as rig:
        filled_in = {"TINGKE_ACCESS": "open", "TINGKE_MONITOR": machine.settings["TINGKE_MONITOR"]}
        filled_in |= {"REDIS_PASSWORD": machine.redis_password}
        listed = services(folder, **filled_in, **rig.environment())
        (folder / ".env").unlink()  # no container has it
        machine.settings = {"PATH": f"{TINGKE.parent}{os.pathsep}{os.environ['PATH']}"}

        def inside(name):
            """What stands for the container's network and volume is all that differs."""
            given = {setting: value for setting, value in listed[name]["environment"].items() if value is not None}
            moved = {setting: value.replace("@redis:6379", f"@127.0.0.1:{port}") for setting, value in given.items()}
            return moved | {"TINGKE_HOME": str(machine.home)}

        def start(name, *options):
            return machine.start(name, *listed[name]["command"], *options, **inside(name))

        def healthy(name):
            options = ("-p", port) if name == "redis" else ()
            return is_healthy(listed[name], machine.environment(**inside(name)), folder, *options)

        program("redis-server")
        redis = start("redis", "--bind", "127.0.0.1", "--port", port)
        await eventually(lambda: healthy("redis"))
        bot = start("bot")
        assert await to_thread(start("fetch").wait, PATIENCE) == 0
        await rig.listening()
        assert [await to_thread(healthy, name) for name in ("bot", "worker")] == [False, False]

        worker = start("worker")
        await rig.say("alice", "打开一看橘子烂了一小半")
        await told(rig, "alice", "差评 #1")
        await eventually(lambda: healthy("worker") and healthy("bot"))

        assert [await to_thread(process.stop) for process in (bot, worker, redis)] == [0, 0, 0]
        os.utime(folder / "alive", (0, (folder / "alive").stat().st_mtime - 30))
        assert not any(map(healthy, ("bot", "worker", "redis")))
        assert not [*folder.glob("*.rdb"), *folder.glob("appendonly*")]


def test_the_gateways_health_check_tells_the_truth(machine, command, settings):  # noqa: F811
    gateway = services(machine.folder, "--profile", "wechaty")["gateway"]
    assert gateway["environment"].keys() <= settings.keys()
    assert not is_healthy(gateway, settings, machine.folder)
    machine.start("gateway", *command, **settings).says("Listening")
    assert is_healthy(gateway, settings, machine.folder)
