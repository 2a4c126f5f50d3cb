"""The WeCom adapter against the stand-in, over real sockets."""

import asyncio
import json
import logging
import os
import traceback
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from importlib.util import find_spec

import pytest
from aiohttp import web

from bot.adapters.contract import Address, Document, Forbidden, Misconfigured, Outgoing, Rejected, Unavailable, Wait
from bot.adapters.wecom import WecomAdapter
from bot.adapters.wecom.protocol import Timing
from bot.intake.reading import MAX_FILE_BYTES, Cause, Unreadable
from tests.rigs.wecom import WecomRig, text_of
from tests.rigs.wecom_server import BOT_ID, MB, NOT_IN_GROUP, NOT_SUBSCRIBED, SECRET, TOO_OFTEN, WecomServer

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)
HOLD = "先别收"


def soon(awaitable):
    return asyncio.wait_for(awaitable, 30)


class Bot:
    """An adapter with an inbox, which stays busy with HOLD until it is released."""

    def __init__(self, adapter):
        self.adapter = adapter
        self.holding, self.release = asyncio.Event(), asyncio.Event()
        self.listening = None
        self._received = asyncio.Queue()

    async def start(self):
        await self.adapter.connect()
        self.listening = asyncio.create_task(self.adapter.listen(self))

    async def stop(self):
        self.listening.cancel()
        await asyncio.gather(self.listening, return_exceptions=True)
        await self.adapter.disconnect()

    async def receive(self, message):
        if message.text == HOLD:
            self.holding.set()
            await self.release.wait()
        self._received.put_nowait(message)

    async def next(self):
        return await soon(self._received.get())

    async def answer(self, message, text="", document=None):
        await self.adapter.send(Outgoing(message.chat, text, document, thread=message.thread))


@asynccontextmanager
async def running(rig, name="", **timing):
    bot = Bot(rig.adapter(name=name, timing=Timing(**timing)))
    await bot.start()
    try:
        yield bot
    finally:
        await bot.stop()


@pytest.fixture
async def rig():
    async with WecomRig() as rig:
        yield rig


@pytest.fixture
async def bot(rig):
    async with running(rig) as bot:
        yield bot


@pytest.fixture
async def hello(rig, bot):
    await rig.say("alice", "你好")
    return await bot.next()


class TestConnecting:
    async def test_wrong_credentials_name_the_settings(self, rig):
        adapter = WecomAdapter(BOT_ID, "mistyped", url=rig.server.url)
        with pytest.raises(Misconfigured, match="TINGKE_WECOM_SECRET"):
            await adapter.connect()
        await adapter.disconnect()

    @pytest.mark.parametrize("url", ["", "http://127.0.0.1", "ws://127.0.0.1:port"])
    async def test_an_address_that_is_no_websocket_names_the_setting(self, url):
        with pytest.raises(Misconfigured, match="TINGKE_WECOM_URL"):
            await WecomAdapter(BOT_ID, SECRET, url=url).connect()

    @pytest.mark.parametrize(("code", "error"), [(-1, Unavailable), (45009, Wait), (123456, Unavailable)])
    async def test_other_refusals_are_worth_another_try(self, rig, code, error):
        rig.server.refusing["aibot_subscribe"] = code
        with pytest.raises(error, match=str(code)):
            await rig.adapter().connect()

    async def test_an_unanswered_subscription_ends_at_the_deadline(self, rig):
        rig.server.ignoring.add("aibot_subscribe")
        with pytest.raises(Unavailable):
            await soon(rig.adapter(timing=Timing(answer=0.3)).connect())

    async def test_a_socks_proxy_that_cannot_be_used_is_named(self, rig, monkeypatch):
        if find_spec("python_socks"):
            pytest.skip("python-socks is installed")
        monkeypatch.setenv("ws_proxy", f"socks5h://127.0.0.1:{rig.server.port}")
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(Misconfigured, match="SOCKS"):
            await rig.adapter().connect()

    async def test_nothing_is_sent_without_a_connection(self, rig):
        with pytest.raises(Unavailable):
            await rig.adapter().send(Outgoing(Address("wecom", "alice"), "在吗"))

    async def test_no_task_outlives_the_adapter(self, rig):
        before = asyncio.all_tasks()
        async with running(rig, farewell=0) as bot:
            await rig.say("alice", HOLD)
            await soon(bot.holding.wait())
        await rig.go_down()
        assert asyncio.all_tasks() <= before


