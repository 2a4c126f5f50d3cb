"""Pictures and files in, and replies out, through a real Wechaty gateway."""

import os

import pytest

from bot.adapters.contract import Forbidden, Rejected, Unavailable
from bot.domain.messages import Document
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from tests.rigs.bot import soon
from tests.rigs.rig import Seen
from tests.rigs.wechaty import FILE
from tests.rigs.wechaty_session import bot as bot
from tests.rigs.wechaty_session import gateway as gateway
from tests.rigs.wechaty_session import on_one_loop, running
from tests.rigs.wechaty_session import rig as rig

pytestmark = on_one_loop

OVER_ONE_GRPC_MESSAGE = 5 * 1024 * 1024


@pytest.mark.parametrize("size", [0, 1, OVER_ONE_GRPC_MESSAGE])
async def test_a_file_arrives_whole(rig, bot, size):
    content = os.urandom(size)
    await rig.send_file("alice", "三月 评价.xlsx", content)
    (file,) = (await bot.next()).attachments
    assert (file.name, await soon(file.download())) == ("三月 评价.xlsx", content)


async def test_a_picture_may_be_one_of_several(rig, bot):
    await rig.send_picture("alice", b"pixels")
    message = await bot.next()
    assert message.more_may_follow and await message.attachments[0].download() == b"pixels"


async def test_a_download_that_hangs_ends_at_the_deadline_and_holds_up_nothing(rig):
    async with running(rig, transfer=0.3) as bot:
        await rig.send_file("alice", "评价.csv", None)
        with pytest.raises(Unavailable, match="in time"):
            await soon((await bot.next()).attachments[0].download())
        await rig.say("alice", "收到了吗")
        assert (await bot.next()).text == "收到了吗"


async def test_one_byte_too_many(rig, bot):
    await rig.send_file("alice", "评价.csv", bytes(MAX_FILE_BYTES + 1))
    with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
        await (await bot.next()).attachments[0].download()


async def test_a_file_that_says_it_is_too_large_is_never_fetched(rig, bot):
    await rig.deliver("alice", FILE, f"<msg><totallen>{MAX_FILE_BYTES + 1}</totallen></msg>", file_name="评价.csv")
    with pytest.raises(Unreadable, match=Cause.TOO_LARGE):
        await soon((await bot.next()).attachments[0].download())


async def greeting(rig, bot, chat="alice"):
    await rig.say("alice", "你好", in_group=chat == "group", mention=chat == "group")
    return await bot.next()


@pytest.mark.parametrize("chat", ["alice", "group"])
async def test_text_and_pictures_go_to_their_chat(rig, bot, chat):
    hello = await greeting(rig, bot, chat)
    await bot.answer(hello, "🔴 差评 #1\n• 新鲜度：「烂了」")
    await bot.answer(hello, document=Document("趋势.png", b"pixels", is_picture=True))
    assert await rig.seen(chat) == Seen("🔴 差评 #1\n• 新鲜度：「烂了」")
    assert await rig.seen(chat) == Seen(file_name="趋势.png", content=b"pixels")


async def test_a_large_file_leaves_whole(rig, bot):
    content = os.urandom(OVER_ONE_GRPC_MESSAGE)
    await bot.answer(await greeting(rig, bot), document=Document("汇总.xlsx", content))
    assert await rig.seen("alice") == Seen(file_name="汇总.xlsx", content=content)


@pytest.mark.parametrize("chat", ["alice", "group"])
async def test_a_refused_message_is_worth_more_tries(rig, bot, chat):
    hello = await greeting(rig, bot, chat)
    await rig.fail("send", 5)
    for _ in range(5):
        with pytest.raises(Unavailable):
            await bot.answer(hello, "收到")
    await bot.answer(hello, "收到")
    assert (await rig.seen(chat)).text == "收到"


async def test_a_message_that_is_always_refused_is_given_up_in_the_end(rig):
    async with running(rig, refusal=0) as bot:
        hello = await greeting(rig, bot)
        await rig.fail("send", 4)
        for name, error in [
            ("a.csv", Unavailable),
            ("b.csv", Unavailable),
            ("b.csv", Unavailable),
            ("b.csv", Rejected),
        ]:
            with pytest.raises(error):
                await bot.answer(hello, document=Document(name, b"table"))


async def test_a_message_that_is_never_confirmed_is_not_sent_for_ever(rig):
    async with running(rig, refusal=0, call=1) as bot:
        hello = await greeting(rig, bot)
        await rig.fail("confirm", 3)
        for error in (Unavailable, Unavailable, Rejected):
            with pytest.raises(error):
                await bot.answer(hello, "收到")


async def test_refusals_before_an_outage_do_not_count_after_it(rig):
    async with running(rig, refusal=0) as bot:
        hello = await greeting(rig, bot)
        await rig.fail("send", 3)
        for _ in range(3):
            with pytest.raises(Unavailable):
                await bot.answer(hello, "收到")
            await bot.stop()
            await rig.vacant()
            await bot.start()


async def test_a_group_that_removed_the_account_is_forbidden(rig, bot):
    hello = await greeting(rig, bot, "group")
    await rig.set_room(members=["alice", "bob"])
    await rig.fail("send")
    with pytest.raises(Forbidden):
        await bot.answer(hello, "收到")


@pytest.mark.parametrize("broken", ["messageImage", "messageFile"])
async def test_a_picture_comes_by_whichever_call_the_puppet_has(rig, broken):
    await rig.fail(broken, times=9)
    async with running(rig, picture_as_file=0.2) as bot:
        await rig.send_picture("alice", b"a screenshot")
        assert await soon((await bot.next()).attachments[0].download()) == b"a screenshot"
