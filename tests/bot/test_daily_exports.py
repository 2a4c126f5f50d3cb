"""Each morning's export repeats most of yesterday's."""

from tests.bot.routine import HEADERS, export, listed, row
from tests.harness import csv_of

YESTERDAY = [row(order, f"第{order}箱烂了", "03-13") for order in range(1, 9)]
TODAY = [row(20, "苹果不甜，还少了一个"), *(row(order, f"第{order}箱很好") for order in range(21, 27))]


def test_the_answer_counts_what_is_new(team):
    first = team.upload("alice", export(*YESTERDAY))
    assert "还用到" in first and "有 8 条需要处理" in first

    answer = team.upload("alice", export(*TODAY, *YESTERDAY))
    assert "其中 8 条重复" in answer and "新的 7 条：好评 6 条 · 中评 0 条 · 差评 1 条" in answer
    assert "新鲜度" not in answer and "有 1 条需要处理" in answer
    assert "共 1 条" in team.say("alice", "投诉 这批")
    assert listed(team.say("alice", "待办 这批")) == [9]


def test_a_few_new_reviews_are_shown_one_by_one(team):
    team.upload("alice", export(*YESTERDAY))
    followed_up = row(1, "第1箱烂了", "03-13", follow_up="客服不回消息")
    answer = team.upload("alice", export(TODAY[0], followed_up, *YESTERDAY[1:]))
    assert "#1 " in answer and "#9 " in answer and "#2 " not in answer
    assert "有 2 条需要处理" in answer


def test_columns_are_named_until_their_sender_knows_them(team):
    team.upload("alice", export(*YESTERDAY))
    assert "还用到" not in team.upload("alice", export(*TODAY[:2], *YESTERDAY))
    assert "还用到" in team.upload("bob", export(*TODAY[:4], *YESTERDAY))
    wider = team.upload("alice", csv_of((*HEADERS, "快递"), *((*one, "中通") for one in (*TODAY, *YESTERDAY))))
    assert "快递" in wider and "已经补上" in wider


def test_a_file_with_nothing_new_is_still_summed_up(team):
    team.upload("alice", export(*YESTERDAY))
    assert "新鲜度 8 条" in team.upload("alice", export(*YESTERDAY))
    assert "共 8 条" in team.say("alice", "投诉 这批")
