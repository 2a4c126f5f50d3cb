"""Questions about rates, asked of shops that give them little to go on."""

import logging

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
