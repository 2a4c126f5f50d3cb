"""From a complaint to its cause, and from a change to its effect."""

import random
import re
from datetime import date, timedelta

import pytest

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from models.results import Analysis, Decider
from models.runtime import Runtime
from tests.harness import Clock, csv_of, running, words

SWEET, FROZEN, BRUISED, LIGHT, BLAND = "很甜很好吃", "到手全冻伤了", "好几个压坏了", "少了半斤", "味道偏淡"
WORM, WAX, HOLLOW, DOUBTFUL = "吃出一条活虫", "像是打了蜡", "切开是空心的", "吃完舌头有点麻"
FAULTS = {
    FROZEN: Fault.TEMPERATURE,
    BRUISED: Fault.BRUISED,
    LIGHT: Fault.UNDERWEIGHT,
    BLAND: Fault.BLAND,
    WORM: Fault.INSECTS,
    WAX: Fault.CHEMICALS,
}
HEADERS = ("订单编号", "日期", "商品", "规格", "快递公司", "收货省份", "评价内容")
SKUS = {"猕猴桃": ("12枚装", "24枚装"), "脐橙": ("5斤装", "10斤装")}


class ByPhrase:
    """Labels the phrases above. These tests are about counting, which needs thousands of known labels."""

    runtime = Runtime("no device", "no precision")

    def __init__(self, name="by-phrase", *, has_faults=True):
        self.name = self.fingerprint = name
        self._has_faults = has_faults

    def analyse(self, texts):
        return [self._analysis(text) for text in texts]

    def _analysis(self, text):
        opinions = tuple(
            Opinion(fault.attribute, Polarity.COMPLAINT, 0, len(phrase), (fault,) * self._has_faults)
            for phrase, fault in FAULTS.items()
            if text.startswith(phrase)
        )
        sentiment = Sentiment.POSITIVE if text == SWEET else Sentiment.NEGATIVE
        praise = (Opinion(Attribute.TASTE, Polarity.PRAISE, 0, 2),) * (text == SWEET)
        shares = {one: float(one is sentiment) for one in Sentiment}
        return Analysis(sentiment, shares, Decider.BERT, self.name, opinions + praise, text == DOUBTFUL)


