"""Handing work to a colleague, and the record of who did what."""

import pytest

from tests.bot.routine import export, listed, row


@pytest.fixture
def busy(team):
    team.upload("alice", export(row(1, "烂了一半"), row(2, "发错了", store="京东店"), row(3, "不甜", "01-01")))
    return team


def test_the_assignee_is_told_and_may_see_and_close_that_item_alone(busy):
    assert "已转给 bob" in busy.say("alice", "转给 1 bob")
    notice = busy.unread("bob")
    assert "alice 转给你 1 条" in notice
    assert "订单 6900000000001" in notice
    assert listed(busy.say("bob", "/todo")) == [1]
    for command in ("/done 2", "/reply 2", "/assign 2 我", "/safe 2"):
        assert "没有 #2" in busy.say("bob", command)
    busy.clock.set("2026-03-15 09:30")
    busy.say("bob", "已处理 1 已补发")
    history = "3月15日 08:00 alice 转给 bob\n3月15日 09:30 bob 标记已处理：「已补发」"
    assert busy.say("alice", "/complaints 1").endswith(history)


def test_the_list_can_be_asked_for_by_assignee(busy):
    busy.say("alice", "/assign 京东 bob")
    assert "bob 在跟" in busy.say("alice", "/todo")
    assert [listed(busy.say("alice", f"/todo {whose}")) for whose in ("bob", "未分配", "我")] == [[2], [1], []]


def test_any_review_that_is_assigned_is_on_the_list(busy):
    busy.say("alice", "/done 1")
    busy.say("alice", "/assign 1 3 bob")
    busy.unread("bob")
    assert listed(busy.say("bob", "/todo")) == [1, 3]


@pytest.mark.parametrize("command", ["/assign 1 取消", "/assign 1 我", "/assign bob 我", "/undo"])
def test_whoever_loses_an_item_is_told_and_sees_it_no_more(busy, command):
    busy.say("alice", "/assign 1 bob")
    busy.unread("bob")
    busy.say("alice", command)
    assert "#1 不用你跟了" in busy.unread("bob")
    assert "没有 #1" in busy.say("bob", "/complaints 1")


@pytest.mark.parametrize("words", ["1 王芳", "1 小王", "1 @王芳", "1给王姐", "王芳 1", "1 成员3"])
def test_a_member_is_named_as_colleagues_name_them(busy, words):
    busy.join("王芳", 1)
    assert "#1 已转给 王芳" in busy.say("alice", f"转给 {words}")


def test_a_name_that_fits_nobody_or_several_assigns_nothing(busy):
    for name in ("王芳", "王磊"):
        busy.join(name, 1)
    assert "成员2：bob" in busy.say("alice", "转给 1 老张")
    assert "不止一位" in busy.say("alice", "转给 1 小王")
    assert [review.assignee_id for review in busy.stored()] == [None] * 3


def test_a_competitors_review_is_nobodys_to_answer(team):
    team.upload("alice", export(row(1, "烂了一半")), "竞品：果多多")
    for command in ("/assign 1 bob", "/reply 1"):
        assert "竞品" in team.say("alice", command)
