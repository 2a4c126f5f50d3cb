"""A forward, through `tingke serve`, Redis and `tingke worker`, to the shipped model and back."""

import json
from asyncio import to_thread
from contextlib import closing
from http.client import HTTPConnection

import psutil

from tests.intake.pages import screenshot_of
from tests.processes.launch import Deployment
from tests.processes.site import eventually, told
from tests.rigs.telegram import TelegramRig

ROTTEN = "发货倒是快，打开一看橘子烂了一小半"
ALICES_OWN = "等了八天才到，客服一直不理人"
PICTURED = ("芒果又香又甜，下次还来", "苹果个头太小，不值这个价")
PRIVATE_WORDS = ("橘子", "八天", "芒果")


def heavy_libraries(process):
    mapped = " ".join(region.path for region in psutil.Process(process.pid).memory_maps())
    return {name for name in ("torch", "onnxruntime") if f"/{name}/" in mapped}


async def open_shop(machine, rig, person):
    code = (await to_thread(machine.tingke, "invite")).stdout.strip()
    await rig.say(person, f"/join {code}")
    await told(rig, person, "/help")
    return code


async def test_a_forwarded_review_gets_its_answer(shipped, tmp_path):
    async with TelegramRig() as rig:
        with Deployment(tmp_path, TINGKE_LOG_LEVEL="debug", **rig.environment()) as machine:
            machine.redis()
            bot = machine.serve()
            codes = [await open_shop(machine, rig, person) for person in ("alice", "bob")]

            # With no worker, the answer waits.
            await rig.forward("alice", ROTTEN)
            await to_thread(bot.says, "No worker serves live")
            assert await to_thread(machine.metric, "tingke_backlog_age_seconds") > 2
            assert (await to_thread(machine.health))["healthy"] is False
            with closing(HTTPConnection(machine.settings["TINGKE_MONITOR"])) as probe:
                probe.request("HEAD", "/healthz")
                assert probe.getresponse().status == 503
            worker = machine.worker()
            answer = await told(rig, "alice", "#1")
            assert answer.startswith("🔴 差评 #1\n• 新鲜度 › 腐烂坏果：「")
            assert "烂了" in answer
            assert await to_thread(machine.metric, "tingke_cache_hits_total") == 0

            # A second shop's comes from the cache, and is no repeat of the first's.
            await rig.forward("bob", ROTTEN)
            assert await told(rig, "bob", "#1") == answer
            assert await eventually(lambda: machine.metric("tingke_cache_hits_total")) == 1
            described = {
                "model": shipped.name,
                "device": shipped.runtime.device,
                "precision": shipped.runtime.precision,
            }
            assert await to_thread(machine.metric, "tingke_worker_info", **described) == 1

            await rig.say("alice", ALICES_OWN)
            await told(rig, "alice", "差评 #2")
            for person, sees_it in (("alice", True), ("bob", False)):
                await rig.say(person, "/complaints")
                listing = await told(rig, person, "#1")
                assert (listing.count("#1"), "#2" in listing) == (1, sees_it)

            await rig.send_picture("bob", screenshot_of(*PICTURED))
            await told(rig, "bob", "读到 2 条评价")
            exported = map(json.loads, (await to_thread(machine.tingke, "export", "--json")).stdout.splitlines())
            assert sorted((row["shop"], row["text"], row["model"]) for row in exported) == sorted(
                (shop, text, shipped.name)
                for shop, texts in {1: (ROTTEN, ALICES_OWN), 2: (ROTTEN, *PICTURED)}.items()
                for text in texts
            )

            if psutil.LINUX:
                assert heavy_libraries(worker)
                assert not heavy_libraries(bot)
            in_redis = b"".join(key + held for key, held in machine.in_redis().items())
            assert shipped.name.encode() in in_redis
            assert [await to_thread(process.stop) for process in (bot, worker)] == [0, 0]

            words = [form for word in PRIVATE_WORDS for form in (word, json.dumps(word).strip('"'))]
            assert [word for word in words if word.encode() in in_redis] == []
            secrets = (rig.token.partition(":")[2], machine.redis_password, *codes, *words)
            assert [secret for secret in secrets if secret in machine.logs()] == []
