"""A user's file, whatever it is called, as sheets of rows of text."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from html.parser import HTMLParser
from itertools import islice

import charset_normalizer
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 500  # those further right are not looked at

_MAX_FILLED_ROWS = MAX_ROWS + 100  # titles and headers are not the user's rows, but only a caller can tell them apart
_MAX_WORKBOOK_MEMORY = 512 * 1024 * 1024
_MAX_WORKBOOK_SECONDS = 60
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "big5hkscs"]  # the last two are Taiwan's and Hong Kong's Big5
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = re.compile(rb"%PDF|Rar!|7z\xbc\xaf|\x1f\x8b|\{\\rtf|\x89PNG|\xff\xd8\xff|GIF8|RIFF|ID3|....ftyp", re.S)
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|!--|html|head|meta|body|style|div|table)\b", re.IGNORECASE)

csv.field_size_limit(MAX_FILE_BYTES)


class Fault(StrEnum):
    TOO_LARGE = f"the file is larger than {MAX_FILE_BYTES >> 20} MB"
    TOO_MANY_ROWS = f"the file has more than {MAX_ROWS:,} rows"
    UNPACKS_TOO_LARGE = f"the workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB"
    TOO_MANY_CELLS = "a sheet spans too many cells; delete any stray cell far from the table, or save it as CSV"
    CORRUPT = "the file is damaged or incomplete"
    PASSWORD = "the file is protected by a password"
    UNKNOWN_FORMAT = "the file is not text, CSV, TSV, xlsx or xls"
    UNKNOWN_ENCODING = "the text is not UTF-8, UTF-16, GBK or Big5"
    BAD_ROW = "a quotation mark is out of place or never closed"


class BadFile(Exception):
    def __init__(self, fault: Fault, row: int | None = None) -> None:
        super().__init__(f"row {row}: {fault}" if row else str(fault))
        self.fault = fault
        self.row = row


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet program shows it, from 1
    cells: tuple[str, ...]  # from column A; rows differ in length. A workbook's 5.0 is "5", and its dates are ISO 8601


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: Iterator[Row]  # those that hold something
    delimiter: str = ""  # where the cells were cut from lines of text


def read_sheets(content: bytes, name: str) -> Iterator[Sheet]:
    """The visible sheets. `name` only names the one sheet of a text file: the content tells the format."""
    if is_workbook(content):
        return _workbook(content)
    return read_text_sheets(decode(content), name)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def decode(content: bytes) -> str:
    _check_size(content)
    if _OTHER_FORMATS.match(content):
        raise BadFile(Fault.UNKNOWN_FORMAT)
    # Reviews are full of "！！！！" and emoji, which the default threshold takes for a wrong decoding.
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    if not matches:
        raise BadFile(Fault.UNKNOWN_ENCODING)
    # Much UTF-8 is also valid GBK, and tidier read that way; noisy GBK can be tidier as Big5. So the order decides,
    # except that Big5 read as GBK is full of private-use characters, and then the tidier reading is the right one.
    first = min(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    in_doubt = first.encoding == "gb18030" and "Private Use Area" in first.alphabets
    return str(min(first, *matches, key=lambda match: match.chaos) if in_doubt else first)


def read_text_sheets(text: str, name: str) -> Iterator[Sheet]:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")  # crawlers that append write a byte-order mark each time
    if text.count("\0") * 10 > len(text):
        raise BadFile(Fault.UNKNOWN_ENCODING)
    return _markup(text, name) if _MARKUP.match(text) else iter([_delimited(text, name)])


def _check_size(content: bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise BadFile(Fault.TOO_LARGE)


def _check_rows(count: int) -> None:
    if count > _MAX_FILLED_ROWS:
        raise BadFile(Fault.TOO_MANY_ROWS)


def _rows(grid: Iterable[list[str]]) -> Iterator[Row]:
    return (Row(number, tuple(cells)) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells)))


def _delimited(text: str, name: str) -> Sheet:
    def cut(delimiter: str, *, quotes: bool = True, strict: bool = True) -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
        quote = '"' if quotes else None
        padded = quotes and f'{delimiter} "' in text  # otherwise the space after a comma may be the buyer's
        return csv.reader(lines, delimiter=delimiter, quotechar=quote, strict=strict, skipinitialspace=padded)

    def agreement(delimiter: str) -> float:
        widths = Counter(len(row.cells) for row in islice(_rows(cut(delimiter, strict=False)), 100))
        return max((rows / widths.total() for width, rows in widths.items() if width > 1), default=0)

    # csv.Sniffer is misled by titles, by line breaks in cells, and by the commas in reviews.
    delimiter = max("\t,;|", key=agreement)
    read = filled = 0
    try:
        for cells in cut(delimiter):
            read += 1
            filled += any(map(str.strip, cells))
            _check_rows(filled)
    except csv.Error:
        # Crawlers and people join cells without quoting them, and a review may well begin with a quotation mark.
        # Where other cells are properly quoted, though, the file is broken, and rows would run together.
        edge = re.escape(delimiter)
        if re.search(f'(?m){edge}"[^"]+"\\r?$|(?:^|{edge})"[^"]+"{edge}', text):
            raise BadFile(Fault.BAD_ROW, read + 1) from None
        _check_rows(sum(1 for _ in islice(_rows(cut(delimiter, quotes=False)), _MAX_FILLED_ROWS + 1)))
        return Sheet(name, _rows(cut(delimiter, quotes=False)), delimiter)
    return Sheet(name, _rows(cut(delimiter)), delimiter)


class _Tables(HTMLParser):
    """Back offices call an HTML table, or Excel 2003's XML, an .xls file."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[str]]] = []
        self._rows = 0
        self._cell: list[str] | None = None
        self._spanned = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {key: int(value) for key, value in attrs if value and re.fullmatch("[0-9]{1,2}", value)}
        if tag == "table":
            self.handle_endtag(tag)
            self.tables.append([])
        elif tag in ("tr", "row") and self.tables:
            self.handle_endtag(tag)
            self.tables[-1].append([])
            self._rows += 1
            _check_rows(self._rows)
        elif tag in ("td", "th", "cell") and self.tables and self.tables[-1]:
            self.handle_endtag(tag)
            row = self.tables[-1][-1]
            if len(row) >= MAX_COLUMNS:
                return
            row += [""] * (numbers.get("ss:index", 1) - 1 - len(row))
            self._cell, self._spanned = [], numbers.get("colspan", 1) - 1 + numbers.get("ss:mergeacross", 0)
        elif tag in ("br", "p"):
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "tr", "row", "table") and self._cell is not None:
            self.tables[-1][-1] += ["".join(self._cell).strip()] + [""] * self._spanned
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._cell.append(data)


