"""Syncing from 微信客服, and each kind of message."""

import asyncio
from datetime import UTC, datetime

import pytest

from bot.adapters.contract import Rejected, Unavailable, WindowClosed
from bot.adapters.wechat_kf.oversize import withheld_media
from bot.domain.messages import Address, Person, RecordLine
from bot.domain.unreadable import Cause, Unreadable
from tests.rigs.bot import HOLD, Bot, soon
from tests.rigs.telegram_session import until
from tests.rigs.wechat_kf import text_of
from tests.rigs.wechat_kf_server import ACCOUNT, MB
from tests.rigs.wechat_kf_session import bot as bot
from tests.rigs.wechat_kf_session import hello as hello
from tests.rigs.wechat_kf_session import rig as rig

ALICE = Address("wechat-kf", "alice")


async def test_a_text_comes_with_its_senders_nickname(hello):
    assert (hello.chat, hello.sender, hello.text) == (ALICE, Person("alice", "Alice"), "你好")


async def test_a_message_does_not_wait_for_a_nickname(rig, bot):
    rig.server.refusing = {"kf/customer/batchget": 48002}
    await rig.say("alice", "你好")
    assert (await bot.next()).sender == Person("alice", "")


async def test_a_first_start_skips_history_and_a_later_one_catches_up(rig):
    rig.server.page_size, rig.server.empty_pages = 2, True
    for hours in (70, 30, 0.01):
        rig.server.add_message("alice", text_of("旧消息"), hours_ago=hours)
    async with Bot(rig.adapter()) as bot:
        await rig.say("alice", "新消息")
        assert (await bot.next()).text == "新消息"
        await until(lambda: '"4"' in str(bot.state))
    for number in range(5):
        rig.server.add_message("alice", text_of(str(number)), hours_ago=1)
    bot.adapter = rig.adapter()
    async with bot:
        assert [(await bot.next()).text for _ in range(5)] == list("01234")
        assert await bot.rest() == []


async def test_a_start_that_found_nothing_still_counts_as_the_first(rig, bot):
    await until(lambda: '"skip_before":0' in str(bot.state))
    await bot.stop()
    rig.server.add_message("alice", text_of("你好"), hours_ago=1)
    bot.adapter = rig.adapter()
    await bot.start()
    assert (await bot.next()).text == "你好"


async def test_the_cursor_waits_for_the_commit_and_other_chats_do_not(rig, bot):
    await rig.say("alice", HOLD)
    await soon(bot.holding.wait())
    await rig.say("alice", "第二条")
    await rig.say("bob", "你好")
    assert (await bot.next()).text == "你好"
    await bot.stop()
    bot.release.set()
    await bot.start()
    again = [await bot.next() for _ in range(3)]
    assert [message.text for message in again if message.chat == ALICE] == [HOLD, "第二条"]


async def test_a_lost_callback_loses_no_message(rig):
    async with Bot(rig.adapter({"poll": 0.05, "poll_with_callbacks": 0.05})) as bot:
        await rig.say("alice", "一")
        await bot.next()
        rig.server.calls_back = False
        rig.server.expire_event_tokens()
        await rig.say("alice", "二")
        assert (await bot.next()).text == "二"


async def test_the_pause_between_polls_follows_whether_callbacks_arrive(rig):
    rig.server.calls_back = False
    async with Bot(rig.adapter({"poll": 3600, "poll_with_callbacks": 0.01})) as bot:  # reversed, to be seen at once
        await rig.listening()
        await rig.server.call_back()
        await until(lambda: len(rig.server.calls) > 10)
        await rig.say("alice", "没有回调")
        await bot.next()
        calls = len(rig.server.calls)
        await asyncio.sleep(0.2)
        assert len(rig.server.calls) == calls


async def test_a_rate_limit_is_reported_and_a_callback_ends_it(rig, caplog):
    rig.server.polls_left = 1
    async with Bot(rig.adapter({"poll": 0.01, "rate_limit": 0.01})) as bot:
        await until(lambda: len(rig.server.refusals) > 2)
        assert caplog.text.count("KF_LISTEN") == 1 and "KF_LISTEN" in bot.adapter.problem
        await rig.say("alice", "你好")
        assert (await bot.next()).text == "你好" and bot.adapter.problem is None


async def test_a_cursor_that_wechat_refuses_is_dropped(rig):
    rig.server.add_message("alice", text_of("你好"), hours_ago=1)
    bot = Bot(rig.adapter())
    bot.state[f"position:{ACCOUNT}"] = '{"cursor": "forgotten"}'
    async with bot:
        assert (await bot.next()).text == "你好"
        await until(lambda: "forgotten" not in str(bot.state))


async def test_after_days_away_what_wechat_still_has_arrives_without_nicknames(rig, bot):
    await until(lambda: '"skip_before":0' in str(bot.state))
    await bot.stop()
    for text, hours in (("太早", 20), ("你好", 60)):
        await rig.say("alice", text)
        rig.server.hours_passed += hours
    await bot.start()
    message = await bot.next()
    assert (message.text, message.sender) == ("你好", Person("alice", ""))


