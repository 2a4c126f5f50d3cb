"""What is on the to-do list, in what order, and how it is closed."""

import pytest

from bot.domain.threats import find_threat
from tests.bot.routine import DOUBT, export, listed, row
from tests.harness import csv_of

THREAT = "客服三天不回消息，我要投诉到平台"


def test_safety_comes_first_then_threats_then_harm_and_age(team):
    texts = ["烂了两个", "发错了", "东西没收到", THREAT, DOUBT, "吃出一条虫", "孩子吃完拉肚子"]
    rows = [row(n, text) for n, text in enumerate(texts, 1)]
    team.upload("alice", export(*rows, row(8, "烂了一半", "03-10"), row(9, "不甜"), row(10, "很好吃")))
    assert listed(team.say("alice", "待办")) == [7, 6, 4, 5, 3, 8, 1, 2]


def test_an_item_says_what_a_person_needs_to_answer_it(team):
    team.upload("alice", export(row(1, "烂了一半", "03-10")))
    item = "🔴 #1 腐烂坏果\n「烂了一半」\n苹果 · 抖音店 · ★★☆☆☆\n订单 6900000000001\n5 天前 ⏰ 超时"
    assert item in team.say("alice", "/todo")
    assert "★★☆☆☆" in team.say("alice", "/complaints")


def test_a_kind_buyer_who_is_owed_something_is_on_it(team):
    team.upload("alice", export(row(1, "少了一个，还是给好评"), row(2, "烂了一个，还是给好评")))
    assert listed(team.say("alice", "/todo")) == [1]


@pytest.mark.parametrize(
    ("text", "is_threat"),
    [
        (THREAT, True),
        ("再不处理就打12315", True),
        ("已经向市场监管局举报了", True),
        ("等着被投诉吧", True),
        ("明天申请平台介入", True),
        ("不退钱就发到抖音曝光", True),
        ("都坏了！投诉！", True),
        ("算了，就不投诉了", False),
        ("差点去举报", False),
        ("想投诉都找不到人", False),
        ("单号8812315007", False),
        ("我会告诉朋友别买", False),
        ("我要告你们", True),
        ("电话投诉三次没人理", True),
        ("最后申请的京东介入才发货", True),
        ("我会联系相关律师咨询", True),
        ("网上这么多投诉", False),
        ("拍照曝光很严重", False),
        ("多媒体功能很差", False),
        ("也没地方可以投诉", False),
    ],
)
def test_a_threat_is_told_from_talk_of_one(text, is_threat):
    assert (find_threat(text) is not None) == is_threat


def test_an_answered_review_is_off_it_until_the_buyer_writes_again(team):
    answered = [row(1, "烂了一半", reply="抱歉"), row(2, "吃出一条虫", reply="抱歉")]
    team.upload("alice", export(*answered))
    answer = team.say("alice", "/todo")
    assert listed(answer) == [2]
    assert "商家已回复的 1 条没放进待办" in answer
    team.upload("alice", export(row(1, "烂了一半", reply="抱歉", follow_up="又烂了三个")))
    assert listed(team.say("alice", "/todo")) == [2, 1]
    team.upload("alice", export(row(1, "烂了一半", reply="已为您补发", follow_up="又烂了三个")))
    assert listed(team.say("alice", "/todo")) == [2]


def test_a_reply_in_a_later_export_takes_a_review_off(team):
    team.upload("alice", export(row(1, "烂了一半")))
    team.upload("alice", export(row(1, "烂了一半", reply="抱歉")))
    assert listed(team.say("alice", "/todo")) == []


def test_old_history_is_left_off_and_counted(team):
    old = [row(n, "烂了一半", "01-10") for n in range(1, 41)]
    rows = [row(41, "吃出一条虫", "01-10"), row(42, "吃出一条虫", "02-20"), row(43, "烂了")]
    imported = team.upload("alice", export(*old, *rows))
    assert "有 2 条需要处理" in imported
    assert "41 条旧评价（1 条涉及安全）没放进待办" in imported
    assert "共 43 条" in team.say("alice", "/todo 全部")
    assert "共 41 条" in team.say("alice", "/todo 1月")
    team.clock.advance(90 * 86_400)
    assert listed(team.say("alice", "/todo")) == [42, 43]


def test_a_large_import_with_no_dates_is_history_but_for_what_is_grave(team):
    team.upload("alice", csv_of(["评价内容"], ["吃出一条虫"], [THREAT], *([f"烂了{n}个"] for n in range(200))))
    team.upload("alice", csv_of(["评价内容"], ["都烂光了"]))
    assert listed(team.say("alice", "/todo")) == [1, 2, 203]


@pytest.fixture
def busy(team):
    rows = [
        row(1, "烂了", "03-10"),
        row(2, "发错了", product="猕猴桃"),
        row(3, "有虫", product="猕猴桃", store="京东店"),
    ]
    team.upload("alice", export(*rows))
    return team


