"""`tingke serve`, `invite` and `doctor` on 微信客服, as real processes."""

import re
import signal
from asyncio import to_thread

import pytest

from tests.processes.site import eventually, told
from tests.processes.test_doctor import failures as failures
from tests.rigs.wechat_kf import WechatKfRig
from tests.rigs.wechat_kf_server import AES_KEY, SECRET


@pytest.fixture
async def rig(machine):
    async with WechatKfRig() as rig:
        machine.settings |= rig.environment()
        machine.redis()
        machine.stand_in()
        yield rig


async def test_a_scan_joins_and_a_kill_in_mid_send_repeats_no_reply(machine, rig):
    bot = machine.serve(TINGKE_LOG_LEVEL="debug")
    await rig.listening()
    invited = await to_thread(machine.tingke, "invite")
    link = re.search(r"https://\S+", invited.stderr)[0]
    assert link.endswith(f"scene_param={invited.stdout.strip()}") and "█" in invited.stderr
    await rig.open_link("alice", link)
    await told(rig, "alice", "店铺建好了")

    rig.server.hanging.add("kf/send_msg")
    await rig.say("alice", "橙子很甜，水分也足")
    await told(rig, "alice", "好评 #1")
    await to_thread(bot.stop, signal.SIGKILL)
    rig.server.hanging.clear()
    await rig.say("alice", "桃子很甜，个头也大")
    machine.serve()
    assert "好评 #2" in (await rig.seen("alice", 120)).text
    assert rig.server.refusals == [("kf/send_msg", 95033)]
    assert not any(secret in machine.logs() for secret in (SECRET, AES_KEY, "橙子", *rig.server.access_tokens))


async def test_kills_in_mid_load_lose_and_repeat_nothing(machine, rig):
    machine.settings["TINGKE_ACCESS"] = "open"
    rig.server.page_size, rig.server.empty_pages = 7, True
    bot = machine.serve()
    await rig.listening()
    people = [f"merchant{number}" for number in range(40)]
    for wave in (people[:20], people[20:]):
        for person in wave:
            await rig.send_file(person, "评价.csv", "评价内容\n橙子很甜\n桃子很脆".encode())
        await told(rig, wave[0], "读到 2 条评价")
        await to_thread(bot.stop, signal.SIGKILL)
        bot = machine.serve()
    for person in people[1:20] + people[21:]:
        await told(rig, person, "读到 2 条评价")
    await eventually(lambda: machine.health().get("healthy") and not machine.metric("tingke_outbox"))
    assert all(rig.server.customers[person].screen.empty() for person in people)
    assert len((await to_thread(machine.tingke, "export")).stdout.splitlines()) == 2 * len(people)


async def test_the_doctor_names_each_mistake_even_while_the_bot_runs(machine, rig, failures):
    assert await eventually(lambda: machine.redis_client().dbsize())
    assert "wechat-kf" not in await failures()
    assert "KF_SECRET" in (await failures(TINGKE_WECHAT_KF_SECRET="wrong"))["wechat-kf"]
    assert "KF_AES_KEY" in (await failures(TINGKE_WECHAT_KF_AES_KEY="short"))["wechat-kf"]
    assert "KF_TOKEN is missing" in (await failures(TINGKE_WECHAT_KF_TOKEN=""))["settings"]
    rig.server.refusing = {"kf/sync_msg": 48002}
    assert "可调用接口的应用" in (await failures())["wechat-kf"]

    rig.server.refusing = {"*": 60020}
    await to_thread(machine.serve().says, "企业可信IP")
    assert "企业可信IP" in (await failures())["wechat-kf"]
    rig.server.refusing = {}
    await eventually(lambda: machine.health().get("healthy"))
    assert await failures() == {}
    await rig.server.call_back(key=AES_KEY[::-1])
    assert "KF_AES_KEY" in (await failures())["wechat-kf"]
