"""Bytes as text, and text as a sheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import charset_normalizer

from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from bot.intake.sheets.markup import is_markup, read_markup
from bot.intake.sheets.rows import MAX_FILLED_ROWS, Sheet, check_rows, check_size, filled_rows

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "big5hkscs"]  # the last two are Taiwan's and Hong Kong's Big5
_OTHER_FORMATS = re.compile(rb"%PDF|Rar!|7z\xbc\xaf|\x1f\x8b|\{\\rtf|\x89PNG|\xff\xd8\xff|GIF8|RIFF|ID3|....ftyp", re.S)


def decode(content: bytes) -> str:
    check_size(content)
    if _OTHER_FORMATS.match(content):
        raise Unreadable(Cause.UNKNOWN_FORMAT)
    # Reviews are full of "！！！！" and emoji, which the default threshold takes for a wrong decoding.
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    if not matches:
        raise Unreadable(Cause.UNKNOWN_ENCODING)
    # Much UTF-8 is also valid GBK, and tidier read that way; noisy GBK can be tidier as Big5. So the order decides,
    # except that Big5 read as GBK is full of private-use characters, and then the tidier reading is the right one.
    first = min(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    in_doubt = first.encoding == "gb18030" and "Private Use Area" in first.alphabets
    return str(min(first, *matches, key=lambda match: match.chaos) if in_doubt else first)


def read_text_sheets(text: str, name: str) -> Iterator[Sheet]:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")  # crawlers that append write a byte-order mark each time
    if text.count("\0") * 10 > len(text):
        raise Unreadable(Cause.UNKNOWN_ENCODING)
    return read_markup(text, name) if is_markup(text) else iter([_delimited(text, name)])


def _delimited(text: str, name: str) -> Sheet:
    def cut(delimiter: str, *, quotes: bool = True, strict: bool = True) -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
        quote = '"' if quotes else None
        padded = quotes and f'{delimiter} "' in text  # otherwise the space after a comma may be the buyer's
        return csv.reader(lines, delimiter=delimiter, quotechar=quote, strict=strict, skipinitialspace=padded)

    def agreement(delimiter: str) -> float:
        widths = Counter(len(row.cells) for row in islice(filled_rows(cut(delimiter, strict=False)), 100))
        return max((rows / widths.total() for width, rows in widths.items() if width > 1), default=0)

    csv.field_size_limit(MAX_FILE_BYTES)  # the csv module has only this one, for the whole process
    # csv.Sniffer is misled by titles, by line breaks in cells, and by the commas in reviews.
    delimiter = max("\t,;|", key=agreement)
    read = filled = 0
    try:
        for cells in cut(delimiter):
            read += 1
            filled += any(map(str.strip, cells))
            check_rows(filled)
    except csv.Error:
        # Crawlers and people join cells without quoting them, and a review may well begin with a quotation mark.
        # Where other cells are properly quoted, though, the file is broken, and rows would run together.
        edge = re.escape(delimiter)
        if re.search(f'(?m){edge}"[^"]+"\\r?$|(?:^|{edge})"[^"]+"{edge}', text):
            raise Unreadable(Cause.BAD_ROW, str(read + 1)) from None
        check_rows(sum(1 for _ in islice(filled_rows(cut(delimiter, quotes=False)), MAX_FILLED_ROWS + 1)))
        return Sheet(name, filled_rows(cut(delimiter, quotes=False)), delimiter)
    return Sheet(name, filled_rows(cut(delimiter)), delimiter)
