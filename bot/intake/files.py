"""A file that a merchant sends, read as reviews."""

import re
from collections.abc import Mapping
from datetime import date
from zoneinfo import ZoneInfo

from bot.intake.boilerplate import without_quotes
from bot.intake.pasted import read_copied
from bot.intake.reading import Reading
from bot.intake.sheets.objects import is_json
from bot.intake.sheets.text import decode, read_text_sheets
from bot.intake.sheets.workbook import is_workbook, read_workbook
from bot.intake.tables.json import json_tables
from bot.intake.tables.opening import open_tables
from bot.intake.tables.reviews import read_tables

_PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|....ftyp(?:hei[cx]|m[is]f1|avif)",
    re.DOTALL,
)


def is_picture(content: bytes) -> bool:
    return _PICTURE.match(content) is not None


def read_file(
    content: bytes,
    name: str,
    zone: ZoneInfo,
    *,
    today: date,
    column: str | None = None,
    facet_columns: Mapping[str, str] | None = None,
    every_json_row: bool = False,
) -> Reading:
    """Reads a file of reviews or of orders, whatever its format.

    `column` is the user's answer to Cause.WHICH_COLUMN: a header, a letter or a position.
    `facet_columns` holds a shop's choices: for a header, the facet that it gives, or "" to leave it out.
    With `every_json_row`, a JSON row that holds no review is a draft too, so that a program gets an answer for each.
    """
    text = None if is_workbook(content) else decode(content)
    if text is not None and is_json(text):
        tables = json_tables(text, column, every_row=every_json_row)
    else:
        sheets = read_workbook(content) if text is None else read_text_sheets(text, name)
        tables = [table for sheet in sheets for table in open_tables(sheet)]
        is_list = len(tables) == 1 and not tables[0].layout.header and len(tables[0].layout.columns) == 1
        if text and is_list and not column:
            if (replies := without_quotes(text)) != text:
                return read_tables(
                    [t for sheet in read_text_sheets(replies, name) for t in open_tables(sheet)], zone, today
                )
            if copied := read_copied(text, zone, today):
                return copied
    return read_tables(tables, zone, today, column, facet_columns)
