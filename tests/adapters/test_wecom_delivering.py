"""From WeCom's callbacks to the inbox: in order, and with nothing lost."""

import asyncio

import pytest

from bot.adapters.contract import Unavailable
from bot.domain.messages import Address, Outgoing
from tests.rigs.bot import HOLD, Bot, soon
from tests.rigs.wecom_session import rig as rig
from tests.rigs.wecom_session import running


async def test_a_busy_chat_keeps_its_order_and_holds_up_nothing_else(rig):
    async with running(rig, heartbeat=0.01) as bot:
        texts = [HOLD, *(f"第 {number} 条" for number in range(100))]
        for text in texts:
            await rig.say("alice", text)
        await rig.say("bob", "我先来")
        await bot.answer(await bot.next(), "好")
        assert (await rig.seen("bob")).text == "好"
        rig.server.commands.clear()
        async with asyncio.timeout(30):
            while rig.server.commands.count("ping") < 3:
                await asyncio.sleep(0.01)
        bot.release.set()
        assert [(await bot.next()).text for _ in texts] == texts


async def test_what_was_received_is_delivered_while_wecom_is_down_and_delays_no_reconnecting(rig):
    async with running(rig, shutdown=60) as bot:
        await rig.say("alice", HOLD)
        await rig.say("alice", "第二条")
        await rig.go_down()
        with pytest.raises(Unavailable):
            await soon(bot.listening)
        await soon(bot.adapter.disconnect())
        bot.release.set()
        assert [(await bot.next()).text for _ in range(2)] == [HOLD, "第二条"]


async def test_stopping_waits_for_the_messages_in_hand(rig):
    async with running(rig, shutdown=30) as bot:
        await rig.say("alice", HOLD)
        await rig.say("alice", "第二条")
        await soon(bot.holding.wait())
        bot.listening.cancel()
        while rig.server.subscribed.is_set():
            await asyncio.sleep(0.01)
        bot.release.set()
        assert [(await bot.next()).text for _ in range(2)] == [HOLD, "第二条"]


async def test_a_delivery_that_was_cut_short_is_made_at_the_next_listen(rig):
    async with running(rig, shutdown=0) as bot:
        await rig.say("alice", HOLD)
        await soon(bot.holding.wait())
        await bot.stop()
        bot.release.set()
        await bot.start()
        assert (await bot.next()).text == HOLD


async def test_a_message_that_arrives_before_listening_is_kept(rig):
    bot = Bot(rig.adapter())
    await bot.adapter.connect()
    await rig.say("alice", "来早了")
    await bot.adapter.send(Outgoing(Address("wecom", "alice"), "好"))  # acknowledged after the message is read
    bot.listening = asyncio.create_task(bot.adapter.listen(bot))
    assert (await bot.next()).text == "来早了"
    await bot.stop()