class TestRecovering:
    async def test_from_a_clean_close(self, rig, bot):
        await rig.server.close_cleanly()
        await self.recovers(rig, bot)

    async def test_from_an_outage(self, rig, bot):
        await rig.go_down()
        with pytest.raises(Unavailable, match="cannot be reached"):
            await rig.adapter().connect()
        await rig.come_back()
        await self.recovers(rig, bot)

    async def test_from_lost_heartbeats(self, rig):
        rig.server.ignoring.add("ping")
        async with running(rig, heartbeat=0.01, answer=1) as bot:
            await asyncio.wait([bot.listening], timeout=30)
            assert rig.server.commands.count("ping") == 2
            rig.server.ignoring.clear()
            await self.recovers(rig, bot)

    async def test_from_a_subscription_that_wecom_forgot(self, rig, bot, hello):
        rig.server.refusing["aibot_respond_msg"] = NOT_SUBSCRIBED
        with pytest.raises(Unavailable):
            await bot.answer(hello, "收到")
        rig.server.refusing.clear()
        await self.recovers(rig, bot)

    async def test_from_eviction_only_after_minutes(self, rig, bot):
        async with running(rig):
            with pytest.raises(Wait, match="another program") as eviction:
                await soon(bot.listening)
        assert eviction.value.seconds == 300
        await self.recovers(rig, bot)

    async def recovers(self, rig, bot):
        with pytest.raises(Unavailable):
            await soon(bot.listening)
        await bot.adapter.disconnect()
        await bot.start()
        await rig.say("bob", "还在吗")
        await bot.answer(await bot.next(), "在")
        assert (await rig.seen("bob")).text == "在"


class TestDelivering:
    async def test_a_busy_chat_keeps_its_order_and_holds_up_nothing_else(self, rig):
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

    async def test_what_was_received_is_delivered_while_wecom_is_down(self, rig):
        async with running(rig, farewell=0) as bot:
            await rig.say("alice", HOLD)
            await rig.say("alice", "第二条")
            await rig.go_down()
            with pytest.raises(Unavailable):
                await soon(bot.listening)
            await bot.adapter.disconnect()
            bot.release.set()
            assert [(await bot.next()).text for _ in range(2)] == [HOLD, "第二条"]

    async def test_stopping_waits_for_the_messages_in_hand(self, rig):
        async with running(rig, farewell=30) as bot:
            await rig.say("alice", HOLD)
            await rig.say("alice", "第二条")
            await soon(bot.holding.wait())
            bot.listening.cancel()
            while rig.server.subscribed.is_set():
                await asyncio.sleep(0.01)
            bot.release.set()
            assert [(await bot.next()).text for _ in range(2)] == [HOLD, "第二条"]

    async def test_a_delivery_that_was_cut_short_is_made_at_the_next_listen(self, rig):
        async with running(rig, farewell=0) as bot:
            await rig.say("alice", HOLD)
            await soon(bot.holding.wait())
            await bot.stop()
            bot.release.set()
            await bot.start()
            assert (await bot.next()).text == HOLD

    async def test_a_message_that_arrives_before_listening_is_kept(self, rig):
        bot = Bot(rig.adapter())
        await bot.adapter.connect()
        await rig.say("alice", "来早了")
        await bot.adapter.send(Outgoing(Address("wecom", "alice"), "好"))  # acknowledged after the message is read
        bot.listening = asyncio.create_task(bot.adapter.listen(bot))
        assert (await bot.next()).text == "来早了"
        await bot.stop()