async def test_staff_and_odd_items_stop_nothing(rig, bot):
    rig.server.add_message("alice", text_of("人工客服的话"), origin=5)
    rig.server.add_event("alice", "session_status_change", change_type=1)
    rig.server.items += [{}, None, {"external_userid": "alice", "origin": 3}]
    rig.server.add_message("alice", {"msgtype": "note"})
    rig.server.add_message("alice", text_of("甜\ud83d"))
    assert (await bot.next()).unsupported
    assert (await bot.next()).text == "甜?"


@pytest.mark.parametrize(("name", "content"), [("12月 评价.xlsx", b"PK table"), ("a.json", b'{"errcode": 1}')])
async def test_a_file_is_fetched_on_demand_and_learns_its_name(rig, bot, name, content):
    await rig.send_file("alice", name, content)
    (file,) = (await bot.next()).attachments
    assert "media/get" not in dict(rig.server.calls)
    assert (await file.download(), file.name) == (content, name)


@pytest.mark.parametrize(
    "disposition",
    [
        'attachment; filename="{name}"',
        "attachment; filename={name}",
        'attachment; filename="{quoted}"',
        "attachment; filename*=UTF-8''{quoted}; filename=\"??.csv\"",
    ],
)
async def test_a_files_name_is_whole_however_it_is_written(rig, bot, disposition):
    rig.server.disposition = disposition
    await rig.send_file("alice", "好评率100% 导出(1).csv", b"table")
    (file,) = (await bot.next()).attachments
    assert (await file.download(), file.name) == (b"table", "好评率100% 导出(1).csv")


async def test_a_file_that_cannot_be_had(rig, bot):
    await rig.send_file("alice", "a.csv", bytes(20 * MB + 1))
    (file,) = (await bot.next()).attachments
    with pytest.raises(Unreadable):
        await file.download()
    rig.server.media.clear()
    with pytest.raises(Unavailable, match="40007"):
        await file.download()


@pytest.mark.parametrize(("notice", "cause"), [("[图片过大]", Cause.WITHHELD), ("[文件过大]", Cause.TOO_LARGE)])
async def test_media_that_wechat_withheld_is_no_text(rig, bot, notice, cause):
    await rig.say("alice", notice)
    message = await bot.next()
    with pytest.raises(Unreadable) as refusal:
        await message.attachments[0].download()
    assert (message.text, refusal.value.cause) == ("", cause)


async def test_a_large_video_is_as_unreadable_as_any(rig, bot):
    await rig.say("alice", "视频超过10MB")
    message = await bot.next()
    assert message.unsupported and not (message.text or message.attachments)


@pytest.mark.parametrize(
    ("text", "media"),
    [
        ("图片过大", "图片"),
        ("图片超过2MB，企业无法通过接口取得", "图片"),
        ("收到一张图片，大小超出限制", "图片"),
        ("该图片太大，暂不支持展示", "图片"),
        ("[图片文件过大，请在手机上查看]", "图片"),
        ("文件大小超过20M，无法获取", "文件"),
        ("图片太大，实物很小", None),
        ("跟图片差距太大了", None),
        ("[捂脸]跟图片差距太大了[发怒]", None),
        ("【和图片差别太大】", None),
        ("跟图片差太大了，不能接收", None),
        ("和视频里出入太大，超出我的忍耐上限", None),
        ("个头超过图片上的，2斤才四个", None),
        ("视频太大无法发送，橙子烂了一半，差评", None),
    ],
)
def test_wechats_notice_is_told_from_a_review(text, media):
    assert withheld_media(text) == media


async def test_a_merged_record(rig, bot):
    await rig.send_record(
        "alice", [("买家甲", "烂了三个", 1709531100), ("买家甲", None), ("小李", [("买家乙", "很酸")])]
    )
    assert (await bot.next()).record == (
        RecordLine("买家甲", "烂了三个", datetime(2024, 3, 4, 5, 45, tzinfo=UTC)),
        RecordLine("买家甲", None),
        RecordLine("买家乙", "很酸", conversation=1),
    )
    await rig.send_record("alice", [])
    assert (await bot.next()).record_withheld


async def test_a_recall_follows_its_message(rig, bot):
    await rig.recall("alice", message_id := await rig.say("alice", "发错了"))
    assert (await bot.next()).message_id == message_id
    assert await bot.next() == ("recalled", ALICE, message_id)


async def test_a_link_brings_its_code_and_can_be_answered_once(rig, bot):
    await rig.open_link("alice", bot.adapter.join_link("ABCDEFGH23"))
    entry = await bot.next()
    assert (entry.text, entry.from_link) == ("/start ABCDEFGH23", True)
    await bot.answer(entry, "欢迎")
    assert (await rig.seen("alice")).text == "欢迎"
    with pytest.raises(WindowClosed):
        await bot.answer(entry, "还有")


@pytest.mark.parametrize(
    ("fail_type", "error"), [(4, WindowClosed), (6, WindowClosed), (13, Rejected), (0, Unavailable)]
)
async def test_a_late_failure_is_reported(rig, bot, fail_type, error):
    rig.server.add_event("alice", "msg_send_fail", fail_msgid="k1", fail_type=fail_type)
    assert await bot.next() == ("undelivered", ALICE, "k1", error)
