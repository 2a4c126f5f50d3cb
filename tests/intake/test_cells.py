"""The values in a table's cells: texts, ids, stars and dates."""

import pytest

from bot.domain.unreadable import Cause
from bot.intake.reading import Draft
from tests.intake.samples import REVIEWS, at, delimited, read, refusal, texts, workbook

A, B, C = REVIEWS


def test_entities_and_line_breaks():
    rows = [
        ["评价内容"],
        ["甜&hellip;&amp;ldquo;脆&rdquo;"],
        ["甜<br/><b>脆</b>_x000D_\n香"],
        ["good&not 贵"],
    ]
    assert texts(read(delimited(rows))) == ["甜…“脆”", "甜\n<b>脆</b>\n香", "good&not 贵"]


@pytest.mark.parametrize(
    "default",
    [
        "此用户未填写评价内容",
        "此用户没有填写评论!",
        "评价方未及时做出评价,系统默认好评!",
        "您没有填写内容，默认好评",
        "该用户觉得商品很好，给出了5星好评",
        "该用户未填写文字评价",
        "用户未点评，系统默认好评",
        "15天内买家未作出评价",
    ],
)
def test_default_texts_and_empty_rows_are_counted_apart(default):
    rows = [["星级", "评价内容"], [5, default], [5, ""], [5, "null"], [1, "别信默认好评"]]
    reading = read(delimited(rows))
    assert (texts(reading), reading.default_texts, reading.empty) == (["别信默认好评"], 1, 2)


def test_a_follow_up_outlives_a_default_text():
    reading = read("评价内容,追评\n系统默认好评,3天后追评：里面全黑了")
    assert (reading.drafts, reading.default_texts) == ((Draft("", "里面全黑了"),), 1)


@pytest.mark.parametrize(
    ("header", "ids", "kept"),
    [
        ("评价ID", ["77001", "77002"], True),
        ("评价ID", ["1", "2"], False),
        ("评价ID", ["77001", "77001"], False),
        ("评价ID", ["1.23E+17", "1.24E+17"], False),
        ("id", ["101", "102"], False),
        ("订单号", ["90000001", "90000002"], False),
    ],
)
def test_only_a_reviews_own_id_is_kept(header, ids, kept):
    reading = read(delimited([[header, "评价内容"], *zip(ids, REVIEWS, strict=False)]))
    assert [draft.source_id for draft in reading.drafts] == (ids if kept else [None, None])


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        (["5.0", "1星"], [5, 1]),
        (["★★★☆☆", "五星"], [3, 5]),
        (["star4", ""], [4, None]),
        (["4", "6", "9"], [2, 3, 5]),
        (["50", "10", "35"], [5, 1, 4]),
        (["100", "60", "20"], [5, 3, 1]),
        (["8/10", "4.5", "0"], [4, 5, None]),
        (["评分：4", "好评(5星)", "给了两颗星"], [4, 5, 2]),
        (["sml-rank-stars sml-str40", "sml-str10"], [4, 1]),
        (["width:80%", "width:20%"], [4, 1]),
        (["4.0 颗星，最多 5 颗星", "1.0 out of 5 stars"], [4, 1]),
        (["0.98", "0.02"], [None, None]),
        (["3", "1200", "77"], [None] * 3),
    ],
)
def test_stars(cells, stars):
    reading = read(delimited([["评分", "评价内容"], *zip(cells, REVIEWS, strict=False)]))
    assert [draft.stars for draft in reading.drafts] == stars


def test_one_row_settles_the_order_of_day_and_month():
    reading = read(f"日期,评价内容\n01/02/2025,{A}\n13/02/2025,{B}\n不详,{C}")
    assert [draft.written_at for draft in reading.drafts] == [at(2025, 2, 1), at(2025, 2, 13), None]
    assert reading.unread_dates == 1
    assert refusal(f"日期,评价内容\n01/02/2025,{A}") == (Cause.AMBIGUOUS_DATE, "2", "01/02/2025")


@pytest.mark.parametrize(
    ("numbers", "dates"),
    [
        ([45717, 45718.5], [at(2025, 3, 1), at(2025, 3, 2, 12)]),
        ([20250301, 20240229], [at(2025, 3, 1), at(2024, 2, 29)]),
        ([45717, 39900], [None, None]),
    ],
)
def test_bare_numbers_under_no_header_are_dates_if_all_are_recent(numbers, dates):
    reading = read(workbook(评价=zip(numbers, REVIEWS, strict=False)))
    assert [draft.written_at for draft in reading.drafts] == dates


def test_a_count_of_years_cannot_reach_before_online_shops():
    reading = read(f"日期,评价内容\n999年前,{A}")
    assert (reading.drafts, reading.unread_dates) == ((Draft(A),), 1)


def test_two_stores_may_use_one_id():
    reading = read(f"评价ID,评价内容,店铺\n100001,{A},天猫\n100001,{B},有赞")
    assert [draft.source_id for draft in reading.drafts] == ["100001", "100001"]


@pytest.mark.parametrize(
    "cell", ["90,000,101", "90.000.101", "90\u00a0000\u00a0101", "９００００１０１", '="90000101"', "90000101.0"]
)
def test_a_spreadsheets_formatting_does_not_change_an_id(cell):
    (draft,) = read(delimited([["评价ID", "订单号", "评价内容"], [cell, cell, A]])).drafts
    assert (draft.source_id, draft.order) == ("90000101", "90000101")
