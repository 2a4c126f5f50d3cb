"""Reviews as a workbook: a sheet with a row for each, and sheets of totals and rates."""

from collections.abc import Iterable
from datetime import date
from io import BytesIO

import xlsxwriter

from bot.actions.exporting import ExportDetails
from bot.chat.replies.voice import Voice
from bot.chat.workbook.figures import add_figures
from bot.chat.workbook.rows import ReviewColumns
from bot.chat.workbook.sheet import Sheet
from bot.domain.messages import Document
from bot.domain.reviews import Fact, Review


def workbook(voice: Voice, rows: Iterable[tuple[Review, str]], details: ExportDetails, today: date) -> Document:
    """Each review comes with a note, which may be empty. One that is listed twice counts once in the figures."""
    content, columns = BytesIO(), ReviewColumns(voice, details)
    facts: dict[int, Fact] = {}
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = Sheet(book, voice.say("workbook.reviews"), columns.headers, columns.widths)
        for review, note in rows:
            sheet.append(columns.cells(review, note))
            facts[review.number] = review.fact()
        sheet.add_filter()
        add_figures(book, voice, list(facts.values()))
    return Document(voice.say("workbook.file", day=today), content.getvalue())
