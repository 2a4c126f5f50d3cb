"""A team's morning in its group, with replies and buttons."""

import pytest

from tests.harness import words

ROTTEN = "一半都是烂的"


@pytest.fixture
async def group(shop):
    await shop.bring_in("alice", "alice", in_group=True)
    await shop.ask("bob", "/help", in_group=True)
    return shop


async def test_replies_to_a_verdict_hand_it_on_and_close_it_with_a_note(group):
    (verdict,) = await group.answers(group.rig.say("alice", ROTTEN, in_group=True, mention=True), "group")

    async def reply(person, text):
        return words(await group.answers(group.rig.reply(person, verdict.message_id, text), "group"))

    assert "#1 已转给 bob" in await reply("alice", "转给 bob")
    assert await reply("bob", "完成了没有") == ""
    assert "备注：「退了20元，顾客接受」" in await reply("bob", "已处理 退了20元，顾客接受")
    assert [review.handled for review in group.stored()] == [True]


async def test_a_member_with_no_private_chat_is_told_in_the_group_without_the_buyers_words(group):
    await group.ask("alice", ROTTEN)
    await group.ask("alice", "/assign 1 bob")
    notice = words(await group.unread("group"))
    assert "bob，alice 把 #1 转给你了" in notice
    assert "烂" not in notice


async def test_a_draft_is_a_message_of_its_own(shop):
    await shop.ask("alice", ROTTEN)
    (to_do,) = await shop.answers(shop.rig.say("alice", "/todo"), "alice")
    assert [button.command for button in to_do.buttons] == ["/reply 1", "/done 1"]
    introduction, draft = await shop.answers(shop.rig.say("alice", "/reply 1"), "alice")
    assert "#1" in introduction.text
    assert not draft.buttons
    assert "#" not in draft.text


async def test_a_groups_list_goes_on_whole_when_whoever_set_it_is_no_longer_an_admin(group):
    group.clock.set("2026-03-15 08:00")
    await group.ask("alice", ROTTEN)
    await group.ask("alice", "/admin 2")
    await group.ask("bob", "/digest 每天 9:00 待办", in_group=True)
    await group.ask("alice", "/admin remove 2")
    await group.unread("group")
    group.clock.set("2026-03-15 09:01")
    assert "待办：共 1 条" in (await group.rig.seen("group")).text
