"""Connecting to the WeCom stand-in, recovering, and keeping secrets."""

import asyncio
import logging
import traceback
from importlib.util import find_spec

import pytest

from bot.adapters.contract import Misconfigured, Rejected, Unavailable, Wait
from bot.adapters.wecom import WecomAdapter
from bot.adapters.wecom.protocol import Timeouts
from bot.domain.messages import Address, Outgoing
from tests.rigs.bot import HOLD, soon
from tests.rigs.wecom import text_of
from tests.rigs.wecom_server import BOT_ID, NOT_SUBSCRIBED, SECRET
from tests.rigs.wecom_session import PNG, running
from tests.rigs.wecom_session import bot as bot
from tests.rigs.wecom_session import hello as hello
from tests.rigs.wecom_session import rig as rig


async def test_wrong_credentials_name_the_settings(rig):
    adapter = WecomAdapter(BOT_ID, "mistyped", url=rig.server.url)
    with pytest.raises(Misconfigured, match="TINGKE_WECOM_SECRET"):
        await adapter.connect()
    await adapter.disconnect()


@pytest.mark.parametrize("url", ["", "http://127.0.0.1", "ws://127.0.0.1:port"])
async def test_an_address_that_is_no_websocket_names_the_setting(url):
    with pytest.raises(Misconfigured, match="TINGKE_WECOM_URL"):
        await WecomAdapter(BOT_ID, SECRET, url=url).connect()


@pytest.mark.parametrize(("code", "error"), [(-1, Unavailable), (45009, Wait), (123456, Unavailable)])
async def test_other_refusals_are_worth_another_try(rig, code, error):
    rig.server.refusing["aibot_subscribe"] = code
    with pytest.raises(error, match=str(code)):
        await rig.adapter().connect()


async def test_an_unanswered_subscription_ends_at_the_deadline(rig):
    rig.server.ignoring.add("aibot_subscribe")
    with pytest.raises(Unavailable):
        await soon(rig.adapter(timeouts=Timeouts(answer=0.3)).connect())


async def test_a_socks_proxy_that_cannot_be_used_is_named(rig, monkeypatch):
    if find_spec("python_socks"):
        pytest.skip("python-socks is installed")
    monkeypatch.setenv("ws_proxy", f"socks5h://127.0.0.1:{rig.server.port}")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(Misconfigured, match="SOCKS"):
        await rig.adapter().connect()


async def test_nothing_is_sent_without_a_connection(rig):
    with pytest.raises(Unavailable):
        await rig.adapter().send(Outgoing(Address("wecom", "alice"), "在吗"))


async def test_no_task_outlives_the_adapter(rig):
    before = asyncio.all_tasks()
    async with running(rig, shutdown=0) as bot:
        await rig.say("alice", HOLD)
        await soon(bot.holding.wait())
    await rig.go_down()
    assert asyncio.all_tasks() <= before


async def test_it_recovers_from_a_clean_close(rig, bot):
    await rig.server.close_cleanly()
    await recovers(rig, bot)


async def test_it_recovers_from_an_outage(rig, bot):
    await rig.go_down()
    with pytest.raises(Unavailable, match="cannot be reached"):
        await rig.adapter().connect()
    await rig.come_back()
    await recovers(rig, bot)


async def test_it_recovers_from_lost_heartbeats(rig):
    rig.server.ignoring.add("ping")
    async with running(rig, heartbeat=0.01, answer=1) as bot:
        await asyncio.wait([bot.listening], timeout=30)
        assert rig.server.commands.count("ping") == 2
        rig.server.ignoring.clear()
        await recovers(rig, bot)


async def test_it_recovers_from_a_subscription_that_wecom_forgot(rig, bot, hello):
    rig.server.refusing["aibot_respond_msg"] = NOT_SUBSCRIBED
    with pytest.raises(Unavailable):
        await bot.answer(hello, "收到")
    rig.server.refusing.clear()
    await recovers(rig, bot)


async def test_it_comes_back_at_once_after_one_eviction_and_after_minutes_from_the_next(rig, bot):
    for pause in (0, 300):
        async with running(rig):
            with pytest.raises(Unavailable, match="another program") as eviction:
                await soon(bot.listening)
        assert (eviction.value.seconds if eviction.type is Wait else 0) == pause
        await recovers(rig, bot)


async def recovers(rig, bot):
    with pytest.raises(Unavailable):
        await soon(bot.listening)
    await bot.adapter.disconnect()
    await bot.start()
    await rig.say("bob", "还在吗")
    await bot.answer(await bot.next(), "在")
    assert (await rig.seen("bob")).text == "在"


async def test_no_secret_and_no_text_reaches_a_log_or_an_error(rig, caplog):
    for logger in ("", "websockets", "websockets.client"):
        caplog.set_level(logging.DEBUG, logger)
    with pytest.raises(Misconfigured) as refused:
        await WecomAdapter("another-bot", SECRET, url=rig.server.url).connect()
    link, words = rig.server.host(PNG), "rotten-peaches"
    async with running(rig) as bot:
        await rig.server.write(words)
        await rig.server.write({"cmd": "aibot_msg_callback", "body": text_of(words)})
        await rig.post("alice", text_of(words) | {"quote": {"msgtype": "image", "image": link}})
        message = await bot.next()
        await message.quoted.attachments[0].download()
        await bot.answer(message, words)
        rig.server.refusing["aibot_send_msg"] = 40058
        with pytest.raises(Rejected) as rejected:
            await bot.answer(message, words)
    written = "".join(
        [caplog.text, *traceback.format_exception(refused.value), *traceback.format_exception(rejected.value)]
    )
    assert "Skipped a frame" in written
    assert [secret for secret in (SECRET, words, link["aeskey"], "> TEXT") if secret in written] == []