def export(*, steady=False, size=900, seed=0):
    """October to December: a courier freezes fruit, one SKU is light, and a new box ends the bruising."""
    draw, rows = random.Random(seed), []
    for number in range(size):
        day, product = date(2026, 10, 1) + timedelta(number * 90 // size), draw.choice(list(SKUS))
        sku, courier = draw.choice(SKUS[product]), draw.choice(["中通", "圆通", "极兔"])
        province = draw.choice(["吉林", "辽宁", "黑龙江", "广东", "浙江", "四川", "北京"])
        planted = {
            FROZEN: 0.7 * (courier == "极兔" and province in "吉林辽宁黑龙江" and day >= date(2026, 12, 1)),
            LIGHT: 0.25 * (sku == "5斤装"),
            BRUISED: 0.3 * (product == "猕猴桃" and day < date(2026, 11, 15)),
        }
        chances = ({} if steady else planted) | {BLAND: 0.15}
        text = next((text for text, chance in chances.items() if draw.random() < chance), SWEET)
        rows.append((f"26{seed:02}{number:012}", day, product, sku, courier, province, text))
    return csv_of(HEADERS, *rows)


def dated(*groups):
    return csv_of(("日期", "评价内容"), *((day, text) for day, text, times in groups for _ in range(times)))


def december():
    clock = Clock()
    clock.set("2026-12-30 12:00")
    return clock


@pytest.fixture
async def shop(tmp_path, telegram):
    async with running(tmp_path, ByPhrase(), telegram, clock=december()) as desk:
        await desk.open_shop("alice")
        yield desk


@pytest.fixture
async def stocked(shop):
    await shop.upload("alice", "a.csv", export())
    return shop


async def test_why_names_each_cause_and_each_count_opens_into_its_reviews(stocked):
    heading, *causes = (await stocked.ask("alice", "原因")).split("\n\n")
    assert heading == "🔍 10月1日至12月29日的 900 条评价里，有 3 处值得查："
    assert causes[0].startswith("1. 不足秤：集中在 脐橙 5斤装\n")
    assert re.match("2. 冻伤化冻：集中在 极兔 × 东北，(11月30|12月[123])日起", causes[1])
    assert re.search("「到手全冻伤了」#[0-9]+ → 快递（极兔）", causes[1])
    assert re.match("3. 磕碰压伤：集中在 猕猴桃，11月1[456]日以前", causes[2])
    assert "已经好转" in causes[2]
    for cause in causes:
        count, command = re.search("里有 ([0-9]+) 条", cause)[1], re.search("看原文：(.*)", cause)[1]
        assert f"共 {count} 条" in await stocked.ask("alice", command)


async def test_why_takes_a_complaint_or_a_period(stocked):
    frozen = await stocked.ask("alice", "/why 冻了")
    assert ("极兔 × 东北" in frozen, "不足秤" in frozen) == (True, False)
    last_week = await stocked.ask("alice", "/why 上周")
    assert ("极兔 × 东北" in last_week, "磕碰压伤" in last_week) == (True, False)
    assert "没有哪一处突出" in await stocked.ask("alice", "/why 味淡")
    assert "没有发霉" in await stocked.ask("alice", "/why 发霉")


async def test_why_says_when_there_is_too_little_and_when_there_is_nothing(shop):
    assert "没有评价" in await shop.ask("alice", "/why")
    await shop.upload("alice", "a.csv", export(size=20, seed=1))
    assert "只有 20 条评价，还太少" in await shop.ask("alice", "/why")
    await shop.ask("alice", "/undo")
    await shop.upload("alice", "b.csv", export(steady=True))
    assert "没有发现问题集中在哪一处" in await shop.ask("alice", "/why")


async def test_why_shows_a_rising_phrase_that_no_fault_covers(shop):
    usual = [(date(2026, 10, 1) + timedelta(n // 2), f"第{n}单不太满意", 1) for n in range(176)]
    await shop.upload("alice", "a.csv", dated(*usual, *(("2026-12-28", f"{HOLLOW}，{n}个", 1) for n in range(7))))
    answer = await shop.ask("alice", "/why")
    assert "12月28日以来有 7 条差评和投诉提到「切开是空心」，以前没人说过" in answer
    assert "共 7 条" in await shop.ask("alice", re.search("看原文：(.*)", answer)[1])


async def test_a_model_without_faults_is_searched_by_attribute(tmp_path, telegram):
    async with running(tmp_path, ByPhrase(has_faults=False), telegram, clock=december()) as shop:
        await shop.open_shop("alice")
        await shop.upload("alice", "a.csv", export())
        assert "分量：集中在 脐橙 5斤装" in await shop.ask("alice", "/why 缺秤")
        assert "各规格的分量比例" in await shop.ask("alice", "/compare 规格 缺秤")


async def test_a_mark_is_noted_judged_drawn_and_removed(stocked):
    assert "11月15日 猕猴桃「换了新纸箱」" in await stocked.ask("alice", "/mark 2026-11-15 猕猴桃 换了新纸箱")
    await stocked.ask("alice", "记事 11月15日 猕猴桃 换了新纸箱")
    await stocked.ask("alice", "记事 10月20日 脐橙 换了客服")
    assert re.findall("^[0-9]", await stocked.ask("alice", "记事"), re.MULTILINE) == ["1", "2"]
    for asked in ("/compare 换了新纸箱", "对比 新纸箱", "/compare 记事 1", "/compare 记事 猕猴桃"):
        answer, chart = await stocked.answers(stocked.rig.say("alice", asked), "alice")
        assert re.search("磕碰压伤 [23][0-9]% → 0%，确实少了", answer.text)
        assert chart.is_picture
    assert "确实" not in await stocked.ask("alice", "/compare 换了客服 味淡")
    assert "11月15日记过「换了新纸箱」" in await stocked.ask("alice", "/why 压坏")
    trend = await stocked.ask("alice", "/trend 按周 压坏 猕猴桃")
    assert ("前后起确实少了" in trend, "换了新纸箱" in trend, "换了客服" in trend) == (True, True, False)

    assert "已去掉记事" in await stocked.ask("alice", "/mark 删除 1")
    assert "没有第 1 条记事" in await stocked.ask("alice", "/compare 记事 1")


async def test_a_marks_words_give_its_day_and_what_it_concerns(stocked):
    for said, noted in {
        "/mark 不用极兔了": "12月30日「不用极兔了」",
        "/mark 昨天 极兔 东北 加了保温棉": "12月29日 极兔 × 东北「加了保温棉」",
        "/mark 11月20日换了快递": "11月20日「换了快递」",
        "/mark 1月5日 脐橙涨价": "2027年1月5日 脐橙「脐橙涨价」",
        "/mark 11月 换了秤": "请写具体是哪一天",
        f"/mark {'换' * 61}": "60 字以内",
        "记事本很好用": "#901",
    }.items():
        assert noted in await stocked.ask("alice", said)
    assert "之后还没有评价" in await stocked.ask("alice", "/compare 脐橙涨价")
    assert "各快递的差评比例" in await stocked.ask("alice", "/compare 快递")


async def test_compare_by_a_facet_two_values_two_periods_or_one_side(stocked):
    for asked, expected in {
        "/compare 快递 冻伤": r"• 极兔 \d+%（\d+/\d+ 条）🔺确实偏高",
        "/compare 规格": "• 5斤装 .*\n　不足秤偏多",
        "/compare 极兔 中通 12月": r"冻伤化冻 \d+% 对 0%，极兔确实更多",
        "/compare 中通 圆通 极兔": "各快递的差评比例",
        "/compare 12月 10月": r"10月（\d+ 条）→ 12月(.|\n)*磕碰压伤 \d+% → 0%，确实少了",
        "/compare 12月 极兔 东北 和 中通 东北": "范围：12月1日至12月30日 · 东北",
        "/compare 极兔": "对比 其他快递",
        "/compare 11月15日 猕猴桃": "磕碰压伤 .*确实少了",
        "/compare 批次": "都没有注明批次",
        "/compare 榴莲": "没找到",
    }.items():
        assert re.search(expected, await stocked.ask("alice", asked)), asked


async def test_an_unproven_difference_says_how_many_more_reviews_would_tell(shop):
    days = ("2026-11-10", BRUISED, 20), ("2026-11-10", SWEET, 80), ("2026-11-20", BRUISED, 1), ("2026-11-20", SWEET, 19)
    await shop.upload("alice", "a.csv", dated(*days))
    await shop.ask("alice", "/mark 11月15日 换了新纸箱")
    assert re.search(r"20% → 5%，还不能下结论，大约再有 \d+0 条评价", await shop.ask("alice", "/compare 换了新纸箱"))


async def test_a_change_that_other_products_show_too_is_doubted(shop):
    rows = [
        (day, product, BRUISED if place < count else SWEET)
        for day, count in (("2026-11-10", 25), ("2026-11-20", 3))
        for product in SKUS
        for place in range(80)
    ]
    await shop.upload("alice", "a.csv", csv_of(("日期", "商品", "评价内容"), *rows))
    await shop.ask("alice", "/mark 11月15日 猕猴桃 换了新纸箱")
    assert "未必是这次改动造成的" in await shop.ask("alice", "/compare 换了新纸箱")


async def test_a_rise_that_follows_one_courier_is_not_laid_on_a_new_box(stocked):
    await stocked.ask("alice", "/mark 11月20日 换了新纸箱")
    assert re.search("注意：.*集中在 .*东北.*多半另有原因", await stocked.ask("alice", "/compare 换了新纸箱"))


async def test_a_competitor_is_compared_and_kept_out_of_our_causes(stocked):
    await stocked.upload("alice", "b.csv", export(steady=True, size=300, seed=2), caption="竞品：老王果园")
    answer = await stocked.ask("alice", "/compare 竞品")
    assert answer.startswith("⚖️ 本店（900 条）对比 老王果园（300 条）")
    assert re.search(r"不足秤 \d+% 对 0%，本店确实更多", answer)
    assert "900 条评价里" in await stocked.ask("alice", "/why")


async def test_the_summary_ranks_by_harm_and_carries_the_cause(stocked):
    summary = await stocked.ask("alice", "/summary 12月")
    assert summary.index("冻伤化冻") < summary.index("味淡不香")
    assert re.search("集中在 极兔 × 东北，.*→ 快递（极兔）", summary)
    assert re.search(
        r"\n冻伤化冻：290 条里有 \d+ 条（\d+%）↑，之前 0%", await stocked.ask("alice", "/summary 12月 冻伤")
    )


async def test_arrows_follow_rates_and_not_counts(shop):
    before = ("2026-12-20", BRUISED, 40), ("2026-12-20", BLAND, 20), ("2026-12-20", SWEET, 90)
    now = ("2026-12-27", BRUISED, 41), ("2026-12-27", BLAND, 40), ("2026-12-27", SWEET, 219)
    await shop.upload("alice", "a.csv", dated(*before, *now))
    summary = await shop.ask("alice", "/summary")
    assert re.search("磕碰破损 41 条.*占 14%↓，之前 27%", summary)
    assert re.search("口感 40 条.*占 13%，之前 13%", summary)


async def test_the_summary_quotes_the_gravest_safety_case_and_names_the_doubtful(shop):
    await shop.upload(
        "alice", "a.csv", dated(("2026-12-27", WORM, 1), ("2026-12-28", WAX, 6), ("2026-12-29", DOUBTFUL, 1))
    )
    summary = await shop.ask("alice", "/summary")
    assert "食品安全 7 条（有虫 1、疑有药残添加 6）：「吃出一条活虫」#1" in summary
    assert "1 条可能涉及安全，请看一眼：#8" in summary


async def test_a_rise_alert_carries_its_cause(shop):
    await shop.upload("alice", "a.csv", export(steady=True))
    rows = [(f"27{n:014}", "2026-12-30", "脐橙", "5斤装", "极兔", "吉林", FROZEN) for n in range(5)]
    rows += [(f"28{n:014}", "2026-12-30", "猕猴桃", "12枚装", "极兔", "辽宁", FROZEN) for n in range(5)]
    rows += [(f"29{n:014}", "2026-12-30", "猕猴桃", "12枚装", "中通", "广东", SWEET) for n in range(20)]
    alert = words(await shop.upload("alice", "b.csv", csv_of(HEADERS, *rows))).partition("📈")[2]
    assert re.search("磕碰破损投诉突然变多.*\n多是冻伤化冻，集中在 (极兔|东北)", alert)


async def test_only_those_who_may_see_the_summary_may_ask_and_only_admins_may_mark(stocked):
    await stocked.bring_in("alice", "bob")
    for command in ("/why", "/trend", "/compare 快递", "/mark", "/mark 换了新纸箱"):
        assert "只有店铺管理员" in await stocked.ask("bob", command)
    await stocked.ask("alice", "/mark 换了新纸箱")
    await stocked.open_shop("carol")
    assert "还没有记过改动" in await stocked.ask("carol", "/mark")
    assert "没有评价" in await stocked.ask("carol", "/why")


async def test_the_answers_in_english_open_their_reviews_too(tmp_path, telegram):
    async with running(tmp_path, ByPhrase(), telegram, clock=december(), language="en") as shop:
        await shop.open_shop("alice")
        await shop.upload("alice", "a.csv", export())
        await shop.ask("alice", "/mark 2026-11-15 猕猴桃 new box")
        assert "a real fall" in await shop.ask("alice", "/compare new box")
        assert "really higher" in await shop.ask("alice", "/compare courier temperature")
        answer = await shop.ask("alice", "/why temperature")
        count, command = re.search(r"\n(\d+) of", answer)[1], re.search("Read them: (.*)", answer)[1]
        assert re.search(rf": {count}\b", await shop.ask("alice", command))
