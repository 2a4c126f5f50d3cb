"""Files built in memory, and the clock that the readers' tests share."""

import csv
import io
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import xlsxwriter

from bot.domain.unreadable import Unreadable
from bot.intake.files import read_file

ZONE = ZoneInfo("Asia/Shanghai")
TODAY = date(2025, 3, 20)
FILES = Path(__file__).parent / "files"
REVIEWS = ["很甜，汁水也多", "烂了三个，客服不理人", "个头太小了"]


def at(*parts):
    return datetime(*parts, tzinfo=ZONE)


def delimited(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(hidden=(), **sheets):
    content = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm", "remove_timezone": True}
    with xlsxwriter.Workbook(content, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return content.getvalue()


def read(content, column=None, **options):
    """Without a name, as WeCom delivers a file."""
    content = content.encode() if isinstance(content, str) else content
    return read_file(content, "", ZONE, today=TODAY, column=column, **options)


def refusal(content, column=None):
    with pytest.raises(Unreadable) as caught:
        read(content, column)
    return caught.value.cause, *caught.value.details


def texts(reading):
    return [draft.whole_text for draft in reading.drafts]


def html(rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


def facts(reading):
    return [(draft.text, draft.written_at and draft.written_at.day, draft.stars) for draft in reading.drafts]
