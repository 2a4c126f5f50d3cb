import json

import pytest

from bot.domain.unreadable import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, Cause
from bot.intake.files import is_picture, read_file
from bot.intake.reading import Draft
from models.page import PictureFault
from tests.intake.samples import FILES, REVIEWS, TODAY, ZONE, at, delimited, read, refusal, texts, workbook
from tests.needs import reference

ROWS = [["评价内容"], *([review] for review in REVIEWS)]


def test_real_exports():
    folder = reference("data/exports")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    found = {}
    for name in expected:
        reading = read((folder / name).read_bytes())
        written = [draft.text for draft in reading.drafts if draft.text]
        found[name] = {
            "review_column": reading.column,
            "rows": len(written) + reading.empty + reading.default_texts,
            "empty": reading.empty,
            "default_text": reading.default_texts,
            "distinct_texts": len(set(written)),
        }
    assert found == expected


@pytest.mark.parametrize(
    ("content", "name"), [(delimited(ROWS), "a.xlsx"), (workbook(评价=ROWS), "a.csv")], ids=range(2)
)
def test_the_content_tells_the_kind(content, name):
    assert texts(read_file(content, name, ZONE, today=TODAY)) == REVIEWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"\x89PNG\r\n\x1a\n", True), (b"\xff\xd8\xff\xe0", True), (b"RIFF\n\0\0\0WEBP", True), (b"BMW is fast", False)],
)
def test_pictures(content, expected):
    assert is_picture(content) is expected


def test_every_fault_has_its_cause():
    faults = list(PictureFault)
    assert [Cause.of(fault).name for fault in faults] == [fault.name for fault in faults]
    assert refusal((FILES / "password.xlsx").read_bytes()) == (Cause.PASSWORD,)
    assert refusal(b" " * (MAX_FILE_BYTES + 1)) == (Cause.TOO_LARGE,)
    assert refusal('星级,评价内容\n5,"很甜"\n1,"烂了') == (Cause.BAD_ROW, "3")


def test_the_limit_counts_rows_of_data():
    full = "星级,评价内容\n5,很甜\n" + "5,\n" * (MAX_ROWS - 1)
    assert read(full).empty == MAX_ROWS - 1
    assert refusal(full + "1,烂了") == (Cause.TOO_MANY_ROWS,)


def test_every_json_row_is_a_draft_with_its_id():
    rows = ['{"id": 7, "text": " 很甜 "}', "", '{"id": "b", "text": null}', '{"id": "c"}', '{"text": "甜\\ud83d"}']
    drafts = read("\ufeff" + "\r\n".join(rows)).drafts
    assert [(draft.given_id, draft.text) for draft in drafts] == [
        (7, " 很甜 "),
        ("b", ""),
        ("c", ""),
        (None, "甜\ufffd"),
    ]


@pytest.mark.parametrize("wrap", [lambda row: row, lambda row: [row], lambda row: {"data": {"comments": [row]}}])
def test_a_crawlers_json(wrap):
    row = {
        "content": "很甜",
        "score": 5,
        "creationTime": "2025-03-01",
        "afterUserComment": {"content": "坏了一个"},
        "replies": [{"content": "谢谢亲"}],
    }
    assert read(json.dumps(wrap(row), indent=2)).drafts == (Draft("很甜", "坏了一个", at(2025, 3, 1), stars=5),)


def test_every_list_of_reviews_in_an_object_is_read():
    first, *others = ({"content": review} for review in REVIEWS)
    assert texts(read(json.dumps({"hot": [first], "data": {"comments": others}}))) == REVIEWS


@pytest.mark.parametrize("frame", ["```json\n{}\n```", "# 三月\n{}", "// 三月\n{}"])
def test_fences_and_comments_around_json_are_passed_over(frame):
    assert texts(read(frame.format('{"text": "#很甜"}'))) == ["#很甜"]


def test_an_array_of_texts():
    assert texts(read(json.dumps(REVIEWS))) == REVIEWS


def test_keys_past_the_limit_cannot_hide_the_review():
    wide = {"body": "暂无", **{f"k{number}": 1 for number in range(MAX_COLUMNS)}}
    assert refusal(json.dumps(wide | {"评价内容": "很甜"})) == (Cause.TOO_MANY_COLUMNS,)
    assert texts(read(json.dumps(wide | {"text": "很甜"}))) == ["很甜"]


def test_json_refusals():
    assert refusal('{"text": "很甜"}\n{"text": "烂') == (Cause.BAD_ROW, "2")
    assert refusal('{"words": "很甜"}') == (Cause.NO_REVIEWS,)
    assert refusal('{"words": "很甜"}', "text") == (Cause.NO_SUCH_COLUMN, "words")
    assert texts(read('{"words": "很甜"}', "words")) == ["很甜"]
