"""Replies, pushed messages and uploads to WeCom."""

import asyncio
import os

import pytest

from bot.adapters.contract import Forbidden, Rejected, Unavailable, Wait, WindowClosed
from bot.domain.messages import Document, Outgoing
from tests.rigs.wecom_server import MB, NO_PUSH_HERE, NOT_IN_GROUP, TOO_OFTEN
from tests.rigs.wecom_session import PNG, running
from tests.rigs.wecom_session import bot as bot
from tests.rigs.wecom_session import hello as hello
from tests.rigs.wecom_session import rig as rig


@pytest.mark.parametrize("chat", ["alice", "group"])
async def test_the_first_answer_is_a_reply_and_the_next_is_pushed(rig, bot, chat):
    await rig.say("alice", "汇总", in_group=chat == "group", mention=True)
    message = await bot.next()
    await bot.answer(message, "一")
    await bot.answer(message, "二")
    assert [(await rig.seen(chat)).text for _ in range(2)] == ["一", "二"]
    assert rig.server.commands == ["aibot_subscribe", "aibot_respond_msg", "aibot_send_msg"]


async def test_a_late_answer_is_pushed(rig):
    async with running(rig, reply_window=0) as bot:
        await rig.say("alice", "你好")
        await bot.answer(await bot.next(), "久等了")
    assert not (await rig.posted("alice")).is_reply


async def test_a_message_from_an_earlier_connection_can_be_answered(rig, bot, hello):
    await bot.stop()
    await bot.start()
    await bot.answer(hello, "回来了")
    assert (await rig.posted("alice")).is_reply


@pytest.mark.parametrize("code", [TOO_OFTEN, NO_PUSH_HERE])
@pytest.mark.parametrize("restarted", [False, True])
async def test_a_refused_push_answers_the_groups_last_message(rig, bot, code, restarted):
    rig.server.refusing, rig.server.takes_repeat_replies = {"aibot_send_msg": code}, True
    await rig.say("alice", "汇总", in_group=True, mention=True)
    message = await bot.next()
    await bot.answer(message, "一")
    if restarted:
        await bot.stop()
        bot.adapter = rig.adapter()
        await bot.start()
        await asyncio.sleep(0)
    await bot.adapter.send(Outgoing(message.chat, "食品安全投诉", in_group=True))
    assert [(await rig.seen("group")).text for _ in range(2)] == ["一", "食品安全投诉"]


@pytest.mark.parametrize(("code", "error"), [(TOO_OFTEN, Wait), (NO_PUSH_HERE, WindowClosed)])
async def test_an_alert_that_cannot_go_either_way_is_kept(rig, bot, hello, code, error):
    rig.server.refusing = {"aibot_send_msg": code}
    rig.server.open_callbacks.clear()
    with pytest.raises(error):
        await bot.adapter.send(Outgoing(hello.chat, "食品安全投诉"))


async def test_a_refused_reply_is_pushed(rig, bot, hello):
    rig.server.open_callbacks.clear()
    await bot.answer(hello, "收到")
    assert not (await rig.posted("alice")).is_reply


async def test_a_thread_never_takes_a_message_to_another_chat(rig, bot, hello):
    await rig.say("bob", "你好")
    await bot.adapter.send(Outgoing((await bot.next()).chat, "只给你看", thread=hello.thread))
    assert (await rig.seen("bob")).text == "只给你看"


async def test_an_unacknowledged_reply_is_left_to_the_outbox(rig):
    rig.server.ignoring.add("aibot_respond_msg")
    async with running(rig, answer=1) as bot:
        await rig.say("alice", "你好")
        with pytest.raises(Unavailable, match="in time"):
            await bot.answer(await bot.next(), "收到")
    assert "aibot_send_msg" not in rig.server.commands


async def test_a_send_ends_with_its_connection(rig, bot, hello):
    rig.server.ignoring.add("aibot_respond_msg")
    sending = asyncio.create_task(bot.answer(hello, "收到"))
    await rig.server.close_cleanly()
    with pytest.raises(Unavailable, match="has ended"):
        await sending


@pytest.mark.parametrize(
    ("code", "error"), [(TOO_OFTEN, Wait), (-1, Unavailable), (NOT_IN_GROUP, Forbidden), (40058, Rejected)]
)
async def test_refusals_say_what_to_do(rig, bot, hello, code, error):
    rig.server.refusing = {"aibot_respond_msg": code, "aibot_send_msg": code}
    with pytest.raises(error) as refusal:
        await bot.answer(hello, "收到")
    assert refusal.type is error


async def test_the_declared_rate_is_the_one_enforced(bot, hello):
    rate = bot.adapter.abilities.private_rates[0]
    await asyncio.gather(*(bot.answer(hello, "收到") for _ in range(rate.messages)))
    with pytest.raises(Wait) as refusal:
        await bot.answer(hello, "多了")
    assert refusal.value.seconds == rate.seconds


@pytest.mark.parametrize("piece", ["*", "-\n", "](", "烂"])
async def test_text_at_the_limit_fits_once_escaped(rig, bot, hello, piece):
    text = piece * (bot.adapter.abilities.text_limit // len(piece.encode()))
    await bot.answer(hello, text)
    assert len((await rig.seen("alice")).text) == len(text.strip())


@pytest.mark.parametrize(
    ("size", "start", "is_picture", "kind"),
    [
        (100, PNG, True, "image"),
        (10 * MB, PNG, True, "image"),
        (10 * MB + 1, PNG, True, "file"),
        (100, b"RIFF", True, "file"),
        (MB // 2, PNG, False, "file"),
        (20 * MB, b"PK", False, "file"),
    ],
    ids=["picture", "largest picture", "too large a picture", "WebP", "one whole chunk", "largest file"],
)
async def test_uploads(rig, bot, hello, size, start, is_picture, kind):
    content = start + os.urandom(size - len(start))
    await bot.answer(hello, document=Document("汇总", content, is_picture))
    posted = await rig.posted("alice")
    assert (posted.kind, posted.file_name, posted.content) == (kind, "汇总", content)


async def test_a_chunk_gets_three_tries(rig, bot, hello):
    rig.server.stumbling = ["aibot_upload_media_chunk"] * 5
    with pytest.raises(Rejected):
        await bot.answer(hello, document=Document("a.csv", b"table"))
    await bot.answer(hello, document=Document("b.csv", b"table"))
    assert (await rig.seen("alice")).file_name == "b.csv"


async def test_a_long_file_name_keeps_its_ending(rig, bot, hello):
    await bot.answer(hello, document=Document("桃" * 100 + ".xlsx", b"table"))
    assert (await rig.seen("alice")).file_name == "桃" * 83 + ".xlsx"


@pytest.mark.parametrize("size", [4, 20 * MB + 1])
async def test_a_file_out_of_bounds_is_not_uploaded(rig, bot, hello, size):
    with pytest.raises(Rejected):
        await bot.answer(hello, document=Document("a.csv", bytes(size)))
    assert rig.server.commands == ["aibot_subscribe"]