class TestReading:
    async def test_private_text(self, rig, bot):
        frame = rig.server.callback("alice", text_of("@客服 桃子烂了") | {"create_time": 1_700_000_000})
        await rig.server.write(frame)
        message = await bot.next()
        assert (message.chat, message.sender.id, message.text) == (Address("wecom", "alice"), "alice", "@客服 桃子烂了")
        assert (message.message_id, message.thread) == (frame["body"]["msgid"], frame["headers"]["req_id"])
        assert message.sent_at == datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC)
        assert message.more_may_follow and not message.in_group

    @pytest.mark.parametrize("time", [None, 0, "", 10**20])
    async def test_a_message_with_no_usable_time_is_dated_on_arrival(self, rig, bot, time):
        before = datetime.now(UTC)
        await rig.post("alice", text_of("很甜") | {"create_time": time})
        assert before <= (await bot.next()).sent_at <= datetime.now(UTC)

    async def test_a_group_is_heard_only_when_it_mentions_the_bot(self, rig, bot):
        await rig.say("bob", "中午吃什么", in_group=True)
        await rig.say("bob", "汇总", in_group=True, mention=True)
        message = await bot.next()
        assert (message.chat.id, message.sender.id, message.text) == ("group:wr-the-group", "bob", "汇总")
        assert message.in_group and message.meant_for_me and not message.more_may_follow

    async def test_a_mixed_message_is_its_text_and_its_pictures(self, rig):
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
    async def test_voice_is_its_transcript_and_the_rest_is_unsupported(self, rig, bot, content, text):
        await rig.post("alice", content)
        message = await bot.next()
        assert (message.text, message.unsupported, message.attachments) == (text, not text, ())

    async def test_quotes(self, rig, bot):
        for quote in (text_of("箱子压扁了"), {"msgtype": "file", "file": rig.server.host(b"table")}):
            await rig.post("bob", text_of("@听客") | {"quote": quote}, in_group=True)
        words, file = await bot.next(), await bot.next()
        assert (words.text, words.unsupported, words.quoted.text) == ("", False, "箱子压扁了")
        assert words.quoted.message_id != words.message_id
        assert await file.quoted.attachments[0].download() == b"table"

    async def test_a_quote_of_the_bot_is_not_a_review(self, rig, bot, hello):
        await bot.answer(hello, "差评 #1\n1. 「烂了*3」")
        await rig.post("alice", text_of("不对") | {"quote": text_of((await rig.seen("alice")).text)})
        assert (await bot.next()).quoted is None

    async def test_control_characters_and_half_an_emoji_lose_no_message(self, rig, bot):
        frame = json.dumps(rig.server.callback("alice", text_of("太甜\t了\ud83d")))
        await rig.server.write(frame.replace(r"\t", "\t"))
        assert (await bot.next()).text == "太甜\t了?"

    async def test_frames_that_make_no_sense_are_passed_over(self, rig, bot):
        entering = {"cmd": "aibot_event_callback", "body": {"event": {"eventtype": "enter_chat"}}}
        nobody = {"cmd": "aibot_msg_callback", "body": text_of("谁写的")}
        for frame in ("{", "[]", "null", {}, {"headers": {"req_id": "unasked"}, "errcode": 1}, entering, nobody):
            await rig.server.write(frame)
        await rig.say("alice", "还好")
        assert (await bot.next()).text == "还好"


class TestDownloading:
    async def attachment(self, rig, bot, link):
        await rig.post("alice", {"msgtype": "file", "file": link})
        return (await bot.next()).attachments[0]

    @pytest.mark.parametrize("size", [0, 1, 16, 31, 32, MAX_FILE_BYTES])
    async def test_a_file_is_fetched_only_when_asked_for(self, rig, bot, size):
        content = os.urandom(size)
        file = await self.attachment(rig, bot, rig.server.host(content))
        assert rig.server.downloads == 0
        assert await file.download() == content

    async def test_a_picture_may_be_one_of_several(self, rig, bot):
        await rig.send_picture("alice", PNG)
        message = await bot.next()
        assert message.more_may_follow and await message.attachments[0].download() == PNG

    async def test_one_byte_too_many(self, rig, bot):
        file = await self.attachment(rig, bot, rig.server.host(bytes(MAX_FILE_BYTES + 1)))
        with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
            await file.download()

    @staticmethod
    def stalling(server: WecomServer, *, announces=None, sends=0):
        async def answer(request):
            response = web.StreamResponse()
            response.content_length = announces
            await response.prepare(request)
            await response.write(bytes(sends))
            await asyncio.Event().wait()

        link = server.host(b"")
        server.files = dict.fromkeys(server.files, answer)
        return link

    @pytest.mark.parametrize("how", [{"announces": 100 * MB, "sends": 1}, {"sends": 21 * MB}])
    async def test_a_large_file_is_refused_before_its_end(self, rig, bot, how):
        file = await self.attachment(rig, bot, self.stalling(rig.server, **how))
        with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
            await file.download()

    async def test_a_download_that_hangs_ends_at_the_deadline(self, rig):
        async with running(rig, download=0.3) as bot:
            file = await self.attachment(rig, bot, self.stalling(rig.server, sends=32))
        with pytest.raises(Unavailable):
            await soon(file.download())

    async def test_an_expired_link(self, rig, bot):
        file = await self.attachment(rig, bot, rig.server.host(PNG))
        rig.server.files.clear()
        with pytest.raises(Unavailable):
            await file.download()

    async def test_a_file_that_does_not_decrypt(self, rig, bot):
        link = rig.server.host(PNG)
        rig.server.files = {token: content[:-3] for token, content in rig.server.files.items()}
        file = await self.attachment(rig, bot, link)
        with pytest.raises(Unreadable, match=Cause.CORRUPT):
            await file.download()


