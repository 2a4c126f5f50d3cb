"""Reviews as a workbook: a sheet with a row for each, and sheets of totals and rates."""

from collections.abc import Iterable
from datetime import date
from io import BytesIO
from tempfile import TemporaryDirectory

import xlsxwriter

from bot.actions.exporting import ExportDetails
from bot.chat.replies.voice import Voice
from bot.chat.workbook.figures import add_figures
from bot.chat.workbook.rows import ReviewColumns
from bot.chat.workbook.sheet import Sheet
from bot.domain.messages import Document
from bot.domain.reviews import Fact, Review


def workbook(voice: Voice, rows: Iterable[tuple[Review, str]], details: ExportDetails, today: date) -> Document:
    """Writes a row for each review, with its note if any. A review that is listed twice counts once in the figures."""
    content, columns = BytesIO(), ReviewColumns(voice, details)
    facts: dict[int, Fact] = {}
    # XlsxWriter keeps the rows in files, and leaves those behind when it fails.
    with (
        TemporaryDirectory() as folder,
        xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        sheet = Sheet(book, voice.say("workbook.reviews"), columns.headers, columns.widths)
        for review, note in rows:
            sheet.append(columns.cells(review, note))
            facts[review.number] = review.fact()
        sheet.add_filter()
        add_figures(book, voice, list(facts.values()))
    return Document(voice.say("workbook.file", day=today), content.getvalue())
