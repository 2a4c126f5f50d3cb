"""A merchant on 微信客服, who may be sent five messages within 48 hours of their last."""

import re

import cv2
import numpy as np
import pytest

from bot.domain.messages import Address, Document
from bot.domain.replies import Destination, Reply, Urgency
from bot.ledger import invites, outbox
from tests.harness import Clock, running, words
from tests.rigs.wechat_kf import WechatKfRig
from tests.rigs.wechat_kf_server import MB

ALICE = Destination(Address("wechat-kf", "alice"), in_group=False)
WORM = "苹果里吃出一条虫"
OFFER = "回复「继续」"
LONG = "\n".join(f"第{line}行" + "甜" * 60 for line in range(80))  # eight messages


@pytest.fixture
async def rig():
    async with WechatKfRig() as rig:
        yield rig


@pytest.fixture
async def shop(tmp_path, shipped, rig):
    async with running(tmp_path, shipped, rig) as desk:
        await desk.open_shop("alice")
        yield desk


async def post(shop, *replies):
    """What alice sees of replies that the bot has for her."""
    with shop.ledger.write() as tx:
        for reply in replies:
            outbox.post(tx, ALICE, reply)
    await shop.settle()
    return await shop.unread("alice")


def pass_hours(shop, hours):
    shop.clock.advance(hours * 3600)
    shop.rig.server.hours_passed += hours


async def test_one_scan_joins_and_a_second_says_nothing(shop, rig):
    text, picture = await shop.answers(rig.say("alice", "邀请码"), "alice")
    image = cv2.imdecode(np.frombuffer(picture.content, np.uint8), cv2.IMREAD_GRAYSCALE)
    link, *_ = cv2.QRCodeDetectorAruco().detectAndDecode(image)
    assert link and link in text.text
    assert "已加入店铺" in words(await shop.answers(rig.open_link("bob", link), "bob"))
    assert await shop.answers(rig.open_link("bob", link), "bob") == []
    assert "邀请码" in words(await shop.answers(rig.open_link("carol", link), "carol"))
    assert "好评 #1" in await shop.ask("bob", "橙子很甜，好吃")
    assert rig.server.refusals == []


async def test_a_welcome_that_is_too_late_waits_for_the_first_message(shop, rig):
    with shop.ledger.write() as tx:
        link = shop.platform.join_link(invites.create(tx))
    await rig.open_link("bob", link)
    rig.server.hours_passed += 1
    await shop.settle(1)
    assert await shop.unread("bob") == []
    assert "店铺建好了" in await shop.ask("bob", "你好")


async def test_records_taps_recalls_and_large_pictures(shop, rig):
    await shop.answers(rig.send_record("alice", [("小林", "橘子烂了一半"), ("Alice", "给您补发")]), "alice")
    mistake = await rig.say("alice", "桃子很甜，好吃")
    await shop.settle(1)
    await shop.answers(rig.recall("alice", mistake), "alice")
    assert "以文件形式" in words(await shop.answers(rig.send_picture("alice", bytes(3 * MB)), "alice"))
    assert [review.text for review in shop.stored()] == ["橘子烂了一半"]

    (verdict,) = await shop.answers(rig.say("alice", WORM), "alice")
    done = next(item for item in verdict.menu if "已处理" in item["content"])
    await shop.answers(rig.tap("alice", done), "alice")
    assert shop.stored()[-1].handled


async def test_the_fifth_message_offers_the_rest_and_nothing_is_lost(shop, rig):
    chart = Document("chart.png", b"\x89PNG chart", is_picture=True)
    first = await post(shop, Reply("正在读", urgency=Urgency.PROGRESS), Reply(documents=(chart,)), Reply(LONG))
    assert [OFFER in seen.text for seen in first] == [False, False, False, True]  # the welcome was one
    second = await shop.answers(rig.say("alice", "继续"), "alice")
    lines = re.findall(r"第\d+行甜+", words(first + second))
    assert lines == LONG.splitlines() and "正在读" not in words(first + second)
    assert chart.content in [seen.content for seen in second] and OFFER not in words(second)
    assert await shop.ask("alice", "继续。") == "没有更多了。"
    assert shop.stored() == [] and rig.server.refusals == []


