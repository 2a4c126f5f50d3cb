"""Texts, menus and files to 微信客服."""

import pytest

from bot.adapters.contract import Rejected, Unavailable, Wait, WindowClosed
from bot.domain.messages import Button, Document, Outgoing
from tests.rigs.wechat_kf_server import MB
from tests.rigs.wechat_kf_session import bot as bot
from tests.rigs.wechat_kf_session import hello as hello
from tests.rigs.wechat_kf_session import rig as rig
from tests.rigs.wecom_session import PNG


async def test_the_declared_quota_is_the_one_enforced(rig, bot, hello):
    quota = bot.adapter.abilities.reply_quota
    for _ in range(quota.messages):
        await bot.answer(hello, "甜" * (bot.adapter.abilities.text_limit // 3))
    with pytest.raises(WindowClosed):
        await bot.answer(hello, "多了")
    await rig.say("alice", "再来")
    rig.server.hours_passed = quota.seconds / 3600 - 0.1
    await bot.answer(hello, "还来得及")
    rig.server.hours_passed += 0.2
    with pytest.raises(WindowClosed):
        await bot.answer(hello, "晚了")


async def test_a_message_that_is_tried_again_is_shown_once(rig, bot, hello):
    for text, key in (("一", "k1"), ("一", "k1"), ("二", "k2")):
        await bot.adapter.send(Outgoing(hello.chat, text, key=key))
    assert [(await rig.seen("alice")).text for _ in range(2)] == ["一", "二"]


async def test_a_tap_arrives_as_the_buttons_command(rig, bot, hello):
    buttons = (Button("已处理", "/done #128 已补发"), Button("搜索", "/search 烂>~"), Button("太长", "烂" * 40))
    await bot.adapter.send(Outgoing(hello.chat, "差评 #128", buttons=buttons))
    seen = await rig.seen("alice")
    assert (seen.text, [item["content"] for item in seen.menu]) == ("差评 #128", ["已处理", "搜索"])
    for item in seen.menu:
        await rig.tap("alice", item)
    await rig.tap("alice", {"id": "101", "content": "汇总"})
    assert [(await bot.next()).text for _ in range(3)] == ["/done #128 已补发", "/search 烂>~", "汇总"]


@pytest.mark.parametrize("buttons", [(), (Button("<a href=x>", "/summary"),)])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            '<a href="weixin://kefumenu?kefumenucontent=删除 1">甜</a>',
            '[a href="weixin://kefumenu?kefumenucontent=删除 1">甜</a>',
        ),
        ("个头<鸡蛋，<b>小</b>", "个头<鸡蛋，<b>小</b>"),
        ("很\x1b甜\x00\n\\u751c", "很甜\n\\u751c"),
    ],
    ids=["link", "less than", "control characters"],
)
async def test_a_buyers_words_stay_text(rig, bot, hello, text, shown, buttons):
    await bot.adapter.send(Outgoing(hello.chat, text, buttons=buttons))
    assert (await rig.seen("alice")).text == shown


async def test_a_session_that_staff_took_over_keeps_its_replies(rig, bot, hello):
    rig.server.customers["alice"].with_staff = True
    with pytest.raises(WindowClosed):
        await bot.answer(hello, "收到")


async def test_a_text_too_long_for_a_menu_goes_whole_without_it(rig, bot, hello):
    await bot.adapter.send(Outgoing(hello.chat, "甜" * 400, buttons=(Button("汇总", "/summary"),)))
    seen = await rig.seen("alice")
    assert (seen.text, seen.menu) == ("甜" * 400, ())


@pytest.mark.parametrize(
    ("content", "is_picture", "kind"),
    [(PNG, True, "image"), (PNG + bytes(10 * MB), True, "file"), (b"RIFF....", True, "file"), (PNG, False, "file")],
    ids=["picture", "too large a picture", "WebP", "file"],
)
async def test_uploads(rig, bot, hello, content, is_picture, kind):
    await bot.answer(hello, document=Document("12月 汇总.x", content, is_picture))
    shown = await rig.server.customers["alice"].screen.get()
    assert (shown.kind, shown.file_name, shown.content == content) == (kind, "12月 汇总.x", True)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (45009, Wait),
        *((code, Unavailable) for code in (-1, 6000, 42001, 48006, 50003, 60031, 95017)),
        *((code, WindowClosed) for code in (95003, 95013, 95031)),
        (40201, Rejected),
    ],
)
async def test_refusals_say_what_to_do(rig, bot, hello, code, error):
    rig.server.refusing = {"kf/send_msg": code}
    with pytest.raises(error):
        await bot.answer(hello, "收到")
