from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.periods import read_period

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
        ("今年", "260101-260318"),
        ("3月1日_3月5日 3月1日到5日 3月1日至3月5日 2026-03-01_2026-03-05 3.1-3.5 2026/3/1~2026/3/5", "260301-260305"),
        ("2026-03-05_2026-03-01 3月5日_3月1日", "260301-260305"),
        ("12月25日_1月5日 2025年12月25日到1月5日 12月25日到2026年1月5日", "251225-260105"),
        ("1月1日到12月31日", "260101-261231"),
        ("11月到1月", "251101-260131"),
        ("3月10日以来 3月10日至今", "260310-260318"),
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
    ],
)
def test_a_period_is_compared_with_its_like(words, expected):
    assert days(read_period(words, TODAY).before()) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"0129十两年月日号周天近上本到至-/. ~d", "2026", "12", "31"]), max_size=9),
    st.dates(date(2020, 1, 1), date(2040, 1, 1)),
)
def test_any_words_give_no_period_or_a_sound_one(parts, today):
    if period := read_period("".join(parts), today):
        assert period.before().first <= period.before().last < period.first <= period.last
