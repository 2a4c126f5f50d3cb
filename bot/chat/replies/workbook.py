"""Reviews as a workbook: a sheet with a row for each, and a sheet of totals."""

from collections.abc import Iterable, Iterator
from datetime import date
from io import BytesIO
from typing import Any

import xlsxwriter

from bot.chat.replies.review import marks, praise_name
from bot.chat.replies.voice import Voice
from bot.domain.messages import Document
from bot.domain.reviews import Dating, Fact, Review
from bot.insights.tally import Tally
from lexicons.labels import Opinion, Polarity
from lexicons.rules import subject_of

# The columns, in the order of the wording's headers.
_WIDTHS = {
    "number": 8, "date": 17, "product": 18, "store": 14, "stars": 6, "review": 60,
    "verdict": 9, "complaints": 36, "praise": 30, "subjects": 14, "notes": 14,
}  # fmt: skip

Cell = str | int | date | None


def workbook(voice: Voice, rows: Iterable[tuple[Review, str]], today: date) -> Document:
    """Each review comes with a note, which may be empty. One that is listed twice counts once in the totals."""
    content = BytesIO()
    facts: dict[int, Fact] = {}
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = _Sheet(book, voice.say("workbook.reviews"), voice.say("workbook.headers"), tuple(_WIDTHS.values()))
        for review, note in rows:
            sheet.append(_cells(voice, review, note))
            facts[review.number] = review.fact()
        sheet.add_filter()
        totals = _Sheet(book, voice.say("workbook.totals"), voice.say("workbook.totals_headers"), (24, 10))
        for total in _totals(voice, Tally.of(list(facts.values()))):
            totals.append(total)
    return Document(voice.say("workbook.file", day=today), content.getvalue())


def headers_by_column(voice: Voice) -> dict[str, str]:
    return dict(zip(_WIDTHS, voice.say("workbook.headers").split("|"), strict=True))


def _subjects(text: str, complaints: Iterable[Opinion]) -> list[str]:
    return list(dict.fromkeys(filter(None, (subject_of(opinion.quote(text)) for opinion in complaints))))


def _cells(voice: Voice, review: Review, note: str) -> list[Cell]:
    verdict = review.verdict
    complaints, praises = (verdict.side(Polarity.COMPLAINT), verdict.side(Polarity.PRAISE)) if verdict else ([], [])
    complained = [(voice.complaint_name(opinion), opinion) for opinion in complaints]
    praised = [(praise_name(voice, opinion.attribute), opinion) for opinion in praises]
    unjudged = voice.say("workbook.failed" if review.failed else "workbook.waiting")
    return [
        review.number,
        None if review.dating is Dating.UNKNOWN else voice.local(review.at).replace(tzinfo=None, microsecond=0),
        review.title,
        review.store,
        review.stars,
        review.text,
        voice.name(verdict.sentiment) if verdict else unjudged,
        *(
            "\n".join(voice.say("workbook.opinion", attribute=name, quote=o.quote(review.text)) for name, o in side)
            for side in (complained, praised)
        ),
        voice.series(_subjects(review.text, complaints)),
        voice.series([*filter(None, [note]), *marks(voice, review)]),
    ]


def _totals(voice: Voice, tally: Tally) -> Iterator[list[Cell]]:
    yield [voice.say("workbook.all"), tally.total]
    for sentiment, count in tally.sentiments.items():
        yield [voice.name(sentiment), count]
    for key, counts in (("list.complaints_about", tally.complaints), ("list.praise_for", tally.praises)):
        for attribute, count in counts.most_common():
            yield [voice.say(key, attribute=voice.name(attribute)), count]


class _Sheet:
    def __init__(self, book: Any, name: str, headers: str, widths: tuple[int, ...]) -> None:
        self._sheet = book.add_worksheet(name)
        # With the quote prefix, "=1+1" stays text even after someone edits the cell.
        self._text = book.add_format({"text_wrap": True, "valign": "top", "quote_prefix": True})
        self._number = book.add_format({"valign": "top", "align": "left"})
        self._date = book.add_format({"valign": "top", "align": "left", "num_format": "yyyy-mm-dd hh:mm"})
        self._rows, self._columns = 1, len(widths)
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self._sheet.write_row(0, 0, headers.split("|"), book.add_format({"bold": True, "bg_color": "#eeeeee"}))
        self._sheet.freeze_panes(1, 0)

    def append(self, cells: list[Cell]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, date):
                self._sheet.write_datetime(self._rows, column, cell, self._date)
            elif isinstance(cell, int):
                self._sheet.write_number(self._rows, column, cell, self._number)
            elif cell:
                # XlsxWriter takes a string between <r> and </r> for its own markup, and writes it unescaped.
                self._sheet.write_string(self._rows, column, cell + " " * cell.endswith("</r>"), self._text)
        self._rows += 1

    def add_filter(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)
