"""What WeCom's callbacks are read as."""

import json
from datetime import UTC, datetime

import pytest

from bot.domain.messages import Address
from tests.rigs.wecom import text_of
from tests.rigs.wecom_session import PNG, running
from tests.rigs.wecom_session import bot as bot
from tests.rigs.wecom_session import hello as hello
from tests.rigs.wecom_session import rig as rig


async def test_private_text(rig, bot):
    frame = rig.server.callback("alice", text_of("@客服 桃子烂了") | {"create_time": 1_700_000_000})
    await rig.server.write(frame)
    message = await bot.next()
    assert (message.chat, message.sender.id, message.text) == (Address("wecom", "alice"), "alice", "@客服 桃子烂了")
    assert (message.message_id, message.thread) == (frame["body"]["msgid"], frame["headers"]["req_id"])
    assert message.sent_at == datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)
    assert message.more_may_follow and not message.in_group


@pytest.mark.parametrize("time", [None, 0, "", 10**20])
async def test_a_message_with_no_usable_time_is_dated_on_arrival(rig, bot, time):
    before = datetime.now(UTC)
    await rig.post("alice", text_of("很甜") | {"create_time": time})
    assert before <= (await bot.next()).sent_at <= datetime.now(UTC)


async def test_a_group_is_heard_only_when_it_mentions_the_bot(rig, bot):
    await rig.say("bob", "中午吃什么", in_group=True)
    await rig.say("bob", "汇总", in_group=True, mention=True)
    message = await bot.next()
    assert (message.chat.id, message.sender.id, message.text) == ("group:wr-the-group", "bob", "汇总")
    assert message.in_group and message.meant_for_me and not message.more_may_follow


async def test_a_mixed_message_is_its_text_and_its_pictures(rig):
    pictures = [{"msgtype": "image", "image": rig.server.host(PNG + end)} for end in (b"1", b"2")]
    items = [text_of("@听客 小助手 水蜜桃"), *pictures, text_of("昨天的")]
    async with running(rig, name="听客 小助手") as bot:
        await rig.post("bob", {"msgtype": "mixed", "mixed": {"msg_item": items}}, in_group=True)
        message = await bot.next()
    assert message.text == "水蜜桃\n昨天的"
    assert [await picture.download() for picture in message.attachments] == [PNG + b"1", PNG + b"2"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ({"msgtype": "voice", "voice": {"content": "顾客说太酸了"}}, "顾客说太酸了"),
        ({"msgtype": "voice", "voice": {"content": ""}}, ""),
        ({"msgtype": "video", "video": {"url": "unused"}}, ""),
        ({"msgtype": "text", "text": None}, ""),
        ({"msgtype": "hologram"}, ""),
    ],
)
async def test_voice_is_its_transcript_and_the_rest_is_unsupported(rig, bot, content, text):
    await rig.post("alice", content)
    message = await bot.next()
    assert (message.text, message.unsupported, message.attachments) == (text, not text, ())


async def test_quotes(rig, bot):
    for quote in (text_of("箱子压扁了"), {"msgtype": "file", "file": rig.server.host(b"table")}):
        await rig.post("bob", text_of("@听客") | {"quote": quote}, in_group=True)
    words, file = await bot.next(), await bot.next()
    assert (words.text, words.unsupported, words.quoted.text) == ("", False, "箱子压扁了")
    assert words.quoted.message_id != words.message_id
    assert await file.quoted.attachments[0].download() == b"table"


async def test_a_quote_of_the_bot_is_not_a_review(rig, bot, hello):
    await bot.answer(hello, "差评 #1\n1. 「烂了*3」")
    await rig.post("alice", text_of("不对") | {"quote": text_of((await rig.seen("alice")).text)})
    assert (await bot.next()).quoted is None


async def test_nor_is_a_quote_of_what_it_said_before_a_restart(rig, bot, hello):
    await bot.answer(hello, "差评 #1\n1. 「烂了三个」")
    said = (await rig.posted("alice")).markdown
    async with running(rig) as restarted:
        await rig.post("alice", text_of("谢谢") | {"quote": text_of(said)})
        assert (await restarted.next()).quoted is None


async def test_control_characters_and_half_an_emoji_lose_no_message(rig, bot):
    frame = json.dumps(rig.server.callback("alice", text_of("太甜\t了\b\ud83d")))
    await rig.server.write(frame.replace(r"\t", "\t").replace(r"\b", "\b") + "\0")
    assert (await bot.next()).text == "太甜\t了?"


async def test_frames_that_make_no_sense_are_passed_over(rig, bot):
    entering = {"cmd": "aibot_event_callback", "body": {"event": {"eventtype": "enter_chat"}}}
    nobody = {"cmd": "aibot_msg_callback", "body": text_of("谁写的")}
    for frame in ("{", "[]", "null", {}, {"headers": {"req_id": "unasked"}, "errcode": 1}, entering, nobody):
        await rig.server.write(frame)
    await rig.say("alice", "还好")
    assert (await bot.next()).text == "还好"
