from datetime import UTC, datetime

import pytest

from bot.adapters.contract import Unavailable
from bot.domain.messages import Button, Forward, Outgoing, Person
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
        ("/(ㄒoㄒ)/~~今天好累", "/(ㄒoㄒ)/~~今天好累", False, True),
        ("/汇总", "/汇总", True, True),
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


@pytest.mark.parametrize(("comment", "quoted"), [("/review 太酸", None), ("/review", "今日上新")])
async def test_a_comment_hands_in_its_channels_post_only_if_it_brings_no_review(bot, rig, comment, quoted):
    post = rig.post("bob", {"text": "今日上新", "sender_chat": CHANNEL, "is_automatic_forward": True}, in_group=True)
    await rig.reply("bob", post, comment)
    message = await bot.next()
    assert (message.quoted and message.quoted.text) == quoted


async def test_our_own_answer_is_no_review_when_it_is_passed_on(bot, rig):
    ours = {"forward_origin": {"type": "user", "date": 1, "sender_user": ME}}
    rig.post("bob", ours | {"text": "差评 #1「吃出一条虫」"}, in_group=True)
    rig.post("bob", ours | {"text": "差评 #1「吃出一条虫」"})
    rig.post("bob", ours | {"document": FILE})
    verdict, export = await bot.rest()
    assert (verdict.in_group, verdict.text, verdict.unsupported) == (False, "", True)
    assert export.attachments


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


async def test_an_edit_keeps_its_id(bot, rig):
    sent = await rig.say("bob", "太算了")
    await rig.edit(sent, "太酸了")
    heard = [(message.message_id, message.text, message.edited) for message in await bot.rest()]
    assert heard == [(sent, "太算了", False), (sent, "太酸了", True)]


async def test_a_videos_caption_may_be_edited_but_a_moving_location_is_not_news(bot, rig):
    video = rig.post("bob", {"video": FILE | {"width": 1, "height": 1, "duration": 1}, "caption": "太算了"})
    await rig.edit(video, "太酸了")
    await rig.edit(rig.post("bob", {"location": {"latitude": 30.6, "longitude": 104.0}}), "")
    assert [message.text for message in await bot.rest() if message.edited] == ["太酸了"]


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


@pytest.mark.parametrize(
    ("privacy", "supergroup", "heard", "quote_arrives"),
    [
        (True, True, ["/review"], True),
        (True, False, ["/review"], False),
        (False, False, ["太酸", "太小", "/review"], True),
    ],
)
async def test_privacy_mode(privacy, supergroup, heard, quote_arrives):
    async with telegram_session(privacy=privacy, supergroup=supergroup) as bot:
        forward = await bot.rig.forward("bob", "太酸", in_group=True)
        await bot.rig.say("bob", "太小", in_group=True, mention=True)
        await bot.rig.reply("bob", forward, "/review")
        messages = await bot.rest()
        assert bot.adapter.sees_group_forwards is not privacy
        assert [message.text for message in messages] == heard
        assert bool(messages[-1].quoted) is quote_arrives


@pytest.mark.parametrize("hidden", [False, True])
async def test_a_departure_is_reported(bot, hidden):
    await bot.rig.listening()
    await bot.rig.leave("bob", hidden=hidden)
    assert await bot.rest() == [("left", bot.address("group"), str(bot.rig.user("bob")["id"]))]
