import io
import zipfile

import pytest
import xlsxwriter

from bot.domain.unreadable import MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, Cause, Unreadable
from bot.intake.sheets.text import decode, read_text_sheets
from bot.intake.sheets.workbook import is_workbook, read_workbook
from tests.intake.samples import FILES, at, delimited, workbook

ROWS = [("星级", "评价内容"), ("5", '很甜, 说是"冰糖心"\n不假'), ("1", "烂了；三个|😡")]


def cells(content):
    sheets = read_workbook(content) if is_workbook(content) else read_text_sheets(decode(content), "")
    return [row.cells for sheet in sheets for row in sheet.rows]


def fault(content):
    with pytest.raises(Unreadable) as caught:
        cells(content)
    return caught.value.cause


def archive(name, megabytes=0):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file, file.open(name, "w") as part:
        for _ in range(megabytes):
            part.write(bytes(1 << 20))
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("delimiter", ",\t;|")
def test_delimited_text(delimiter, encoding):
    assert cells(delimited(ROWS, delimiter, encoding)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("text", ["", "好吃", "~~！！！！好吃", "👍很甜~~", "！！！！烂了三个~~", "一般"])
def test_a_short_and_noisy_table_is_decoded(text, encoding):
    text = f"星级,评价内容\n5,{text}"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(("encoding", "words"), [("cp950", "很甜"), ("big5hkscs", "啲橙好甜嘅"), ("gbk", "很甜")])
def test_traditional_text_is_decoded(encoding, words):
    text = f"評分,評論內容\r\n5,{words}\r\n1,爛了三個，客服不理人"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a;b\n1,5;"甜\n脆,香"', [("a", "b"), ("1,5", "甜\n脆,香")]),
        ("a,b\r1,2\r", [("a", "b"), ("1", "2")]),
        ("\ufeffa,b\n\ufeff1,2\n\x1a", [("a", "b"), ("1", "2")]),
        ('a, b\n1, "甜,脆"', [("a", "b"), ("1", "甜,脆")]),
        ('5,"冰糖心"是假的\n4,"还行', [("5", '"冰糖心"是假的'), ("4", '"还行')]),
        ("<html><table><tr><td colspan=2>甲<td>乙<br>丙&amp;</table>", [("甲", "", "乙\n丙&")]),
        ('<?xml version="1.0"?><Table><Row><Cell ss:Index="2"><Data>甜</Data></Cell></Row></Table>', [("", "甜")]),
    ],
)
def test_text_as_programs_write_it(text, expected):
    assert cells(text.encode()) == expected


def test_a_workbook_gives_its_visible_sheets_as_text():
    rows = [[], ["", 5.0, 4.5, 123456789012, at(2025, 3, 1, 9, 30, 15)]]
    (sheet,) = read_workbook(workbook(评价=rows, 旧表=[["藏"]], hidden=["旧表"]))
    (row,) = sheet.rows
    assert (sheet.name, row.number, row.cells) == ("评价", 2, ("", "5", "4.5", "123456789012", "2025-03-01 09:30:15"))


def test_an_old_workbook_is_read_from_a_folder_that_has_models_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "models.py").touch()
    monkeypatch.chdir(tmp_path)
    assert cells((FILES / "excel-97.xls").read_bytes())[1] == ("2025-03-01 09:30:15", "5", "很甜，汁水多")


def stray_cell(place):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "评价内容")
        sheet.write(place, "甜")
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: b"a" * (MAX_FILE_BYTES + 1), Cause.TOO_LARGE),
        (lambda: b"a\n" * (MAX_ROWS + 101), Cause.TOO_MANY_ROWS),
        (lambda: archive("xl/sharedStrings.xml", (MAX_UNPACKED_BYTES >> 20) + 1), Cause.UNPACKS_TOO_LARGE),
        (lambda: stray_cell("CQ1048576"), Cause.TOO_MANY_CELLS),
        (lambda: stray_cell("XFD100000"), Cause.TOO_MANY_CELLS),
        (lambda: (FILES / "password.xlsx").read_bytes(), Cause.PASSWORD),
        (lambda: workbook(评价=ROWS)[:-200], Cause.CORRUPT),
        (lambda: (FILES / "excel-97.xls").read_bytes()[:900], Cause.CORRUPT),
        (lambda: archive("xl/workbook.xml"), Cause.CORRUPT),
        (lambda: b"<table><tr><td>cut", Cause.CORRUPT),
        (lambda: archive("word/document.xml"), Cause.UNKNOWN_FORMAT),
        (lambda: b"%PDF-1.7", Cause.UNKNOWN_FORMAT),
        (lambda: b"<html><body>Please log in</body></html>", Cause.UNKNOWN_FORMAT),
        (lambda: bytes(range(255, 0, -1)), Cause.UNKNOWN_ENCODING),
        (lambda: '5,"很甜"\n1,"烂了\n3,"还行"'.encode(), Cause.BAD_ROW),
    ],
)
def test_refusals_name_their_cause(make, expected):
    assert fault(make()) is expected
