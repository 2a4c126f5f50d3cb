import io

import pytest
from PIL import Image

from bot.adapters.contract import Forbidden, Moved, Rejected, Unavailable, Wait
from bot.domain.messages import Address, Button, Document, Outgoing
from tests.needs import reference
from tests.rigs.telegram import TelegramRig
from tests.rigs.telegram_session import listening, telegram_session

# The library warns of its own use of `retry_after`.
pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


@pytest.fixture
async def bot():
    async with telegram_session() as session:
        yield session


def png(width, height):
    Image.new("L", (width, height)).save(file := io.BytesIO(), "png")
    return file.getvalue()


async def test_text_is_plain_and_has_no_preview(bot):
    text = "<b>差</b> *真的* [看](https://shop.example) 123"
    await bot.adapter.send(Outgoing(bot.address("bob"), text))
    assert (await bot.rig.seen("bob")).text == text
    assert dict(bot.rig.api.requests)["sendMessage"]["link_preview_options"] == {"is_disabled": True}


@pytest.mark.parametrize("character", ["a", "差", "🍊"])
async def test_the_declared_limit_fits(bot, character):
    abilities = bot.adapter.abilities
    text = character * (abilities.text_limit // len(character.encode(abilities.text_encoding)))
    await bot.adapter.send(Outgoing(bot.address("bob"), text))
    assert len((await bot.rig.seen("bob")).text.encode("utf-16-le")) == 2 * 4096


async def test_replying_is_a_courtesy(bot):
    chat, asked = bot.address("bob"), await bot.rig.say("bob", "太酸")
    for reply_to, shown in [(asked, asked), (f"{chat.id}:999", f"{chat.id}:999"), ("press:1", None), ("-4:1", None)]:
        await bot.adapter.send(Outgoing(chat, "差评", reply_to=reply_to))
        assert (await bot.rig.seen("bob")).reply_to == shown


async def test_a_reply_is_sent_whatever_the_answered_message_holds(bot, monkeypatch):
    monkeypatch.setattr("tests.rigs.telegram_spec.result_faults", lambda *_: [])
    chat = bot.address("bob")
    asked = bot.rig.chat("bob").add(bot.rig.user("bob"), text="太酸", external_reply={"poll": {}})
    await bot.adapter.send(Outgoing(chat, "差评", reply_to=f"{chat.id}:{asked['message_id']}"))
    assert (await bot.rig.seen("bob")).text == "差评"


@pytest.mark.parametrize("content", [{"text": "差评"}, {"document": Document("chart.png", png(8, 6), is_picture=True)}])
async def test_a_closed_topics_answer_goes_to_the_general_one(content):
    async with telegram_session(supergroup=True) as bot:
        topic = await bot.rig.open_topic("售后")
        asked = await bot.rig.say("alice", "/summary", in_group=True, thread=topic)
        bot.rig.chat("group").closed_topics.add(int(topic))
        await bot.adapter.send(Outgoing(bot.address("group"), reply_to=asked, thread=topic, **content))
        seen = await bot.rig.seen("group")
        assert (seen.thread, seen.reply_to, seen.is_picture) == (None, None, "document" in content)


async def test_a_button_past_the_limit_is_left_out(bot):
    buttons = (Button("撤销", "/undo"), Button("原文", "/complaints " + "桃" * 20))
    await bot.adapter.send(Outgoing(bot.address("bob"), "差评", buttons=buttons))
    assert [(button.label, button.command) for button in (await bot.rig.seen("bob")).buttons] == [("撤销", "/undo")]


@pytest.mark.parametrize(
    ("document", "as_picture"),
    [
        pytest.param(Document("三月 评价.xlsx", b"workbook"), False, id="file"),
        pytest.param(Document("chart.png", png(80, 60), is_picture=True), True, id="picture"),
        pytest.param(Document("tall.png", png(10, 900), is_picture=True), False, id="too tall"),
        pytest.param(Document("big.png", png(8, 6) + bytes(11_000_000), is_picture=True), False, id="too heavy"),
    ],
)
async def test_documents(bot, document, as_picture):
    await bot.adapter.send(Outgoing(bot.address("bob"), document=document))
    seen = await bot.rig.seen("bob")
    assert (seen.file_name, seen.content, seen.is_picture) == (document.name, document.content, as_picture)


@pytest.mark.parametrize("chat", ["bob", "group"])
async def test_blocked(bot, chat):
    await bot.rig.block(chat)
    with pytest.raises(Forbidden):
        await bot.adapter.send(Outgoing(bot.address(chat), "差评"))


async def test_a_chat_that_is_gone(bot):
    with pytest.raises(Forbidden):
        await bot.adapter.send(Outgoing(Address("telegram", "42"), "差评"))


async def test_a_move_found_by_sending(bot):
    old = bot.address("group")
    await bot.rig.migrate(announce=False)
    with pytest.raises(Moved) as moved:
        await bot.adapter.send(Outgoing(old, "差评"))
    assert moved.value.to == bot.address("group") != old


async def test_flood_control(bot):
    bot.rig.api.refuse_next("sendMessage", 429, "Too Many Requests: retry after 17", retry_after=17)
    with pytest.raises(Wait) as wait:
        await bot.adapter.send(Outgoing(bot.address("bob"), "差评"))
    assert wait.value.seconds == 17


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (400, '{"ok": false, "description": "Bad Request: TOPIC_CLOSED"}', Rejected),
        (413, "<html>nginx</html>", Rejected),
        (401, '{"ok": false, "description": "Unauthorized"}', Unavailable),
        (500, '{"ok": false, "description": "Internal Server Error"}', Unavailable),
        # A relay's own pages say nothing of the chat or the message.
        (400, "<html>nginx</html>", Unavailable),
        (403, "<html>nginx</html>", Unavailable),
        (200, "<html>Sign in to the Wi-Fi</html>", Unavailable),
        (200, "", Unavailable),
        (200, "{}", Unavailable),
    ],
)
async def test_failures(bot, status, body, failure):
    bot.rig.api.answer_next("sendMessage", status, body)
    with pytest.raises(failure):
        await bot.adapter.send(Outgoing(bot.address("bob"), "差评"))


async def test_a_send_ends_at_its_deadline(bot, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.outgoing.TRANSFER_SECONDS", 0)
    with pytest.raises(Unavailable, match="no answer in time"):
        await bot.adapter.send(Outgoing(bot.address("bob"), document=Document("a.xlsx", b"workbook")))


@pytest.mark.parametrize(
    ("texts", "failure", "violation"), [(["🍊" * 2049], Rejected, "too long"), (["好"] * 50, Wait, "Too Many")]
)
async def test_the_stand_in_fails_a_test_that_breaks_a_limit(texts, failure, violation):
    with pytest.raises(AssertionError, match=violation):
        async with TelegramRig() as rig, listening(rig) as bot:
            with pytest.raises(failure):
                for text in texts:
                    await bot.adapter.send(Outgoing(bot.address("bob"), text))


async def test_the_stand_in_checks_updates_against_the_api():
    reference("telegram/api.json")
    with pytest.raises(AssertionError, match=r"message\.caption is not String.*message has no colour"):
        async with TelegramRig() as rig:
            rig.post("bob", {"caption": 5, "colour": "red"})
