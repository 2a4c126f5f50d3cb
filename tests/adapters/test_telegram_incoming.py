from datetime import UTC, datetime

import pytest

from bot.adapters.contract import Button, Forward, Outgoing, Person, Unavailable
from bot.intake.reading import MAX_FILE_BYTES, Cause, Unreadable
from tests.rigs.telegram_server import ME
from tests.rigs.telegram_session import telegram_session

WRITTEN = datetime(2025, 3, 8, 9, 30, 5, tzinfo=UTC)
CHANNEL = {"id": -1_003_000_000_001, "type": "channel", "title": "买家秀"}
OTHER_BOT = {"id": 8_000_001, "is_bot": True, "first_name": "订单助手"}
FILE = {"file_id": "unknown", "file_unique_id": "unknown"}


@pytest.fixture
async def bot():
    async with telegram_session(supergroup=True) as session:
        yield session


@pytest.fixture
def rig(bot):
    return bot.rig


async def test_private_text(bot, rig):
    sent = await rig.say("bob", " <b>橘子</b>\n*太酸* ")
    message = await bot.next()
    assert (message.chat, message.message_id) == (bot.address("bob"), sent)
    assert (message.text, message.sender) == (" <b>橘子</b>\n*太酸* ", Person(message.chat.id, "bob"))
    assert message.sent_at.tzinfo
    assert message.meant_for_me
    assert not any((message.in_group, message.forward, message.more_may_follow, message.sender_runs_group))


@pytest.mark.parametrize(
    ("written", "text", "in_group", "in_private"),
    [
        ("橘子太酸", "橘子太酸", False, True),
        ("@tingke_bot 橘子太酸", "橘子太酸", True, True),
        ("🍊🍊 @TINGKE_bot 太酸", "🍊🍊 太酸", True, True),
        ("橘子太酸@tingke_bot", "橘子太酸", True, True),
        ("@tingke_bot橘子太酸", "橘子太酸", True, True),
        ("@tingke_bot\n1. 太酸\n2. 太小", "1. 太酸\n2. 太小", True, True),
        ("@tingke_bot", "", True, True),
        ("@tingke_bot2 太酸", "@tingke_bot2 太酸", False, True),
        ("写信给 kefu@tingke_bot.example", "写信给 kefu@tingke_bot.example", False, True),
        ("/summary", "/summary", True, True),
        ("/summary@Tingke_Bot 7天", "/summary 7天", True, True),
        ("/投诉@tingke_bot 新鲜度", "/投诉 新鲜度", True, True),
        ("@tingke_bot /summary", "/summary", True, True),
        ("/summary@other_bot", "/summary@other_bot", False, False),
        ("/summary@tingke_bot_two", "/summary@tingke_bot_two", False, False),
        ("试试 /summary", "试试 /summary", False, True),
    ],
)
async def test_who_is_meant(bot, rig, written, text, in_group, in_private):
    await rig.say("bob", written, in_group=True)
    await rig.say("bob", written)
    heard = {message.in_group: (message.text, message.meant_for_me) for message in await bot.rest()}
    assert heard == {True: (text, in_group), False: (text, in_private)}


async def test_mentions_by_name_count_utf16_units(bot, rig):
    links = [
        {"type": "text_mention", "offset": 4, "length": 2, "user": ME},
        {"type": "text_mention", "offset": 9, "length": 5, "user": rig.user("carol")},
    ]
    rig.post("bob", {"text": "🍊🍊听客太酸 carol", "entities": links}, in_group=True)
    message = await bot.next()
    assert (message.text, message.meant_for_me) == ("🍊🍊太酸 carol", True)
    assert message.mentions == (Person(str(rig.user("carol")["id"]), "carol"),)


@pytest.mark.parametrize(
    ("origin", "source_id", "author"),
    [
        ({"type": "user", "sender_user": {"id": 5, "is_bot": False, "first_name": "小林"}}, None, Person("5", "小林")),
        ({"type": "hidden_user", "sender_user_name": "小林"}, None, Person("hidden:小林", "小林")),
        ({"type": "chat", "sender_chat": CHANNEL}, None, Person("chat:-1003000000001", "买家秀")),
        (
            {"type": "channel", "chat": CHANNEL, "message_id": 7},
            "telegram:-1003000000001:7",
            Person("chat:-1003000000001", "买家秀"),
        ),
    ],
)
async def test_forward_origins(bot, rig, origin, source_id, author):
    rig.post("bob", {"text": "箱子压扁了", "forward_origin": origin | {"date": int(WRITTEN.timestamp())}})
    message = await bot.next()
    assert message.forward == Forward(WRITTEN, source_id, author)
    assert message.more_may_follow


