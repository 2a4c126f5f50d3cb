import json

import pytest

from bot.domain.unreadable import MAX_COLUMNS, Cause
from bot.intake.reading import Draft
from tests.intake.samples import REVIEWS, at, read, refusal, texts

A, B, C = REVIEWS
DAYS = ["2025-03-01", "2025-03-02", "2025-03-03"]
TAGS = [{"content": "很新鲜", "count": 12}, {"content": "物流快", "count": 3}]
ROWS = [{"content": review, "date": day} for review, day in zip(REVIEWS, DAYS, strict=True)]


def test_a_program_gets_a_draft_for_every_row_with_its_id():
    rows = ['{"id": 7, "text": " 很甜 "}', "", '{"id": "b", "text": null}', '{"id": "c"}', '{"text": "甜\\ud83d"}']
    drafts = read("\ufeff" + "\r\n".join(rows), every_json_row=True).drafts
    assert [(draft.given_id, draft.text) for draft in drafts] == [
        (7, " 很甜 "),
        ("b", ""),
        ("c", ""),
        (None, "甜\ufffd"),
    ]


def test_a_merchants_empty_rows_and_default_texts_are_counted_apart():
    reading = read(json.dumps([{"text": text} for text in [A, "", "系统默认好评"]]))
    assert (texts(reading), reading.empty, reading.default_texts) == ([A], 1, 1)


@pytest.mark.parametrize("wrap", [lambda row: row, lambda row: [row], lambda row: {"data": {"comments": [row]}}])
def test_a_crawlers_json(wrap):
    row = {
        "content": "很甜",
        "score": 5,
        "creationTime": "2025-03-01",
        "orderId": 6912345678901234567,
        "sku": {"name": "脐橙"},
        "user": {"name": "王芳", "province": "吉林"},
        "afterUserComment": {"content": "坏了一个", "created": "2025-03-04"},
        "replies": [{"content": "谢谢亲"}],
    }
    assert read(json.dumps(wrap(row), indent=2)).drafts == (
        Draft(
            "很甜",
            "坏了一个",
            at(2025, 3, 1),
            product="脐橙",
            stars=5,
            order="6912345678901234567",
            facets={"province": "吉林"},
            follow_up_at=at(2025, 3, 4),
            seller_reply="谢谢亲",
        ),
    )


@pytest.mark.parametrize(
    "document",
    [
        {"a": {"b": {"c": {"d": {"e": ROWS}}}}},
        {"message": "查询成功了", "data": {"labels": TAGS, "list": ROWS}},
        {"text": "ok", "data": {"chips": TAGS, "list": ROWS}},
        {"hot": ROWS[:1], "data": {"comments": ROWS[1:]}},
        [{"page": 1, "comments": ROWS[:2]}, {"page": 2, "comments": ROWS[2:]}],
        [ROWS[:2], ROWS[2:]],
        [{"content": "果园直发，坏果包赔，很好吃", "comments": ROWS}],
        [row | {"children": [{"content": "我的也是，烂了", "date": DAYS[0]}]} for row in ROWS],
        [{"_source": row} for row in ROWS],
        {"苹果": ROWS[:1], "脐橙": ROWS[1:]},
        {"苹果": {"price": 5, "list": ROWS[:1]}, "脐橙": {"price": 6, "list": ROWS[1:]}},
        {f"u{place}": row for place, row in enumerate(ROWS)},
        {"tags": ["很甜(43)", "太小(2)"], "all": {"u1": [A, DAYS[0]], "u2": [B, "红色", DAYS[1]], "u3": [C, DAYS[2]]}},
        {"result": [{"nick": "很爱吃的猫", "pl_nr": row["content"], "sj": row["date"]} for row in ROWS]},
        [["日期", "评价内容"], *zip(DAYS, REVIEWS, strict=True)],
        {"评价内容": REVIEWS, "日期": DAYS},
        {"评价内容": dict(enumerate(REVIEWS)), "日期": dict(enumerate(DAYS))},
        {"columns": ["日期", "评论"], "data": list(zip(DAYS, REVIEWS, strict=True))},
        [ROWS[0], {"评论": B, "date": DAYS[1]}, ROWS[2]],
    ],
)
def test_the_reviews_are_found_at_any_depth_and_nothing_else_is(document):
    reading = read(json.dumps(document))
    assert (texts(reading), reading.empty) == (REVIEWS, 0)
    assert [draft.written_at.day for draft in reading.drafts] == [1, 2, 3]


@pytest.mark.parametrize(
    "document",
    [
        REVIEWS,
        {"sizes": ["大果", "小果"], "comments": REVIEWS},
        {"好评": [A], "差评": [B, C]},
        dict(zip("abc", REVIEWS, strict=True)),
    ],
)
def test_lists_of_texts(document):
    assert texts(read(json.dumps(document))) == REVIEWS


@pytest.mark.parametrize("frame", ["```json\n{}\n```", "# 三月\n{}", "// 三月\n{}", "fetchJSON_comment98({});"])
def test_what_stands_around_json_is_passed_over(frame):
    assert texts(read(frame.format('{"text": "#很甜"}'))) == ["#很甜"]


def test_keys_past_the_limit_cannot_hide_the_review():
    wide = {"body": "暂无", **{f"k{number}": 1 for number in range(MAX_COLUMNS)}}
    assert refusal(json.dumps(wide | {"评价内容": "很甜"})) == (Cause.TOO_MANY_COLUMNS,)
    assert texts(read(json.dumps(wide | {"text": "很甜"}))) == ["很甜"]


@pytest.mark.parametrize(
    "document",
    [
        {"labels": TAGS, "comments": []},
        {"code": 0, "data": None},
        {"sizes": ["大果", "中果"]},
        {"code": 403, "message": "请先登录"},
    ],
)
def test_a_file_without_reviews_is_refused(document):
    assert refusal(json.dumps(document)) == (Cause.NO_REVIEWS,)


def test_a_key_is_chosen_as_a_column_is():
    document = json.dumps({"list": [{"a": A, "b": B}, {"a": C, "b": A}]})
    assert refusal(document) == (Cause.WHICH_COLUMN, "a", "b")
    assert refusal(document, "心得") == (Cause.NO_SUCH_COLUMN, "a", "b")
    assert texts(read(document, "b")) == texts(read(document, "2")) == [B, A]
    assert texts(read(json.dumps({"content": A, "text": B}))) == [B]


def test_a_broken_row_is_named():
    assert refusal('{"text": "很甜"}\n{"text": "烂') == (Cause.BAD_ROW, "2")
    assert refusal('{\n "list": [\n  {"text": "很甜",}\n ]\n}') == (Cause.BAD_ROW, "3")
