"""How admins come and go, and what may reach a group."""

import asyncio

from bot.ledger import invites
from tests.harness import sheet, words

ROTTEN = "苹果烂了一半，太差了"


async def test_a_shop_begun_in_a_group_posts_no_export_or_code_there(bot):
    await bot.open_shop("alice", in_group=True)
    await bot.ask("alice", ROTTEN, in_group=True)
    for command in ("/export", "/invite"):
        (said,) = await bot.answers(bot.rig.say("alice", command, in_group=True), "group")
        assert "不用邀请码" in said.text
    assert "还没有加入" in await bot.ask("bob", "/join")
    assert "你是管理员" in await bot.ask("alice", "加入")
    assert "已私聊" in await bot.ask("alice", "/export", in_group=True)
    assert sheet((await bot.unread("alice"))[-1].content)[1][5] == ROTTEN


async def test_being_named_an_admin_draws_nobodys_private_chat_into_a_shop(shop):
    await shop.bring_in("alice", "bob", in_group=True)
    assert "现在是管理员" in await shop.ask("alice", "/admin 2")
    assert "还没有加入" in await shop.ask("bob", "/join")
    await shop.ask("bob", "/export", in_group=True)
    shop.clock.advance(301)
    assert "还没有加入" in await shop.ask("bob", "/join")


async def test_a_try_at_joining_is_answered_even_just_after_a_greeting(bot):
    with bot.ledger.write() as tx:
        code = invites.create(tx)
    await bot.ask("bob", "你好")
    assert "还没有加入" in await bot.ask("bob", "加入 邀请码")
    assert "邀请码不对" in await bot.ask("bob", "加入 123456")
    assert "你是管理员" in await bot.ask("bob", f"邀请码：{code}")


async def test_the_operators_code_gives_a_shop_a_new_admin(shop):
    await shop.bring_in("alice", "bob")
    for person in ("bob", "carol"):  # one is a member already
        with shop.ledger.write() as tx:
            code = invites.create(tx, 1, makes_admin=True)
        assert "你是管理员" in await shop.ask(person, f"/join {code}")
        assert "本店成员" in await shop.ask(person, "/admin")


async def test_a_former_admin_keeps_neither_a_digest_nor_a_code(shop):
    shop.clock.set("2026-03-15 08:00")
    await shop.bring_in("alice", "bob")
    await shop.ask("alice", "/admin 2")
    await shop.ask("bob", "/digest 每天 9:00")
    await shop.ask("alice", "/digest 每天 9:00")
    code = await shop.invitation("bob")
    await shop.ask("alice", "/admin remove 2")
    assert "bob 不再是本店的管理员" in words(await shop.unread("bob"))
    shop.clock.set("2026-03-15 09:01")
    assert "昨天" in (await shop.rig.seen("alice")).text
    assert "邀请码不对" in await shop.ask("carol", f"/join {code}")
    assert await shop.unread("bob") == []


async def test_a_new_time_zone_does_not_repeat_the_days_digest(shop):
    shop.clock.set("2026-03-15 08:00")
    await shop.ask("alice", "/digest 每天 9:00")
    shop.clock.set("2026-03-15 09:01")
    await shop.rig.seen("alice")
    assert "时区：新疆时间" in await shop.ask("alice", "设置 时区 新疆时间")
    shop.clock.set("2026-03-15 11:05")
    await asyncio.sleep(1.2)  # the digests are looked at every second
    assert "时区" in (await shop.answers(shop.rig.say("alice", "/settings"), "alice"))[0].text


async def test_the_group_hears_that_an_alert_did_not_reach_its_admin_and_not_what_it_said(shop):
    await shop.bring_in("alice", "bob")
    await shop.bring_in("alice", "carol", in_group=True)
    await shop.rig.block("alice")
    await shop.ask("bob", "苹果里吃出一条虫")
    notice = (await shop.rig.seen("group")).text
    assert ("管理员 alice 的私聊没发出去" in notice, "虫" in notice) == (True, False)


async def test_a_word_after_admin_is_not_taken_for_letters_of_a_name(shop):
    await shop.bring_in("alice", "alice", in_group=True)
    said = await shop.rig.say("listat2", "在的", in_group=True)
    await shop.settle(1)
    for command in ("/admin list", "/admin 2", "/admin sit"):
        assert "现在是" not in words(await shop.answers(shop.rig.reply("alice", said, command), "group"))


async def test_private_chats_are_listed_by_name(shop):
    await shop.bring_in("alice", "bob")
    assert "2. Telegram 私聊（bob）" in await shop.ask("alice", "/settings")


async def test_a_role_given_in_a_group_ends_on_leaving_it_and_the_owners_does_not(shop):
    await shop.bring_in("alice", "bob")
    await shop.bring_in("alice", "alice", in_group=True)
    await shop.ask("alice", "/admin 2", in_group=True)
    for person in ("alice", "bob"):
        await shop.unread(person)
    for person in ("alice", "bob"):
        await shop.rig.leave(person)
    await shop.settle(2)
    assert "bob 退群了" in (await shop.rig.seen("alice")).text
    assert "只有店铺管理员" in await shop.ask("bob", "/export")
    assert "本店成员" in await shop.ask("alice", "/admin")


async def test_an_edited_message_handed_in_again_counts_once(shop):
    await shop.bring_in("alice", "alice", in_group=True)
    said = await shop.rig.say("bob", "太酸了", in_group=True)
    await shop.answers(shop.rig.reply("alice", said, "/review"), "group", messages=2)
    await shop.answers(shop.rig.edit(said, ROTTEN), "group")
    await shop.answers(shop.rig.reply("alice", said, "/review"), "group")
    assert [(review.number, review.text) for review in shop.stored()] == [(1, ROTTEN)]
