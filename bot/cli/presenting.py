"""The three forms of `tingke analyze`'s result."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.actions.exporting import ExportDetails
from bot.chat.replies import json_lines
from bot.chat.replies.findings import shares
from bot.chat.replies.review import praise_name
from bot.chat.replies.voice import Voice, clip, printable
from bot.chat.workbook import workbook
from bot.cli.sources import Row
from bot.domain.facets import in_order
from bot.errors import OperatorError
from bot.insights.tally import Tally
from lexicons.labels import Polarity, Sentiment

_STYLES = {Sentiment.POSITIVE: "green", Sentiment.NEUTRAL: "yellow", Sentiment.NEGATIVE: "red"}
_LONGEST_SHOWN = 120


def printed_as_json(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        error = {"error": row.error} if row.error else {}
        sys.stdout.write(json_lines.line({"id": row.id, **json_lines.result(row.review), **error}))
        yield row


def save_workbook(rows: Iterable[Row], voice: Voice, path: Path) -> None:
    noted = [(row.review, row.error) for row in rows]
    details = ExportDetails(in_order({facet for review, _ in noted for facet in review.facets}))
    book = workbook(voice, noted, details, voice.local(time.time()).date())
    try:
        path.write_bytes(book.content)
    except OSError as error:
        raise OperatorError(f"Cannot write {path}: {error.strerror}.") from None


def print_table(rows: Iterable[Row], voice: Voice) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in ("number", "verdict", "review", "complaints", "praise"):
        table.add_column(voice.say(f"heading.{column}"), min_width=4 if column == "verdict" else None, overflow="fold")
    facts = []
    for row in rows:
        table.add_row(*_cells(row, voice))
        facts.append(row.review.fact())
    console, tally = Console(), Tally.of(facts)
    console.print(table)
    if tally.judged > 1:
        console.print(Text(shares(voice, tally)))


def _cells(row: Row, voice: Voice) -> list[Text]:
    """Returns a row's cells. They are Text, since rich would read a buyer's [brackets] as markup."""
    review, verdict = row.review, row.review.verdict
    opening = [Text(str(review.number)), Text("—"), Text(printable(clip(review.text, _LONGEST_SHOWN)))]
    if verdict is None:
        return [*opening, Text(row.error, "dim")]
    opening[1] = Text(voice.name(verdict.sentiment), _STYLES[verdict.sentiment])
    complaints = [
        voice.say("workbook.opinion", attribute=voice.complaint_name(opinion), quote=opinion.quote(review.text))
        for opinion in verdict.side(Polarity.COMPLAINT)
    ]
    praises = [praise_name(voice, opinion.attribute) for opinion in verdict.side(Polarity.PRAISE)]
    return [*opening, Text(printable("\n".join(complaints))), Text(voice.series(praises))]
