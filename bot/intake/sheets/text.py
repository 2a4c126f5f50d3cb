"""Bytes as text, and text as a sheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import charset_normalizer

from bot.domain.unreadable import MAX_FILE_BYTES, MAX_ROWS, Cause, Unreadable
from bot.intake.sheets.markup import is_markup, read_markup
from bot.intake.sheets.rows import MAX_FILLED_ROWS, Sheet, check_rows, check_size, filled_rows

_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "cp950", "big5hkscs"]  # the last two are kinds of Big5
_OTHER_FORMATS = re.compile(rb"%PDF|Rar!|7z\xbc\xaf|\x1f\x8b|\{\\rtf|\x89PNG|\xff\xd8\xff|GIF8|RIFF|ID3|....ftyp", re.S)
_COMMON_CHARACTER = re.compile("[，。！的了很不好是一也还都太没有个到买吃甜果评价内容評價還沒個買]")
_NEARBY = 20_000  # bytes
_MAX_LINES = 5 * MAX_ROWS  # blank ones, and those inside a cell, included
_MAX_CELLS = 1 << 14  # in a row; as many as a spreadsheet has
_BLANK = " \t\r\n,;|\u3000"
_SAMPLE_CHARACTERS = 100_000
_FIGURE = re.compile(r" ?\d[-\d/.,: ]*")
_INSIDE_A_SKU = re.compile(r"([^\W\d]:[^;,\t\n]{1,30});(?=[^\W\d]{1,8}:)")  # 净含量:5斤;果径:80mm


def decode(content: bytes) -> str:
    """A text file's characters, in whichever of the accepted encodings fits best."""
    check_size(content)
    if _OTHER_FORMATS.match(content):
        raise Unreadable(Cause.UNKNOWN_FORMAT)
    # Reviews are full of "！！！！" and emoji, which the default threshold takes for a wrong decoding.
    best = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100).best()
    if best is None:
        raise _why_undecodable(content)
    return str(best)


def _why_undecodable(content: bytes) -> Unreadable:
    """The refusal for bytes that fit no encoding. It names the line if one broken character spoils Chinese text."""
    for encoding in _ENCODINGS:
        try:
            content.decode(encoding)
        except UnicodeDecodeError as error:
            nearby = content[max(0, error.start - _NEARBY) & ~1 : error.start + _NEARBY].decode(encoding, "replace")
            if len(_COMMON_CHARACTER.findall(nearby)) > nearby.count("\ufffd"):
                line = content[: error.start].decode(encoding, "replace").count("\n") + 1
                return Unreadable(Cause.BROKEN_CHARACTER, str(line))
    return Unreadable(Cause.UNKNOWN_ENCODING)


def read_text_sheets(text: str, name: str) -> Iterator[Sheet]:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")  # crawlers that append write a byte-order mark each time
    if text.count("\0") * 10 > len(text):
        raise Unreadable(Cause.UNKNOWN_ENCODING)
    return read_markup(text, name) if is_markup(text) else iter([_delimited(text, name)])


def _without_blank_end(text: str) -> str:
    """The text without the empty rows that a spreadsheet program leaves at the end."""
    end = re.compile(r"[\r\n]|$").search(text, len(text.rstrip(_BLANK)))
    return text[: end.start()] if end else text


def _delimited(text: str, name: str) -> Sheet:
    text = _without_blank_end(text)
    if fence := re.match(r"\s*```\w*", text):  # as a chat assistant writes a table
        text = text[fence.end() :].removesuffix("```")
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise Unreadable(Cause.TOO_MANY_ROWS)
    if declared := re.match(r'(?i)"?sep=([^"\s]|\t)"?[,;\t]*(?=[\r\n])', text):  # a line that tells Excel the delimiter
        text = text[declared.end() :]
    sample = _INSIDE_A_SKU.sub(r"\1", text.lstrip("\r\n")[:_SAMPLE_CHARACTERS])

    def cut(delimiter: str, text: str = text, *, quotes: bool = True, strict: bool = True) -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
        quote = '"' if quotes else None
        padded = quotes and f'{delimiter} "' in text  # otherwise the space after a comma may be the buyer's
        return csv.reader(lines, delimiter=delimiter, quotechar=quote, strict=strict, skipinitialspace=padded)

    def likelihood(delimiter: str) -> float:
        """A delimiter's score: high if it cuts every row, into as many cells, some of which are figures."""
        rows = [row.cells for row in islice(filled_rows(cut(delimiter, sample, strict=False)), 100)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        figured = sum(len(cells) > 1 and any(map(_FIGURE.fullmatch, cells)) for cells in rows)
        return (widths.total() + max(widths.values(), default=0) + figured) / max(len(rows), 1)

    csv.field_size_limit(MAX_FILE_BYTES)  # the csv module has only this one, for the whole process
    # csv.Sniffer is misled by titles, by line breaks in cells, and by the commas in reviews.
    delimiter = declared[1] if declared else max("\t,;|", key=likelihood)
    read = filled = 0
    try:
        for cells in cut(delimiter):
            read += 1
            if len(cells) > _MAX_CELLS:
                raise Unreadable(Cause.TOO_MANY_COLUMNS)
            if "".join(cells).strip():
                filled += 1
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
