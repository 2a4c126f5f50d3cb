"""A user's labelled files, whatever their form, as examples."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.domain.unreadable import MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, Cause, Unreadable
from bot.intake.labelled.labels import (
    BadLabel,
    is_label,
    lists_faults,
    opinions_of,
    parse_opinions,
    sentiment_of,
    spelt,
)
from bot.intake.sheets.objects import is_json, json_values
from bot.intake.sheets.rows import Row, Sheet
from bot.intake.sheets.text import decode, read_text_sheets
from bot.intake.sheets.workbook import is_workbook, read_workbook
from lexicons.normalise import fold, has_chinese
from models.errors import ModelError
from models.training.examples import Example

# For each part of an example, the names of its column, the best first.
_TEXT = (
    "text",
    "(?:评价|评论)(?:内容|文本|正文)|(?:review|comment)(?:text|content)",
    "内容|文本|正文|句子|content|texta|sentence",
    "评论|review|comment",
    "评价",
)
_LABEL = (
    "sentiment",
    "情感(?:倾向|极性|标签|类别|分类)?|sentimentlabel",
    "labels?|polarity|标签|标注|倾向|极性",
    "(?:评价|评论)(?:类型|类别)|好中?差评|类别|分类|class|target|评价",
)
_OPINIONS = ("opinions|观点",)
_TITLE_ROWS = 20
_PROBLEMS = {
    Cause.TOO_LARGE: f"the file is larger than {MAX_FILE_BYTES >> 20} MB",
    Cause.TOO_MANY_ROWS: f"the file has more than {MAX_ROWS:,} rows",
    Cause.UNPACKS_TOO_LARGE: f"the workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB",
    Cause.TOO_MANY_COLUMNS: "a row has too many cells",
    Cause.TOO_MANY_CELLS: "a sheet spans too many cells; delete any stray cell far from the table, or save it as CSV",
    Cause.CORRUPT: "the file is damaged or incomplete",
    Cause.PASSWORD: "the file is protected by a password",
    Cause.UNKNOWN_FORMAT: "the file is not text, CSV, TSV, xlsx or xls",
    Cause.UNKNOWN_ENCODING: "the text is not UTF-8, UTF-16, GBK or Big5",
    Cause.BROKEN_CHARACTER: "a character is cut in half",
    Cause.BAD_ROW: "a quotation mark is out of place or never closed",
}


class _Record(NamedTuple):
    place: str
    text: str
    label: str
    opinions: object


class _Columns(NamedTuple):
    text: int
    label: int
    opinions: int | None = None


def read_examples(paths: Iterable[Path]) -> list[Example]:
    """Every labelled row, in order. Texts that cannot be judged are the caller's to leave out."""
    return [example for path in paths for example in _read(path)]


def _read(path: Path) -> list[Example]:
    try:
        records = [record for record in _records(path) if record.text.strip() or record.label.strip()]
    except Unreadable as error:
        row = "".join(f"row {number}: " for number in error.details[:1])
        raise ModelError(f"{path}: {row}{_PROBLEMS[error.cause]}.") from error
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
    if not records:
        raise ModelError(
            f"{path} holds no labelled reviews. It needs a column called text (评价内容) and one called sentiment "
            "(情感) or label. Stars are not sentiment."
        )
    labels = {spelt(record.label) for record in records}
    examples = []
    for place, text, label, cell in records:
        try:
            listed = parse_opinions(cell)
            examples.append(Example(text, sentiment_of(label, labels), opinions_of(listed, text), lists_faults(listed)))
        except BadLabel as error:
            raise ModelError(f"{path}, {place}: {error}") from None
    if any(opinion.faults for example in examples for opinion in example.opinions or ()):
        return examples
    return [replace(example, faults_labelled=False) for example in examples]  # nobody labelled this file's faults


def _records(path: Path) -> Iterator[_Record]:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if is_workbook(content):
        sheets = read_workbook(content)
    elif is_json(text := decode(content)):
        return _json_records(text, path)
    else:
        sheets = read_text_sheets(text, "")
    return (record for sheet in sheets for record in _table_records(sheet, path))


def _json_records(text: str, path: Path) -> Iterator[_Record]:
    try:
        objects = list(json_values(text))
    except Unreadable as error:
        raise ModelError(f"{path}, row {error.details[0]}: it is not a JSON object.") from None
    for line, fields in objects:
        if not isinstance(fields, dict):
            raise ModelError(f"{path}, row {line}: it is not a JSON object.")
        if fields.get("error") and fields.get("sentiment") is None:  # `tingke analyze` could not judge it
            continue
        values = list(fields.values())
        columns = _named_columns(list(fields), f"{path}, row {line}")
        if columns is None or not isinstance(review := values[columns.text], str | None):
            raise ModelError(f'{path}, row {line}: it needs a "text" and a "sentiment".')
        label = values[columns.label]
        yield _Record(
            f"row {line}",
            review or "",
            "" if label is None else str(label),
            None if columns.opinions is None else values[columns.opinions],
        )


def _table_records(sheet: Sheet, path: Path) -> Iterator[_Record]:
    within = f"sheet {sheet.name}, " if sheet.name else ""
    rows = list(sheet.rows)
    for at, header in enumerate(rows[:_TITLE_ROWS]):
        if columns := _named_columns(header.cells, f"{path}, {within}row {header.number}"):
            rows = [row for row in rows[at:] if row.cells != header.cells]  # joined files repeat their header
            width = len(header.cells)
            break
    else:
        if (columns := _unnamed_columns(rows)) is None:
            return  # a sheet of notes
        width = 2
    for row in rows:
        place = f"{within}row {row.number}"
        cells = [*row.cells, *[""] * width]
        text = cells[columns.text]
        if sheet.delimiter and any(map(str.strip, cells[width:])):  # the review's own commas cut it up
            if columns.text != width - 1:
                raise ModelError(f"{path}, {place}: it has too many cells. Put its text in quotation marks.")
            text = sheet.delimiter.join(row.cells[columns.text :])
        opinions = "" if columns.opinions is None else cells[columns.opinions].strip()
        yield _Record(place, text if opinions else text.strip(), cells[columns.label], opinions)


def _named_columns(headers: Sequence[str], place: str) -> _Columns | None:
    names = [re.sub(r"[(（].*[)）]|[\W_]", "", fold(header[:40])) for header in headers]

    def column(patterns: Sequence[str], taken: int | None = None) -> int | None:
        for pattern in patterns:
            found = [at for at, name in enumerate(names) if at != taken and re.fullmatch(pattern, name)]
            if len(found) > 1:
                raise ModelError(f"{place}: keep only one of {' and '.join(headers[at] for at in found)}.")
            if found:
                return found[0]
        return None

    text = column(_TEXT)
    label = column(_LABEL, taken=text)
    return None if text is None or label is None else _Columns(text, label, column(_OPINIONS))


def _unnamed_columns(rows: Sequence[Row]) -> _Columns | None:
    """The columns of a data set that is only a label and a text on each line."""
    if rows and len(first := rows[0].cells) == 2:
        for columns in (_Columns(text=1, label=0), _Columns(text=0, label=1)):
            if is_label(first[columns.label]) and has_chinese(first[columns.text]):
                return columns
    return None