async def test_a_new_question_is_answered_before_the_rest_of_the_last(shop, rig):
    await post(shop, Reply(LONG))
    answer, rest, *_ = await shop.answers(rig.say("alice", "橙子很甜，好吃"), "alice")
    assert "好评 #1" in answer.text and rest.text.startswith("第")


async def test_after_48_hours_alerts_wait_for_the_next_message_safety_first(tmp_path, shipped, rig):
    clock = Clock()
    async with running(tmp_path, shipped, rig, clock=clock) as shop:
        await shop.open_shop("alice")
        await shop.bring_in("alice", "bob")
        pass_hours(shop, 49)
        assert await post(shop, *(Reply(f"第{day}天的汇总", urgency=Urgency.NOTICE) for day in (1, 2))) == []
        to_bob = await shop.ask("bob", WORM)
        assert "请转告" in to_bob and await shop.unread("alice") == []
    async with running(tmp_path, shipped, rig, clock=clock) as shop:
        alert, answer, digests = await shop.answers(rig.say("alice", "橙子很甜，好吃"), "alice")
    assert "🚨" in alert.text and "好评 #2" in answer.text
    assert digests.text == "第1天的汇总\n\n第2天的汇总"
    assert rig.server.refusals == []


async def test_what_cannot_go_reaches_the_owners_other_chat(tmp_path, shipped, rig, telegram):
    async with running(tmp_path, shipped, rig, telegram) as (shop, on_telegram):
        await shop.open_shop("alice")
        await shop.bring_in("alice", "bob")
        await on_telegram.ask("carol", f"/join {await shop.invitation('alice')}")
        with shop.ledger.write() as tx:
            code = invites.create(tx, 1, makes_admin=True)
        await on_telegram.ask("alice", f"/join {code}")
        await shop.settle()
        await shop.unread("alice")
        assert "48 小时" in await shop.ask("alice", "定时汇总 每天 9点")
        assert "48" not in await on_telegram.ask("alice", "/digest daily 9")
        await on_telegram.ask("alice", "/digest off")
        pass_hours(shop, 49)
        assert "微信客服那边" in (await telegram.seen("alice")).text
        await shop.ask("bob", WORM)
        await on_telegram.settle()
        assert words(await on_telegram.unread("alice")).count("🚨") == 1
        assert await on_telegram.unread("carol") == []


@pytest.mark.parametrize("fails_late", [False, True])
async def test_a_refusal_that_we_did_not_expect_loses_nothing(shop, rig, fails_late):
    rig.server.fails_late, rig.server.customers["alice"].replies_left = fails_late, 0
    assert await post(shop, Reply("🚨 有虫", urgency=Urgency.SAFETY)) == []

    def is_held():
        with shop.ledger.read() as tx:
            return outbox.has_held(tx, ALICE.chat)

    await shop.until(is_held)
    assert await shop.ask("alice", "继续") == "🚨 有虫"


@pytest.mark.parametrize(("fail_type", "then"), [(0, "好评 #1"), (13, "没能发出来")])
async def test_a_message_that_fails_after_it_was_taken(shop, rig, fail_type, then):
    rig.server.fail_types.append(fail_type)
    await rig.say("alice", "橙子很甜，好吃")
    assert then in (await rig.seen("alice")).text


async def test_what_is_held_or_was_just_sent_is_forgotten_too(shop, rig):
    await shop.bring_in("alice", "bob")
    await shop.ask("alice", "管理员 2")
    await post(shop, Reply(LONG))
    await shop.ask("bob", WORM)
    await shop.ask("bob", "删除 1")
    assert "吃出".encode() not in shop.on_disk()


async def test_a_removed_admin_is_not_given_the_alerts_that_were_held(shop, rig):
    await shop.bring_in("alice", "bob")
    await shop.ask("alice", "管理员 2")
    pass_hours(shop, 49)
    await shop.ask("alice", WORM)
    await shop.ask("alice", "/admin remove 2")
    assert "虫" not in await shop.ask("bob", "你好")
