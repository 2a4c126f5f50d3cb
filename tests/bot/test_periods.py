from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.periods import find_periods, read_period

TODAY = date(2026, 3, 18)  # a Wednesday


def days(period):
    return f"{period.first:%y%m%d}-{period.last:%y%m%d}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("今天 today", "260318-260318"),
        ("昨天 yesterday 3月17日 3月17号 2026-03-17 3/17 20260317 三月十七日", "260317-260317"),
        ("本周 这周 这个星期 week", "260316-260318"),
        ("上周 上个礼拜 last_week", "260309-260315"),
        ("近7天 最近七天 7d 7天 近一周 1w last_7_days 近7日", "260312-260318"),
        ("近30天 30D 近一个月 最近三十天", "260217-260318"),
        ("本月 这个月 3月 三月份 march this_month", "260301-260318"),
        ("上月 上个月 上一个月 2月 2026-02 2026年2月 feb last_month", "260201-260228"),
        ("12月 十二月 去年12月 dec_2025", "251201-251231"),
        ("去年 2025 2025年", "250101-251231"),
        ("去年同期 去年这个时候", "250301-250331"),
        ("下周一 下个礼拜一", "260323-260323"),
        ("今年", "260101-260318"),
        ("3月1日_3月5日 3月1日到5日 3月1日至3月5日 2026-03-01_2026-03-05 3.1-3.5 2026/3/1~2026/3/5", "260301-260305"),
        ("2026-03-05_2026-03-01 3月5日_3月1日", "260301-260305"),
        ("12月25日_1月5日 2025年12月25日到1月5日 12月25日到2026年1月5日", "251225-260105"),
        ("1月1日到12月31日", "260101-261231"),
        ("11月到1月", "251101-260131"),
        ("3月10日以来 3月10日至今 3月10日以后 从3月10号开始 10号之后 上周二到今天 since_2026-03-10", "260310-260318"),
        ("第四季度 四季度 Q4 上个季度 去年第4季度", "251001-251231"),
        ("本季度 第一季度 上半年", "260101-260318"),
        ("双十二 双12 双十二期间 双十二那阵子 去年双十二", "251212-251221"),
        ("双十一以后", "251111-260318"),
        ("春节 过年期间", "260217-260223"),
        ("中秋 中秋节", "251006-251008"),
        ("上周五 周五 上个礼拜五 13日 本月13号", "260313-260313"),
        ("周末 上周末", "260314-260315"),
        ("2月下旬 上月底 二月末", "260221-260228"),
        ("月初 上旬 3月初", "260301-260310"),
        ("3月第二周", "260309-260315"),
        ("这两天 近2天 两天内", "260317-260318"),
        ("近半个月 这半个月", "260304-260318"),
    ],
)
def test_a_period_as_people_say_it(words, expected):
    found = {word: days(read_period(word.replace("_", " "), TODAY)) for word in words.split()}
    assert found == dict.fromkeys(words.split(), expected)


@pytest.mark.parametrize("words", ["", "7", "0天", "2月30日", "13月", "猕猴桃", "上周的苹果", "9999年", "0001-01-01"])
def test_what_is_no_period(words):
    assert read_period(words, TODAY) is None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("7d", "260305-260311"),
        ("本周", "260309-260311"),
        ("上周", "260302-260308"),
        ("本月", "260201-260218"),
        ("2月", "260101-260131"),
        ("去年", "240101-241231"),
        ("今天", "260317-260317"),
        ("第四季度", "250701-250930"),
        ("本季度", "251001-251216"),
    ],
)
def test_a_period_is_compared_with_its_like(words, expected):
    assert days(read_period(words, TODAY).before()) == expected


def test_a_period_with_no_start_begins_with_the_shop():
    assert days(read_period("3月1日以前", TODAY, earliest=date(2024, 5, 6))) == "240506-260228"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("上周橙子差评多吗", ["上周"]),
        ("这周一共几条差评", ["这周"]),
        ("上周一星的有哪些", ["上周"]),
        ("九月十月差评率对比", ["九月", "十月"]),
        ("12月5斤装怎么样", ["12月"]),
        ("11月15日以后猕猴桃怎么样", ["11月15日以后"]),
        *((text, []) for text in ("每周一发周报", "128号处理好了", "一天一天看", "降到19.9元了", "618号给小王")),
    ],
)
def test_periods_are_found_among_other_words(text, expected):
    assert [text[phrase.start : phrase.end] for phrase in find_periods(text, TODAY)] == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"0129十两年月日号周天近上本到至-/. ~d", "2026", "12", "31"]), max_size=9),
    st.dates(date(2020, 1, 1), date(2040, 1, 1)),
)
def test_any_words_give_no_period_or_a_sound_one(parts, today):
    if period := read_period("".join(parts), today):
        assert period.before().first <= period.before().last < period.first <= period.last
