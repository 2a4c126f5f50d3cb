"""A user's file, whatever it is called, as sheets of rows of text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import charset_normalizer
from python_calamine import CalamineWorkbook

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ROWS = 100_000


class Fault(StrEnum):
    TOO_LARGE = f"the file is larger than {MAX_FILE_BYTES >> 20} MB"
    UNKNOWN_ENCODING = "the text is not UTF-8, UTF-16 or GBK"


class BadFile(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet program shows it, from 1
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: Iterator[Row]  # those that hold something; read them once, before asking for the next sheet


def decode(content: bytes) -> str:
    best = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "gb18030"]).best()
    if best is None:
        raise BadFile(Fault.UNKNOWN_ENCODING)
    return str(best)


def read_sheets(content: bytes, name: str) -> Iterator[Sheet]:
    if len(content) > MAX_FILE_BYTES:
        raise BadFile(Fault.TOO_LARGE)
    if not content.startswith((b"PK", b"\xd0\xcf")):
        lines = csv.reader(io.StringIO(decode(content), newline=""))
        yield Sheet(name, (Row(number, tuple(cells)) for number, cells in enumerate(lines, 1) if any(cells)))
        return
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for title in workbook.sheet_names:
        grid = workbook.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
        yield Sheet(title, (Row(number, tuple(map(str, cells))) for number, cells in enumerate(grid, 1) if any(cells)))