@pytest.mark.parametrize("text", ["/forget@tingke_bot", "/summary@other_bot", "@tingke_bot 太酸"])
@pytest.mark.parametrize("in_group", [False, True])
async def test_a_forward_keeps_its_words_and_calls_nobody(bot, rig, text, in_group):
    await rig.forward("bob", text, in_group=in_group, date=WRITTEN)
    message = await bot.next()
    assert (message.text, message.meant_for_me, message.forward.written_at) == (text, not in_group, WRITTEN)


async def test_a_reply_brings_the_picture_it_answers(bot, rig):
    picture = await rig.send_picture("carol", b"screenshot", caption="猕猴桃", in_group=True)
    await rig.reply("bob", picture, "/review")
    _, command = await bot.rest()
    assert (command.quoted.message_id, command.quoted.sender.name, command.quoted.text) == (picture, "carol", "猕猴桃")
    assert await command.quoted.attachments[0].download() == b"screenshot"
    assert command.thread is None


async def test_our_own_message_is_never_quoted(bot, rig):
    await bot.adapter.send(Outgoing(bot.address("group"), "差评"))
    await rig.reply("bob", (await rig.seen("group")).message_id, "/review")
    assert (await bot.next()).quoted is None


async def test_another_bots_message_comes_only_when_quoted(bot, rig):
    notice = rig.post("bob", {"from": OTHER_BOT, "text": "新评价：太酸"}, in_group=True)
    await rig.reply("bob", notice, "/review")
    assert [message.quoted.text for message in await bot.rest()] == ["新评价：太酸"]


async def test_a_topic_is_the_thread_of_messages_replies_and_presses(bot, rig):
    topic = await rig.open_topic("售后")
    await rig.say("bob", "/review", in_group=True, thread=topic)
    [message] = await bot.rest()
    assert (message.thread, message.quoted) == (topic, None)

    await bot.adapter.send(Outgoing(message.chat, "好", buttons=(Button("撤销", "/undo"),), thread=message.thread))
    seen = await rig.seen("group")
    await rig.press("bob", seen.buttons[0])
    assert seen.thread == (await bot.next()).thread == topic


async def test_who_runs_the_group(bot, rig):
    await rig.say("alice", "/summary", in_group=True)
    await rig.say("bob", "/summary", in_group=True)
    await rig.say("alice", "/summary", in_group=True, anonymous=True)
    rig.post("bob", {"text": "/summary", "from": OTHER_BOT, "sender_chat": CHANNEL}, in_group=True)
    messages = await bot.rest()
    assert [await message.sender_runs_group() for message in messages] == [True, False, True, False]
    assert [message.sender.id for message in messages[2:]] == [f"chat:{messages[0].chat.id}", "chat:-1003000000001"]


async def test_an_outage_is_not_taken_for_not_being_an_admin(bot, rig):
    await rig.say("alice", "/summary", in_group=True)
    message = await bot.next()
    rig.api.refuse_next("getChatAdministrators", 502, "Bad Gateway")
    with pytest.raises(Unavailable):
        await message.sender_runs_group()
    await rig.block("group")
    assert not await message.sender_runs_group()


async def test_a_file_is_fetched_only_when_asked_for(bot, rig):
    await rig.send_file("bob", "三月 评价.csv", b"a,b", caption="猕猴桃")
    [message] = await bot.rest()
    assert "getFile" not in dict(rig.api.requests)
    [file] = message.attachments
    assert (message.text, file.name, await file.download()) == ("猕猴桃", "三月 评价.csv", b"a,b")


@pytest.mark.parametrize("size_known", [True, False])
async def test_a_file_past_the_limit(bot, rig, size_known):
    rig.api.files["unknown"] = bytes(MAX_FILE_BYTES + 1)
    rig.post("bob", {"document": FILE | ({"file_size": MAX_FILE_BYTES + 1} if size_known else {})})
    with pytest.raises(Unreadable) as refusal:
        await (await bot.next()).attachments[0].download()
    assert refusal.value.cause is Cause.TOO_LARGE
    assert ("getFile" in dict(rig.api.requests)) != size_known


async def test_a_file_that_telegram_cannot_find(bot, rig):
    rig.post("bob", {"document": FILE})
    with pytest.raises(Unavailable):
        await (await bot.next()).attachments[0].download()


