"""Questions about rates, asked of shops that give them little to go on."""

import logging
from itertools import product

import pytest

from bot.chat.replies.rates import percent, selection_words
from bot.chat.replies.voice import Language, Voice
from bot.domain.scope import Selection
from bot.insights.rates import Rate
from tests.bot.stepped import judge
from tests.harness import SHANGHAI, csv_of

QUESTIONS = (
    *("/why", "/why 全部", "/why 烂果 2001", "/why 好评", "/why 一星", "/why 这批", "/why 含:烂"),
    *(
        "/compare 商品",
        "/compare 省份 好评",
        "/compare 今天",
        "/compare 记事",
        "/compare 11月 12月",
        "/compare 2001 2002",
    ),
    *("/trend 按天 全部", "/summary 全部 新鲜度 物流"),
)
SHOPS = {
    "one review": csv_of(("日期", "评价内容"), ("2026-12-30", "烂了")),
    "no dates": csv_of(("商品", "评价内容"), *(("苹果", f"第{n}个{'烂了' if n % 3 else '好吃'}") for n in range(60))),
    "a stray date": csv_of(("日期", "评价内容"), ("2001-01-01", "好吃"), *[("2026-12-10", "烂了")] * 60),
}


@pytest.mark.parametrize("name", SHOPS)
def test_every_question_gets_an_answer_that_claims_no_difference(shop, caplog, name):
    shop.clock.set("2026-12-30 12:00")
    shop.upload("alice", SHOPS[name])
    shop.say("alice", "/mark 12月1日 换了新纸箱")
    answers = {question: shop.say("alice", question) for question in QUESTIONS}
    assert [record.exc_text for record in caplog.records if record.levelno >= logging.ERROR] == []
    assert {question: answer for question, answer in answers.items() if not answer or "确实" in answer} == {}


def test_a_model_that_finds_more_makes_no_rise_cause_or_arrow(shop):
    def table(day, text):
        return csv_of(("日期", "评价内容"), *((day, f"{day}第{n}个{text if n % 2 else '好吃'}") for n in range(100)))

    shop.clock.set("2026-12-30 12:00")
    shop.judge = lambda _: judge("好吃", "old")
    shop.upload("alice", table("2026-12-20", "烂了"))
    shop.judge = lambda text: judge(text, "new")
    assert "📈" not in shop.upload("alice", table("2026-12-28", "烂了"))
    for question in ("/why", "/trend", "/compare 12月25日", "/summary"):
        answer = shop.say("alice", question)
        assert ("模型判断的" in answer, "确实" in answer, "变多，" in answer) == (True, False, False), answer


@pytest.mark.parametrize(("count", "shown"), [(0, "0%"), (1, "0.1%"), (2500, "50%"), (4999, "99.9%"), (5000, "100%")])
def test_a_share_is_none_or_all_only_where_it_is(count, shown):
    assert percent(Rate(count, 5000)) == shown


def test_a_region_narrows_the_provinces_that_were_asked_for():
    asked = Selection(1).where("province", "辽宁", "吉林", "广东")
    assert selection_words(Voice(Language.CHINESE, SHANGHAI), asked, {"region": ["东北"]}) == ["吉林", "辽宁"]


def test_a_month_on_its_first_day_is_still_named(shop):
    shop.clock.set("2026-12-01 12:00")
    assert "2026年12月（目前只有今天）" in shop.say("alice", "/summary 本月")


def test_a_command_that_changes_nothing_says_so(shop):
    shop.say("alice", "/review 烂了")
    assert "没有改动" in shop.say("alice", "/fix 1 -物流")
    assert shop.stored()[0].correction is None
    assert "记下了" in shop.say("alice", "/mark 换了新纸箱")
    assert "已经记过了" in shop.say("alice", "/mark 换了新纸箱")


def test_a_change_that_failed_is_not_excused_by_a_cause_in_its_own_courier(shop):
    rows = [
        (f"69{day:02}{n:08}", f"2026-12-{day:02}", courier, province, "烂了" if day > 15 and n % 4 == 0 else "好吃")
        for day in range(1, 31)
        for n, (courier, province) in enumerate([*product(("中通", "圆通"), ("吉林", "广东"))] * 3)
    ]
    shop.clock.set("2026-12-31 12:00")
    shop.upload("alice", csv_of(("订单号", "日期", "快递公司", "收货省份", "评价内容"), *rows))
    for note, is_excused in (("中通 加了保温袋", False), ("换了新纸箱", True)):
        shop.say("alice", f"/mark 12月15日 {note}")
        answer = shop.say("alice", f"/compare {note.split()[-1]}")
        assert ("确实多了" in answer, "另有原因" in answer) == (True, is_excused)