class TestSending:
    @pytest.mark.parametrize("chat", ["alice", "group"])
    async def test_the_first_answer_is_a_reply_and_the_next_is_pushed(self, rig, bot, chat):
        await rig.say("alice", "汇总", in_group=chat == "group", mention=True)
        message = await bot.next()
        await bot.answer(message, "一")
        await bot.answer(message, "二")
        assert [(await rig.seen(chat)).text for _ in range(2)] == ["一", "二"]
        assert rig.server.commands == ["aibot_subscribe", "aibot_respond_msg", "aibot_send_msg"]

    async def test_a_late_answer_is_pushed(self, rig):
        async with running(rig, reply_window=0) as bot:
            await rig.say("alice", "你好")
            await bot.answer(await bot.next(), "久等了")
        assert not (await rig.posted("alice")).is_reply

    async def test_an_answer_to_an_earlier_connection_is_pushed(self, rig, bot, hello):
        await bot.stop()
        await bot.start()
        await bot.answer(hello, "回来了")
        assert (await rig.seen("alice")).text == "回来了"
        assert "aibot_respond_msg" not in rig.server.commands

    async def test_a_refused_reply_is_pushed(self, rig, bot, hello):
        rig.server.open_callbacks.clear()
        await bot.answer(hello, "收到")
        assert not (await rig.posted("alice")).is_reply

    async def test_a_thread_never_takes_a_message_to_another_chat(self, rig, bot, hello):
        await rig.say("bob", "你好")
        await bot.adapter.send(Outgoing((await bot.next()).chat, "只给你看", thread=hello.thread))
        assert (await rig.seen("bob")).text == "只给你看"

    async def test_an_unacknowledged_reply_is_left_to_the_outbox(self, rig):
        rig.server.ignoring.add("aibot_respond_msg")
        async with running(rig, answer=1) as bot:
            await rig.say("alice", "你好")
            with pytest.raises(Unavailable, match="in time"):
                await bot.answer(await bot.next(), "收到")
        assert "aibot_send_msg" not in rig.server.commands

    async def test_a_send_ends_with_its_connection(self, rig, bot, hello):
        rig.server.ignoring.add("aibot_respond_msg")
        sending = asyncio.create_task(bot.answer(hello, "收到"))
        await rig.server.close_cleanly()
        with pytest.raises(Unavailable, match="has ended"):
            await sending

    @pytest.mark.parametrize(
        ("code", "error"), [(TOO_OFTEN, Wait), (-1, Unavailable), (NOT_IN_GROUP, Forbidden), (40058, Rejected)]
    )
    async def test_refusals_say_what_to_do(self, rig, bot, hello, code, error):
        rig.server.refusing = {"aibot_respond_msg": code, "aibot_send_msg": code}
        with pytest.raises(error) as refusal:
            await bot.answer(hello, "收到")
        assert refusal.type is error

    async def test_the_declared_rate_is_the_one_enforced(self, bot, hello):
        rate = bot.adapter.abilities.private_rates[0]
        await asyncio.gather(*(bot.answer(hello, "收到") for _ in range(rate.messages)))
        with pytest.raises(Wait) as refusal:
            await bot.answer(hello, "多了")
        assert refusal.value.seconds == rate.seconds

    @pytest.mark.parametrize("piece", ["*", "-\n", "](", "烂"])
    async def test_text_at_the_limit_fits_once_escaped(self, rig, bot, hello, piece):
        text = piece * (bot.adapter.abilities.text_limit // len(piece.encode()))
        await bot.answer(hello, text)
        assert len((await rig.seen("alice")).text) == len(text.strip())

    @pytest.mark.parametrize(
        ("size", "start", "is_picture", "kind"),
        [
            (100, PNG, True, "image"),
            (2 * MB, PNG, True, "image"),
            (2 * MB + 1, PNG, True, "file"),
            (100, b"RIFF", True, "file"),
            (MB // 2, PNG, False, "file"),
            (20 * MB, b"PK", False, "file"),
        ],
        ids=["picture", "largest picture", "too large a picture", "WebP", "one whole chunk", "largest file"],
    )
    async def test_uploads(self, rig, bot, hello, size, start, is_picture, kind):
        content = start + os.urandom(size - len(start))
        await bot.answer(hello, document=Document("汇总", content, is_picture))
        posted = await rig.posted("alice")
        assert (posted.kind, posted.file_name, posted.content) == (kind, "汇总", content)

    async def test_a_long_file_name_keeps_its_ending(self, rig, bot, hello):
        await bot.answer(hello, document=Document("桃" * 100 + ".xlsx", b"table"))
        assert (await rig.seen("alice")).file_name == "桃" * 83 + ".xlsx"

    @pytest.mark.parametrize("size", [4, 20 * MB + 1])
    async def test_a_file_out_of_bounds_is_not_uploaded(self, rig, bot, hello, size):
        with pytest.raises(Rejected):
            await bot.answer(hello, document=Document("a.csv", bytes(size)))
        assert rig.server.commands == ["aibot_subscribe"]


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
