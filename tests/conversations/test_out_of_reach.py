"""Chats that a platform puts out of reach: a web puppet's after a new login, and a WeCom group that takes no push."""

import re

from tests.harness import running, words
from tests.rigs.wechaty import WechatyRig
from tests.rigs.wecom import WecomRig
from tests.rigs.wecom_server import NO_PUSH_HERE

WORM = "苹果里吃出一条虫"


async def log_in(bot, account, **people):
    await bot.rig.logout()
    await bot.until(lambda: not bot.service.connections[0].is_up)
    await bot.rig.attached()
    for person, name in people.items():
        await bot.rig.set_contact(f"@{person}", name)
    await bot.rig.login(account)
    await bot.until(lambda: bot.service.connections[0].is_up)


def return_code(text):
    return re.search(r"🔑.*?\b([A-Z2-9]{10})\b", text, re.DOTALL)[1]


async def test_after_a_web_login_only_the_return_code_restores_a_chat(tmp_path, shipped, telegram, caplog):
    async with WechatyRig() as rig, running(tmp_path, shipped, rig, telegram) as (bot, on_telegram):
        await log_in(bot, "@me1", alice1="王老板", thief1="王老板")
        code = return_code(await bot.open_shop("@alice1"))
        assert "🔑" not in await bot.ask("@alice1", "橙子很甜，好吃")
        await on_telegram.ask("bob", f"/join {await bot.invitation('@alice1')}")
        assert await bot.ask("@thief1", f"加入 {code}") == ""  # the chat is not cut off

        await log_in(bot, "@me2", alice2="王老板", thief2="王老板", friend2="老同学")
        assert await bot.ask("@friend2", "周末吃饭吗") == ""
        assert "--shop" in caplog.text
        await bot.ask("@alice1", "帮助")  # the gateway had kept it from before the login
        assert "认不出你" in await bot.ask("@thief2", "汇总")
        assert await bot.ask("@thief2", "导出") == ""
        await on_telegram.ask("bob", WORM)
        await bot.settle()
        assert "🚨" not in words(await bot.unread("@alice1"))

        back = await bot.ask("@alice2", f"加入 {code}")
        assert "认出你了" in back and "🚨" in back and return_code(back) != code
        assert "已提交 2 条" in await bot.ask("@alice2", "汇总")

        await log_in(bot, "@me3", thief3="小偷")
        assert await bot.ask("@thief3", f"加入 {code}") == ""  # it was used


async def test_a_wecom_group_that_takes_no_push_loses_no_alert(tmp_path, shipped):
    async with WecomRig() as rig, running(tmp_path, shipped, rig) as bot:
        bot.clock.set("2026-03-04T12:00")
        await bot.open_shop("alice", in_group=True)
        await bot.ask("alice", "邀请码", in_group=True)
        await bot.ask("alice", "加入")
        await bot.bring_in("alice", "bob")
        await bot.ask("alice", "定时汇总 每天 9点", in_group=True)
        await bot.ask("bob", WORM)
        rig.server.refusing = {"aibot_send_msg": NO_PUSH_HERE}
        bot.clock.advance(86_400)
        rig.server.commands.clear()
        await bot.until(lambda: "aibot_send_msg" in rig.server.commands)
        await bot.settle()
        assert await bot.unread("group") == []

        rig.server.takes_repeat_replies = True
        assert "已提交" in words(await bot.answers(rig.say("alice", "你好", in_group=True, mention=True), "group"))