def _markup(text: str, name: str) -> Iterator[Sheet]:
    parser = _Tables()
    try:
        parser.feed(re.sub(r"<!\[CDATA\[|\]\]>", "", text))
    except AssertionError:  # html.parser's answer to a broken declaration
        raise BadFile(Fault.CORRUPT) from None
    if not parser.tables:
        raise BadFile(Fault.UNKNOWN_FORMAT)
    if not re.search("</table", text, re.IGNORECASE):
        raise BadFile(Fault.CORRUPT)
    return (Sheet(name, _rows(table)) for table in parser.tables)


def _workbook(content: bytes) -> Iterator[Sheet]:
    """Calamine allocates a sheet's whole rectangle, and aborts the process when it cannot: one stray cell at
    CQ1048576 asks for 3 GB. So it runs in a process of its own, which is this file as a script."""
    _check_size(content)
    if content.startswith(_ZIP):
        _check_archive(content)
    elif "EncryptedPackage".encode("utf-16-le") in content:
        raise BadFile(Fault.PASSWORD)
    elif "WordDocument".encode("utf-16-le") in content:
        raise BadFile(Fault.UNKNOWN_FORMAT)
    command = [sys.executable, "-P", __file__]
    try:
        child = subprocess.run(command, input=content, capture_output=True, timeout=_MAX_WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired:
        raise BadFile(Fault.TOO_MANY_CELLS) from None
    if child.returncode:
        complaint = child.stderr.decode(errors="replace").strip()
        out_of_memory = re.search("memory allocation|MemoryError|Cell limit exceeded", complaint)
        raise BadFile(Fault.__members__.get(complaint, Fault.TOO_MANY_CELLS if out_of_memory else Fault.CORRUPT))

    def sheet(title: bytes, *rows: bytes) -> Sheet:
        return Sheet(json.loads(title), (Row(number, tuple(cells)) for number, *cells in map(json.loads, rows)))

    return (sheet(*part.splitlines()) for part in child.stdout.split(b"\f")[1:])


def _check_archive(content: bytes) -> None:
    fault = None
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if any(part.flag_bits & 1 for part in parts):
                fault = Fault.PASSWORD
            elif sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                fault = Fault.UNPACKS_TOO_LARGE
            elif not any(re.match(r"/?xl[/\\]|content\.xml", part.filename, re.IGNORECASE) for part in parts):
                fault = Fault.UNKNOWN_FORMAT
            elif archive.testzip():  # also finds a part that is larger than it says
                fault = Fault.CORRUPT
    except Exception:  # zipfile passes on whatever its decompressors and name decoders raise
        fault = Fault.CORRUPT
    if fault:
        raise BadFile(fault)


def _workbook_lines(content: bytes) -> Iterator[str]:
    """For each sheet, a form feed and its name, then a line of JSON for each row."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    filled = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        yield "\f" + json.dumps(about.name)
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
                _check_rows(filled)
                yield json.dumps([number, *margin, *cells], ensure_ascii=False)
        del sheet


def _print_workbook() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses this one
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_WORKBOOK_MEMORY, _MAX_WORKBOOK_MEMORY))
    written = 0
    try:
        for line in _workbook_lines(sys.stdin.buffer.read()):
            written += sys.stdout.buffer.write(f"{line}\n".encode())
            if written > MAX_UNPACKED_BYTES:  # one shared string can fill any number of cells
                raise BadFile(Fault.UNPACKS_TOO_LARGE)
    except PasswordError:
        sys.exit(Fault.PASSWORD.name)
    except BadFile as error:
        sys.exit(error.fault.name)


if __name__ == "__main__":
    _print_workbook()
