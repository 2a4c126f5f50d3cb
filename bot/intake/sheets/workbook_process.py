"""Reads a workbook from standard input, and prints its rows or exits with a cause's name."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from bot.domain.unreadable import MAX_UNPACKED_BYTES, Cause, Unreadable
from bot.intake.sheets.rows import check_rows

_MAX_MEMORY = 512 * 1024 * 1024


def _workbook_lines(content: bytes) -> Iterator[str]:
    """For each sheet, a form feed with its name and merged cells, then a line of JSON for each row."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    has_merges = b"opendocument.spreadsheet" not in content[:200]  # calamine reads none from an ods file
    filled = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
        ranges = sheet.merged_cell_ranges if has_merges else []
        merges = [(top + 1, bottom + 1, left) for (top, left), (bottom, _) in ranges if bottom > top]
        yield "\f" + json.dumps([about.name, merges])
        if sheet.start is None:
            continue
        margin = [""] * sheet.start[1]  # iter_rows starts at row 1, but at the first column in use
        for number, values in enumerate(sheet.iter_rows(), 1):
            if values.count("") == len(values):
                continue
            cells = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]  # Excel's digits
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                filled += 1
                check_rows(filled)
                yield json.dumps([number, *margin, *cells], ensure_ascii=False)
        del sheet


def _print_workbook() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses this one
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))
    written = 0
    try:
        for line in _workbook_lines(sys.stdin.buffer.read()):
            written += sys.stdout.buffer.write(f"{line}\n".encode())
            if written > MAX_UNPACKED_BYTES:  # one shared string can fill any number of cells
                raise Unreadable(Cause.UNPACKS_TOO_LARGE)
    except PasswordError:
        sys.exit(Cause.PASSWORD.name)
    except Unreadable as error:
        sys.exit(error.cause.name)


if __name__ == "__main__":
    _print_workbook()
