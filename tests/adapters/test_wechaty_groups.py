"""Groups, mentions and quoted replies, through a real Wechaty gateway."""

import pytest

from bot.domain.messages import Address, Person
from tests.rigs.wechaty import NAMES, ROOM, quoting
from tests.rigs.wechaty_session import bot as bot
from tests.rigs.wechaty_session import gateway as gateway
from tests.rigs.wechaty_session import on_one_loop
from tests.rigs.wechaty_session import rig as rig

pytestmark = on_one_loop

AT_BOT = f"@{NAMES['bot']}"


async def test_a_mention_is_meant_for_the_bot_and_chatter_is_not(rig, bot):
    await rig.say("bob", "中午吃什么", in_group=True)
    await rig.say("bob", "汇总", in_group=True, mention=True)
    chatter, asked = await bot.next(), await bot.next()
    assert chatter.in_group and not chatter.meant_for_me
    assert (asked.chat, asked.sender, asked.text) == (Address("wechaty", ROOM), Person("bob", "小李"), "汇总")
    assert asked.in_group and asked.meant_for_me and not asked.more_may_follow


@pytest.mark.parametrize(
    ("written", "listed", "text"),
    [
        (f"{AT_BOT}\u2005投诉　新鲜度", [], "投诉　新鲜度"),
        (f"{AT_BOT} 汇总", [], "汇总"),
        (f"桃子烂了{AT_BOT}", ["bot"], "桃子烂了"),
        (AT_BOT, ["bot"], ""),
        ("@小 助\u2005汇总", [], "汇总"),
        ("@刚改的名字\u2005汇总", ["bot"], "汇总"),
        ("/summary 7", [], "/summary 7"),
        ("／汇总", [], "／汇总"),
    ],
)
async def test_ways_to_address_the_bot(rig, bot, written, listed, text):
    await rig.set_contact("bot", NAMES["bot"], alias="小 助")
    await rig.say("bob", written, in_group=True, mentions=listed)
    message = await bot.next()
    assert (message.meant_for_me, message.text, message.mentions) == (True, text, ())


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("@阿芳\u2005汇总", ["carol"]),
        ("@所有人\u2005明天盘点", list(NAMES)),
        (f"{AT_BOT}二号\u2005汇总", []),
        (quoting("阿芳", f"{AT_BOT}\u2005汇总", "我也想看"), ["bot"]),
        ("/::)", []),
        ("/home/shop/评价.xlsx", []),
    ],
)
async def test_what_only_looks_like_it(rig, bot, written, listed):
    await rig.say("bob", written, in_group=True, mentions=listed)
    assert not (await bot.next()).meant_for_me


@pytest.mark.parametrize("listed", [["bot", "carol"], []], ids=["listed by the puppet", "found by name"])
async def test_others_who_are_mentioned_are_known_by_id(rig, bot, listed):
    await rig.say("alice", f"{AT_BOT}\u2005/admin @阿芳\u2005", in_group=True, mentions=listed)
    message = await bot.next()
    assert (message.text, message.mentions) == ("/admin @阿芳", (Person("carol", "阿芳"),))


async def test_a_name_that_two_members_share_names_neither(rig, bot):
    await rig.set_contact("bob", "小李", alias="阿芳")
    await rig.say("alice", "/admin @阿芳", in_group=True)
    assert (await bot.next()).mentions == ()


@pytest.mark.parametrize(
    ("room", "leaders"), [({}, ["alice"]), ({"admins": ["carol"]}, ["alice", "carol"]), ({"owner": ""}, [])]
)
async def test_who_runs_the_group_is_asked_when_it_matters(rig, bot, room, leaders):
    for person in ("alice", "bob", "carol"):
        await rig.say(person, "汇总", in_group=True, mention=True)
    messages = [await bot.next() for _ in range(3)]
    await rig.set_room(**room)
    assert [message.sender.id for message in messages if await message.sender_runs_group()] == leaders
    await bot.stop()
    assert not await messages[0].sender_runs_group()


async def test_an_owner_who_hands_over_the_group_runs_it_no_longer(rig, bot):
    await rig.say("alice", "汇总", in_group=True, mention=True)
    message = await bot.next()
    assert await message.sender_runs_group()
    await rig.set_room(owner="bob")
    assert not await message.sender_runs_group()


async def quoted_in_group(rig, bot, person, shown):
    await rig.say("alice", "/review", in_group=True, quote=(person, shown))
    message = await bot.next()
    assert (message.text, message.meant_for_me) == ("/review", True)
    return message.quoted


@pytest.mark.parametrize("words", ["顾客说：烂了「三个」\n还不退款", "客服根本不看我发的聊天记录"])
async def test_quoted_words_have_their_author_and_an_id_that_lasts(rig, bot, words):
    first, again = [await quoted_in_group(rig, bot, "bob", words) for _ in range(2)]
    assert (first.sender, first.text) == (Person("bob", "小李"), words)
    assert first.message_id == again.message_id != (await quoted_in_group(rig, bot, "carol", words)).message_id


async def test_a_quote_of_a_quote_is_the_reply_alone(rig, bot):
    assert (await quoted_in_group(rig, bot, "bob", quoting("阿芳", "怎么样", "太酸了"))).text == "太酸了"


async def test_a_quote_of_somebody_who_left(rig, bot):
    await rig.set_room(members=["bot", "alice"])
    quoted = await quoted_in_group(rig, bot, "bob", "太酸了")
    assert (quoted.sender, quoted.text) == (Person("", "小李"), "太酸了")


@pytest.mark.parametrize("in_group", [False, True])
async def test_a_quote_of_the_bot_is_not_a_review(rig, bot, in_group):
    await rig.say("alice", "不对", in_group=in_group, mention=in_group, quote=("bot", "🔴 差评 #1"))
    message = await bot.next()
    assert (message.text, message.quoted) == ("不对", None)


async def test_a_quoted_picture_is_its_authors_latest(rig, bot):
    for person, content in [("bob", b"older"), ("bob", b"latest"), ("carol", b"another's")]:
        await rig.send_picture(person, content, in_group=True)
        assert not (await bot.next()).meant_for_me
    assert await (await quoted_in_group(rig, bot, "bob", "图片")).attachments[0].download() == b"latest"


@pytest.mark.parametrize("name", ["评价.xlsx", "D:\\微信\\评价.xlsx"])
async def test_a_quoted_file_is_found_by_its_name(rig, bot, name):
    await rig.send_file("bob", name, b"table", in_group=True)
    sent = await bot.next()
    quoted = await quoted_in_group(rig, bot, "bob", "评价.xlsx")
    assert (quoted.message_id, await quoted.attachments[0].download()) == (sent.message_id, b"table")


async def test_a_quoted_record_is_found_by_its_title(rig, bot):
    await rig.send_record("bob", [("买家", "烂了三个")], in_group=True)
    await bot.next()
    assert [line.text for line in (await quoted_in_group(rig, bot, "bob", "群聊的聊天记录")).record] == ["烂了三个"]


@pytest.mark.parametrize("shown", ["图片", "[视频]", "评价.xlsx", "小李与买家的聊天记录"])
async def test_the_label_of_something_unseen_is_not_a_review(rig, bot, shown):
    quoted = await quoted_in_group(rig, bot, "bob", shown)
    assert (quoted.unsupported, quoted.text) == (True, "")


async def test_a_departure_follows_what_the_person_wrote(rig, bot):
    await rig.say("bob", "再见", in_group=True)
    await rig.leave("bob")
    assert (await bot.next()).text == "再见"
    assert await bot.next() == ("left", Address("wechaty", ROOM), "bob")
