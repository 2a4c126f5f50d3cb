import json

import pytest

from bot.domain.unreadable import MAX_FILE_BYTES, MAX_ROWS, Cause
from bot.intake.files import is_picture, read_file
from models.page import PictureFault
from tests.intake.samples import FILES, REVIEWS, TODAY, ZONE, delimited, read, refusal, texts, workbook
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


def test_real_files_of_awkward_kinds():
    folder = reference("data/misread-files")
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        reading = read((folder / name).read_bytes(), every_json_row=True)
        first = reading.drafts[0]
        assert (len(reading.drafts), first.text) == (expected["reviews"], expected["first"]), name
        assert {expected["longest"], *expected.get("with_commas", ())} <= {draft.text for draft in reading.drafts}
        assert [draft.stars for draft in reading.drafts[:5]] == (expected["stars"] or [None] * 5)
        assert (first.product, first.store) == (expected.get("product"), expected.get("store"))
        assert all(draft.written_at for draft in reading.drafts)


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


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp950"])
@pytest.mark.parametrize("after", ["", "\n3,不太甜"])
def test_half_a_character_is_named_with_its_line(encoding, after):
    content = "星級,評價內容\n5,很甜，很好吃\n1,爛了三個".encode(encoding)[:-1] + after.encode(encoding)
    assert refusal(content) == (Cause.BROKEN_CHARACTER, "3")


def test_blank_lines_are_passed_over_or_refused():
    assert texts(read("评价内容,星级\n很甜,5\n" + ",\n" * 2_000_000)) == ["很甜"]
    assert refusal("\n" * 2_000_000) == (Cause.NO_REVIEWS,)
    assert refusal("很甜" + "\n" * 2_000_000 + "烂了") == (Cause.TOO_MANY_ROWS,)
