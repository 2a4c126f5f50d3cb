"""What a real Wechaty gateway's messages are read as, and how they reach the inbox."""

import asyncio
from datetime import UTC, datetime

import pytest

from bot.adapters.contract import Unavailable
from bot.domain.messages import Address, Person
from tests.rigs.bot import HOLD, Bot, soon
from tests.rigs.wechaty import LINK, STICKER, TEXT, VIDEO, VOICE
from tests.rigs.wechaty_session import bot as bot
from tests.rigs.wechaty_session import gateway as gateway
from tests.rigs.wechaty_session import on_one_loop, running
from tests.rigs.wechaty_session import rig as rig

pytestmark = on_one_loop


async def test_private_text(rig, bot):
    await rig.say("alice", " @客服 桃子烂了[流泪]😭\n盒子也破了 ", id="7001")
    message = await bot.next()
    assert (message.chat, message.sender) == (Address("wechaty", "alice"), Person("alice", "王老板"))
    assert (message.message_id, message.text) == ("7001", "@客服 桃子烂了[流泪]😭\n盒子也破了")
    assert message.meant_for_me and message.more_may_follow and not message.in_group


@pytest.mark.parametrize(
    ("delivered", "text"),
    [
        ("又甜&amp;又脆<br/>&lt;推荐&gt;", "又甜&又脆\n<推荐>"),
        ('好<img class="qqemoji qqemoji0" text="[微笑]_web" src="/spacer.gif" />', "好[微笑]"),
        ('好<span class="emoji emoji1f44d"></span>', "好👍"),
        ('<span class="emoji emojid83d"></span>', '<span class="emoji emojid83d"></span>'),
        ("见 a?b=1&copy=2", "见 a?b=1&copy=2"),
        ("太甜\ude00了", "太甜\ufffd了"),
    ],
    ids=["entities", "face", "emoji", "no emoji", "link", "half an emoji"],
)
async def test_text_is_what_the_person_wrote(rig, bot, delivered, text):
    await rig.say("alice", delivered)
    assert (await bot.next()).text == text


@pytest.mark.parametrize("timestamp", [1_700_000_000, 1_700_000_000_000], ids=["seconds", "milliseconds"])
async def test_replayed_history_keeps_its_id_and_its_time(rig, bot, timestamp):
    for _ in range(2):
        await rig.say("alice", "很甜", id="7002", timestamp=timestamp)
        message = await bot.next()
        assert (message.message_id, message.sent_at) == ("7002", datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC))


async def test_a_message_with_no_time_is_dated_on_arrival(rig, bot):
    before = datetime.now(UTC)
    await rig.say("alice", "很甜", timestamp=0)
    assert before <= (await bot.next()).sent_at <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("kind", "text"),
    [(VOICE, "<msg/>"), (STICKER, "<msg/>"), (VIDEO, ""), (LINK, "<msg/>"), (TEXT, "[收到了一个表情，请在手机上查看]")],
)
async def test_what_cannot_be_read_is_unsupported(rig, bot, kind, text):
    await rig.deliver("alice", kind, text)
    message = await bot.next()
    assert (message.unsupported, message.text, message.attachments) == (True, "", ())


async def test_echoes_notices_and_official_accounts_count_for_nothing(rig, bot):
    for in_group in (False, True):
        await rig.say("alice", "你好", in_group=in_group)
        await bot.answer(await bot.next(), "/summary")  # which the puppet echoes
    await rig.set_contact("carol", "水果资讯", official=True)
    for sender in ("carol", "gh_3f2a", "weixin", "filehelper"):
        await rig.say(sender, "今日特价")
    await rig.deliver("alice", 0, "你已添加了王老板")
    await rig.say("bob", "最后一条")
    assert (await bot.next()).text == "最后一条"
    assert await bot.rest() == []


@pytest.mark.parametrize(
    "notice",
    [
        "7001",
        '&lt;sysmsg type="revokemsg"&gt;&lt;oldmsgid&gt;1&lt;/oldmsgid&gt;&lt;msgid&gt;7001&lt;/msgid&gt;',
        '<sysmsg type="revokemsg"><msgid>1</msgid><newmsgid>7001</newmsgid></sysmsg>',
    ],
)
async def test_a_recall_names_the_message_that_was_taken_back(rig, bot, notice):
    await rig.recall("alice", notice)
    assert await bot.next() == ("recalled", Address("wechaty", "alice"), "7001")


async def test_a_merged_record(rig, bot):
    nested = [("买家乙", "个头<鸡蛋 & 很酸", "2024年3月4日 下午2:05")]
    await rig.send_record("alice", [("买家甲", "烂了三个", "2024-3-5 09:30"), ("买家甲", None), ("小李", nested)])
    message = await bot.next()
    assert (message.text, message.record_withheld) == ("", False)
    assert [(line.speaker, line.text, str(line.sent_at), line.conversation) for line in message.record] == [
        ("买家甲", "烂了三个", "2024-03-05 09:30:00", 0),
        ("买家甲", None, "None", 0),
        ("买家乙", "个头<鸡蛋 & 很酸", "2024-03-04 14:05:00", 1),
    ]


async def test_a_record_that_the_puppet_cannot_deliver_is_withheld_and_no_review(rig, bot):
    await rig.send_record("alice", None)
    await rig.say("alice", "[该类型暂不支持，请在手机上查看]")
    for message in (await bot.next(), await bot.next()):
        assert (message.record_withheld, message.record, message.text) == (True, (), "")


async def test_a_busy_chat_keeps_its_order_and_holds_up_no_other(rig, bot):
    texts = [HOLD, *(f"第 {number} 条" for number in range(20))]
    for text in texts:
        await rig.say("alice", text)
    await rig.say("bob", "我先来")
    assert (await bot.next()).text == "我先来"
    bot.release.set()
    assert [(await bot.next()).text for _ in texts] == texts


async def test_a_message_that_arrives_before_listening_is_kept(rig):
    bot = Bot(rig.adapter())
    await bot.adapter.connect()
    await rig.say("alice", "来早了")
    bot.listening = asyncio.create_task(bot.adapter.listen(bot))
    assert (await bot.next()).text == "来早了"
    await bot.stop()


async def test_what_was_announced_outlives_the_connection(rig):
    async with running(rig, shutdown=0.01) as bot:
        await rig.say("alice", HOLD)
        await rig.say("alice", "第二条")
        await rig.say("bob", "第三条")
        await bot.next()
        await rig.cut()
        with pytest.raises(Unavailable):
            await soon(bot.listening)
        bot.release.set()
        await rig.vacant()
        await bot.start()
        assert [(await bot.next()).text for _ in range(2)] == [HOLD, "第二条"]


async def test_stopping_waits_for_the_messages_in_hand(rig):
    async with running(rig, shutdown=30) as bot:
        await rig.say("alice", HOLD)
        await rig.say("alice", "第二条")
        await rig.say("bob", "第三条")
        await bot.next()
        asyncio.get_running_loop().call_later(0.05, bot.release.set)
    assert [message.text for message in await bot.rest()] == [HOLD, "第二条"]


@pytest.mark.parametrize(("failures", "first"), [(2, "第一条"), (3, "第二条")])
async def test_a_message_is_asked_for_three_times_and_then_blocks_nothing(rig, bot, failures, first):
    await rig.fail("messagePayload", failures)
    await rig.say("alice", "第一条")
    await rig.say("alice", "第二条")
    assert (await bot.next()).text == first


async def test_a_sender_whom_the_puppet_does_not_know_is_still_heard(rig, bot):
    await rig.say("newcomer", "很甜")
    assert (await bot.next()).sender == Person("newcomer", "")
