"""What an owner and a member read as they work through the list together."""

from unittest.mock import patch

import pytest

from bot.service.work.reporter import request_digests
from tests.bot.routine import export, row


@pytest.fixture
def busy(team):
    team.upload("alice", export(*(row(order, f"第{order}箱烂了", "03-10") for order in range(1, 11))))
    return team


def test_the_list_says_in_a_sentence_what_is_urgent(busy):
    busy.upload("alice", export(row(11, "吃出一条虫", "03-15")))
    assert "其中 1 条涉及安全，10 条已超时。" in busy.say("alice", "待办")


def test_a_members_list_is_spoken_of_as_theirs(busy):
    busy.say("alice", "/assign 1 2 bob")
    busy.unread("bob")
    assert "在跟" not in busy.say("bob", "待办") + busy.say("alice", "待办 bob")
    assert "你还有 1 条待办" in busy.say("bob", "已处理 1")
    assert "你的待办清空了" in busy.say("bob", "已处理 2")


def test_one_word_confirms_closing_part_of_the_list(busy):
    assert "回复「确认」" in busy.say("alice", "已处理 抖音店 备注 已退款")
    assert "这 10 条已处理" in busy.say("alice", "确认")
    assert "现在没有" in busy.say("alice", "确认")


def test_one_word_asks_for_another_draft(busy):
    answers = [busy.say("alice", words) for words in ("回复 3", "换个说法", "换一个", "再换一个")]
    assert all("#3" in answer for answer in answers)
    assert len({answer.splitlines()[-1] for answer in answers}) == 4
    assert "现在没有" in busy.say("alice", "确认")


def test_a_member_who_asks_for_figures_is_told_what_they_can_see(busy):
    assert "转给你的评价" in busy.say("bob", "汇总")


def test_a_count_is_given_once(busy):
    assert "新鲜度 10 条（腐烂坏果）" in busy.say("alice", "汇总 全部")


def test_a_safety_alert_names_the_product_and_the_store(team):
    team.upload("bob", export(row(1, "吃出一条虫")))
    assert "#1 · 苹果 · 抖音店" in team.unread("alice")


def test_the_first_is_the_first_of_a_list_that_came_unasked(busy):
    busy.say("alice", "/assign 7 9 bob")
    busy.unread("bob")
    assert "#7" in busy.say("bob", "第一条怎么回")

    busy.say("alice", "/digest 每天 9:00 待办")
    busy.upload("alice", export(row(11, "吃出一条虫", "03-15")))
    busy.clock.set("2026-03-15 09:01")
    request_digests(busy.context)
    busy.work()
    busy.unread("alice")
    assert "已处理：#11" in busy.say("alice", "第一条处理好了")


def test_the_first_of_a_list_long_gone_is_not_review_number_one(busy):
    busy.say("alice", "待办")
    busy.clock.advance(7_200)
    assert "是哪一条" in busy.say("alice", "第一条处理好了")


def test_the_rest_are_those_that_nobody_has(busy):
    busy.say("alice", "/assign 1 2 我")
    assert "回复「确认」" in busy.say("alice", "剩下的都交给bob")
    assert "#3 #4" in (answer := busy.say("alice", "确认")) and "#2 " not in answer


def test_overdue_is_the_to_do_lists_word(busy):
    assert "待办 · 超时：共 10 条" in busy.say("alice", "超时的都有哪些")


def test_a_draft_holds_only_words_for_the_buyer(team):
    team.say("alice", "/review 橙子烂了")
    with patch("bot.chat.requests.detection.Classification.may_be_a_review", True):
        answer = team.say("alice", "1怎么回")
    assert answer.count("请回复「评价」") == 1 and "请回复「评价」" not in answer.splitlines()[-1]
