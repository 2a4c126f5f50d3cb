import pytest

from bot.intake.dates import read_date
from tests.intake.samples import TODAY, ZONE, at


@pytest.mark.parametrize(
    "value",
    [
        *[
            "2025-03-18",
            "2025/3/18",
            "2025.03.18",
            "2025年3月18日",
            "２０２５－０３－１８",
            "20250318",
            "25-03-18",
            "45734",
        ],
        *[
            "3月18日",
            "03-18",
            "三月十八日",
            "二〇二五年三月十八日",
            "前天",
            "2天前",
            "2025年3月18日 星期二",
            "18/03/2025",
        ],
        *["3/18/2025", "Mar 18, 2025", "18-Mar-25", "'2025-03-18", '="2025-03-18"', "发布于 2025-03-18 · 广东"],
    ],
)
def test_days(value):
    moment = read_date(value, ZONE, TODAY)
    assert moment == at(2025, 3, 18)


@pytest.mark.parametrize(
    "value",
    [
        *["2025-03-18 14:05:09", "2025/3/18 下午2:05:09", "3/18/2025 2:05:09 PM", "2025年3月18日14时05分09秒"],
        *["2025-03-18T06:05:09.120Z", "2025-03-18T15:05:09+09:00", "20250318140509", "1742277909", "1742277909000"],
        "Tue Mar 18 14:05:09 CST 2025",
    ],
)
def test_exact_times(value):
    moment = read_date(value, ZONE, TODAY)
    assert moment == at(2025, 3, 18, 14, 5, 9)


@pytest.mark.parametrize(
    ("clock", "hour"), [("晚上12:30", 0), ("晚上11:30", 23), ("中午12:30", 12), ("12:30 AM", 0), ("12:30 PM", 12)]
)
def test_the_hours_around_twelve(clock, hour):
    assert read_date(f"2025-03-18 {clock}", ZONE, TODAY) == at(2025, 3, 18, hour, 30)


def test_a_day_without_a_year_is_not_in_the_future():
    assert read_date("12月3日", ZONE, TODAY) == at(2024, 12, 3)


@pytest.mark.parametrize(
    "value", ["", "5", "39.9", "不详", "2025-02-30", "1970-01-01", "2025年3月", "2025-03-18 25:00"]
)
def test_not_dates(value):
    assert read_date(value, ZONE, TODAY) is None