@pytest.mark.parametrize(
    ("words", "numbers"),
    [("猕猴桃", [3, 2]), ("抖音", [1, 2]), ("昨天", [3, 2]), ("烂果", [1]), ("超时", [1]), ("两星 京东", [3])],
)
def test_it_takes_any_scope(busy, words, numbers):
    assert listed(busy.say("alice", f"待办 {words}")) == numbers


def test_a_scope_is_closed_once_that_is_confirmed(busy):
    question = busy.say("alice", "已处理 猕猴桃 备注 已退款，已道歉 确认")
    assert "共 2 条" in question
    assert "1 条安全投诉" in question
    assert not any(review.handled for review in busy.stored())
    assert "2 条已处理" in busy.say("alice", "已处理 猕猴桃 备注 已退款，已道歉 确认")
    assert listed(busy.say("alice", "/todo")) == [1]
    assert "「已退款，已道歉」" in busy.say("alice", "/complaints 2")


@pytest.mark.parametrize("words", ["2 星", "3月", "2026-03-14"])
def test_a_scope_that_opens_with_a_figure_is_no_reviews_number(busy, words):
    assert "都标记为已处理吗" in busy.say("alice", f"/done {words}")


def test_an_item_that_arrives_after_the_question_is_not_closed_unseen(busy):
    busy.say("alice", "/done 猕猴桃")
    busy.upload("alice", export(row(4, "孩子吃完拉肚子", product="猕猴桃")))
    assert "共 3 条" in busy.say("alice", "/done 猕猴桃 确认")
    assert not any(review.handled for review in busy.stored())


@pytest.mark.parametrize(
    ("text", "closed", "note"),
    [
        ("已处理 1 已补发", [1], "已补发"),
        ("已处理1已补发", [1], "已补发"),
        ("已处理 1，#2 退了 20 元，顾客接受", [1, 2], "退了 20 元，顾客接受"),
        ("/done 1-3 备注：统一退款", [1, 2, 3], "统一退款"),
        ("已处理 第2条 顾客说会撤销 差评", [2], "顾客说会撤销 差评"),
    ],
)
def test_a_note_is_kept_as_it_was_typed_and_is_no_review(busy, text, closed, note):
    assert f"备注：「{note}」" in busy.say("alice", text)
    assert [review.number for review in busy.stored() if review.handled] == closed
    assert len(busy.stored()) == 3


def test_a_note_is_masked_limited_and_forgotten_with_its_review(busy):
    assert "13812345678" not in busy.say("alice", "/done 1 已联系13812345678，寄了杨梅")
    assert "太长" in busy.say("alice", f"/done 2 {'长' * 201}")
    assert [review.handled for review in busy.stored()] == [True, False, False]
    busy.say("alice", "/forget 1")
    with busy.ledger.read() as tx:
        assert tx.sql.exec_driver_sql("SELECT count(*) FROM acts WHERE value LIKE '%杨梅%'").scalar() == 0


@pytest.mark.parametrize(
    "change", ["/done 1", "/done all", "/fix 1 好评", "/fix 1 商品 梨", "/assign 1 bob", "/safe 3"]
)
def test_undo_takes_back_the_last_change_and_not_the_reviews(busy, change):
    before = busy.stored()
    busy.say("alice", change)
    assert busy.stored() != before
    assert "已撤销刚才" in busy.say("alice", "/undo")
    assert busy.stored() == before
    busy.say("alice", "/undo 确认")
    assert busy.stored() == []


def test_undo_takes_back_reviews_that_were_sent_after_the_change(busy):
    busy.say("alice", "/done 1")
    busy.say("alice", "很好吃")
    assert "已撤销 #4" in busy.say("alice", "/undo")
    assert busy.stored()[0].handled


def test_one_word_settles_the_only_doubt(team):
    assert "「/unsafe 1」" in team.say("bob", DOUBT)
    assert team.unread("alice") == ""
    assert "❓ #1 可能有安全问题" in team.say("alice", "/todo")
    assert "#1 已记为安全投诉" in team.say("bob", "属实")
    assert "🚨" in team.unread("alice")
    assert "🚨 #1" in team.say("alice", "/todo")


def test_among_several_doubts_the_word_needs_a_number(team):
    team.upload("bob", export(row(1, DOUBT), row(2, "烂了，舌头有点麻")))
    assert "请带上编号" in team.say("alice", "误报")
    assert "仍需处理" in team.say("alice", "误报 2")
    assert "#1 不算安全问题" in team.say("alice", "误报")
    assert listed(team.say("alice", "/todo")) == [2]
    assert "没有等着确认" in team.say("alice", "属实")


def test_the_word_means_the_safety_verdict_just_given_and_not_an_older_doubt(team):
    team.say("bob", DOUBT)
    team.say("alice", "吃出一条虫")
    assert "#2 不算安全问题" in team.say("alice", "误报")
    assert team.stored()[0].verdict.maybe_unsafe
