import asyncio
import sys
from itertools import count
from pathlib import Path

import pytest

from bot.adapters.contract import Moved, Unavailable, Wait
from bot.domain.messages import Outgoing
from tests.rigs.telegram import TelegramRig
from tests.rigs.telegram_session import listening, telegram_session, until

NEVER_COMMITS = """
import asyncio, sys
from bot.adapters.telegram import TelegramAdapter

class Inbox:
    async def receive(self, message):
        print("received", flush=True)
        await asyncio.Event().wait()

async def main():
    adapter = TelegramAdapter(sys.argv[1], api_url=sys.argv[2], proxy=None, menu=())
    await adapter.connect()
    await adapter.listen(Inbox())

asyncio.run(main())
"""


@pytest.fixture
async def bot():
    async with telegram_session() as session:
        yield session


def texts(messages):
    return [message.text for message in messages]


async def test_a_slow_chat_holds_up_itself_and_the_offset_but_no_other_chat(bot):
    gate = bot.gates["慢"] = asyncio.Event()
    await bot.rig.say("alice", "慢")
    await bot.entered["慢"].wait()
    await bot.rig.say("alice", "其后")
    await bot.rig.say("bob", "快")
    assert (await bot.next()).text == "快"
    assert len(bot.rig.api.updates) == 3

    gate.set()
    assert texts(await bot.rest()) == ["慢", "其后"]


async def test_a_backlog_of_several_polls_arrives_once_and_in_order():
    async with TelegramRig() as rig:
        sent = [await rig.say(f"merchant{number % 3}", f"第 {number} 条") for number in range(250)]
        async with listening(rig) as bot:
            messages = await bot.rest()
    by_chat = sorted(messages, key=lambda message: message.chat.id)
    assert [message.message_id for message in by_chat] == sent[0::3] + sent[1::3] + sent[2::3]


@pytest.mark.parametrize("killed_while", ["polling", "committing"])
async def test_a_killed_process_loses_nothing(killed_while):
    async with TelegramRig() as rig:
        command = (sys.executable, "-c", NEVER_COMMITS, rig.token, rig.url)
        process = await asyncio.create_subprocess_exec(
            *command, cwd=Path(__file__).parents[2], stdout=asyncio.subprocess.PIPE
        )
        try:
            await rig.listening()
            if killed_while == "committing":
                await rig.say("bob", "太酸")
                assert (await process.stdout.readline()).strip() == b"received"
        finally:
            process.kill()
            await process.communicate()
        if killed_while == "polling":
            await rig.say("bob", "太酸")
        async with listening(rig) as bot:
            assert texts(await bot.rest()) == ["太酸"]


async def test_update_ids_may_start_again_lower(bot):
    await bot.rig.say("bob", "上周")
    await bot.rest()
    bot.rig.api.update_ids = count(7)
    await bot.rig.say("bob", "本周")
    assert texts(await bot.rest()) == ["本周"]


async def test_an_empty_poll_drops_the_offset(bot):
    await bot.rig.say("bob", "上周")
    await bot.rest()
    polls = len(bot.rig.api.requests)
    bot.rig.api.time_out_poll()
    await until(lambda: len(bot.rig.api.requests) > polls)
    assert "offset" not in bot.rig.api.requests[-1][1]


@pytest.mark.parametrize(
    "odd",
    [
        {},
        {"some_future_update": {"id": 1}},
        {"message": {"text": "秘密"}},
        {"message": "秘密"},
        {"callback_query": {"id": "1"}},
        {"message": {"message_id": 1, "date": 10**30, "chat": {"id": 1, "type": "private"}, "text": "秘密"}},
    ],
)
async def test_an_odd_update_is_passed_over(bot, odd, caplog):
    await bot.rig.say("bob", "之前")
    bot.rig.api.push(checked=False, **odd)
    await bot.rig.say("bob", "之后")
    assert texts(await bot.rest()) == ["之前", "之后"]
    assert "秘密" not in caplog.text


async def test_a_review_survives_a_quoted_message_that_cannot_be_parsed(bot):
    message = bot.rig.chat("bob").add(bot.rig.user("bob"), text="太酸\ud83c", reply_to_message={"poll": {}})
    bot.rig.api.push(checked=False, message=message)
    assert texts(await bot.rest()) == ["太酸?"]


async def test_a_move_comes_between_the_old_chats_messages_and_the_new_ones(bot):
    old, gate = bot.address("group"), asyncio.Event()
    bot.gates["之前"] = gate
    await bot.rig.say("alice", "之前", in_group=True)
    await bot.rig.migrate()
    await bot.rig.say("alice", "之后", in_group=True)
    await bot.rig.say("bob", "别处")
    assert (await bot.next()).text == "别处"

    gate.set()
    before, told_by_old, told_by_new, after = await bot.rest()
    assert told_by_old == told_by_new == (old, bot.address("group"))
    assert (before.chat, after.chat) == told_by_old
    assert await before.sender_runs_group()


async def test_messages_that_wait_follow_a_move_that_a_reply_finds(bot):
    old, gate = bot.address("group"), asyncio.Event()
    bot.gates["下载中"] = gate
    await bot.rig.say("alice", "下载中", in_group=True)
    await bot.rig.say("alice", "排队中", in_group=True)
    await bot.entered["下载中"].wait()
    await bot.rig.migrate(announce=False)
    with pytest.raises(Moved):
        await bot.adapter.send(Outgoing(old, "差评"))

    gate.set()
    new = bot.address("group")
    heard = [event if event == (old, new) else (event.chat, event.text) for event in await bot.rest()]
    assert heard == [(old, "下载中"), (old, new), (new, "下载中"), (old, new), (new, "排队中")]


async def test_a_supergroups_ids_repeat_none_of_the_old_groups(bot):
    await bot.rig.say("alice", "之前", in_group=True)
    await bot.rig.migrate(announce=False)
    await bot.rig.say("alice", "之后", in_group=True)
    assert len({message.message_id for message in await bot.rest()}) == 2


async def test_a_second_poller(bot):
    await bot.rig.listening()
    async with listening(bot.rig):
        with pytest.raises(Wait, match="another poller or a webhook"):
            await bot.listener


@pytest.mark.parametrize(
    ("status", "description"),
    [(401, "Unauthorized"), (400, "Bad Request: odd"), (403, "Forbidden"), (404, "Not Found"), (502, "Bad Gateway")],
)
async def test_a_failed_poll_is_an_outage(status, description):
    async with TelegramRig() as rig:
        rig.api.refuse_next("getUpdates", status, description)
        async with listening(rig) as bot:
            with pytest.raises(Unavailable):
                await bot.listener


async def test_an_outage_loses_neither_messages_nor_attachments():
    async with TelegramRig() as rig:
        adapter = rig.adapter()
        async with listening(rig, adapter) as bot:
            await rig.send_file("bob", "a.csv", b"reviews")
            [earlier] = await bot.rest()
            await rig.go_down()
            with pytest.raises(Unavailable):
                await bot.listener
        await rig.say("bob", "太酸")
        await rig.come_back()
        async with listening(rig, adapter) as bot:
            assert texts(await bot.rest()) == ["太酸"]
            assert await earlier.attachments[0].download() == b"reviews"