async def test_a_local_servers_files_are_read_from_its_own_folder_only(bot, rig, tmp_path):
    (tmp_path / rig.token).mkdir()
    (tmp_path / rig.token / "file_0.csv").write_bytes(b"reviews")
    (tmp_path / "ledger.db").write_bytes(b"private")
    rig.api.files["unknown"] = b"elsewhere"
    rig.post("bob", {"document": FILE})
    [file] = (await bot.next()).attachments

    rig.api.file_paths["unknown"] = f"{tmp_path}/{rig.token}/file_0.csv"
    assert await file.download() == b"reviews"
    for path in ("ledger.db", f"{rig.token}/../ledger.db", f"{rig.token}/gone.csv"):
        rig.api.file_paths["unknown"] = f"{tmp_path}/{path}"
        with pytest.raises(Unavailable):
            await file.download()


async def test_a_mention_in_an_albums_caption_covers_all_of_it(bot, rig):
    await rig.album("bob", [b"one", b"two"], caption="@tingke_bot 猕猴桃", in_group=True)
    await rig.album("bob", [b"lunch", b"dinner"], in_group=True)
    messages = await bot.rest()
    assert [message.meant_for_me for message in messages] == [True, True, False, False]
    assert [message.text for message in messages] == ["猕猴桃", "", "", ""]
    assert all(message.more_may_follow for message in messages)
    assert await messages[1].attachments[0].download() == b"two"


async def test_an_album_that_spans_two_polls(bot, rig):
    part = {"media_group_id": "9", "document": FILE}
    for content in (part | {"caption": "/review"}, part):
        rig.post("bob", content, in_group=True)
        assert (await bot.next()).meant_for_me


async def test_an_edit_keeps_its_id(bot, rig):
    sent = await rig.say("bob", "太算了")
    await rig.edit(sent, "太酸了")
    heard = [(message.message_id, message.text, message.edited) for message in await bot.rest()]
    assert heard == [(sent, "太算了", False), (sent, "太酸了", True)]


async def test_each_press_is_its_own_message_and_is_answered(bot, rig):
    await bot.adapter.send(Outgoing(bot.address("group"), "差评", buttons=(Button("撤销", "/undo"),)))
    [button] = (await rig.seen("group")).buttons
    await rig.press("alice", button)
    await rig.press("alice", button)
    first, second = await bot.rest()
    assert (first.text, first.sender.name, first.in_group, first.meant_for_me) == ("/undo", "alice", True, True)
    assert await first.sender_runs_group()
    assert len({first.message_id, second.message_id, button.under}) == 3
    assert not rig.api.unanswered_presses


async def test_a_stale_press_under_a_deleted_message_still_counts(bot, rig):
    gone = {"chat": rig.chat("bob").fields, "message_id": 3, "date": 0}
    press = {"id": "old", "from": rig.user("bob"), "chat_instance": "1", "message": gone, "data": "/undo"}
    rig.api.push(callback_query=press)
    assert [(message.chat, message.text) for message in await bot.rest()] == [(bot.address("bob"), "/undo")]


@pytest.mark.parametrize(
    "content",
    [
        {"voice": FILE | {"duration": 3}},
        {"animation": FILE | {"width": 1, "height": 1, "duration": 1}, "document": FILE},
        {"location": {"latitude": 30.6, "longitude": 104.0}},
        {"rich_message": {"blocks": []}},
    ],
)
async def test_what_cannot_be_read(bot, rig, content):
    rig.post("bob", content)
    message = await bot.next()
    assert (message.unsupported, message.attachments) == (True, ())


@pytest.mark.parametrize(
    "content",
    [
        {"new_chat_members": [ME]},
        {"new_chat_title": "果园"},
        {"new_chat_photo": [FILE | {"width": 1, "height": 1}]},
        {"text": "今日上新", "sender_chat": CHANNEL, "is_automatic_forward": True},
    ],
)
async def test_what_no_person_wrote_is_not_delivered(bot, rig, content):
    rig.post("bob", content, in_group=True)
    assert await bot.rest() == []


@pytest.mark.parametrize(("privacy", "heard"), [(True, ["/review"]), (False, ["太酸", "太小", "/review"])])
async def test_privacy_mode(privacy, heard):
    async with telegram_session(privacy=privacy) as bot:
        forward = await bot.rig.forward("bob", "太酸", in_group=True)
        await bot.rig.say("bob", "太小", in_group=True, mention=True)
        await bot.rig.reply("bob", forward, "/review")
        messages = await bot.rest()
        assert bot.adapter.sees_group_forwards is not privacy
        assert [message.text for message in messages] == heard
        assert messages[-1].quoted.forward
