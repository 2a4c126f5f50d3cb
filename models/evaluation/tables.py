"""A report as tables for a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from lexicons.labels import Attribute, Polarity
from models.evaluation.metrics import COMMON_FAULT, FaultFigures, OpinionFigures, Tally
from models.evaluation.report import Mistake, Report

_WORST = 10
_LONGEST_TEXT = 60


def tables(report: Report) -> Iterator[RenderableType]:
    yield f"{report.model} on {report.reviews:,} reviews"
    if report.unanswered:
        yield f"{report.unanswered:,} cannot be judged (empty, too long or not in Chinese), and count as wrong."
    calibration = "" if report.calibration_error is None else f", calibration error {report.calibration_error:.3f}"
    yield f"macro F1 {report.macro_f1:.3f}, accuracy {report.accuracy:.3f}{calibration}"
    sentiments = _table("sentiment", "labelled", "precision", "recall", "F1")
    for name, tally in report.by_sentiment.items():
        sentiments.add_row(name, f"{tally.labelled:,}", *_cells(tally))
    yield sentiments
    for polarity in report.rules:
        finders = {"tagger": report.tagger, "rules": report.rules}
        yield _opinions(polarity, {name: figures[polarity] for name, figures in finders.items() if figures})
    if report.faults:
        yield _faults(report.faults)
    if safety := report.safety:
        yield (
            f"{safety.seen:,} of {safety.labelled:,} safety complaints reach a person, "
            f"with maybe_unsafe on {safety.maybe_unsafe_share:.1%} of reviews."
        )
    if report.mistakes:
        yield _worst(report.mistakes[:_WORST])


def _table(first: str, *numbers: str) -> Table:
    columns = (Column(title, justify="right") for title in numbers)
    return Table(first, *columns, box=box.SIMPLE, collapse_padding=True)


def _cells(tally: Tally | None) -> list[str]:
    return [f"{figure:.3f}" for figure in (tally.precision, tally.recall, tally.f1)] if tally else ["-"] * 3


def _opinions(polarity: Polarity, finders: dict[str, OpinionFigures]) -> Table:
    titles = (title for name in finders for title in (f"{name}\nprecision", "recall", "F1"))
    table = _table(polarity, "labelled", *titles)

    def add(name: str, tallies: Sequence[Tally | None]) -> None:
        if any(tallies):
            labelled = max(tally.labelled for tally in tallies if tally)
            table.add_row(name, f"{labelled:,}", *(cell for tally in tallies for cell in _cells(tally)))

    for attribute in Attribute:
        add(attribute, [figures.by_attribute.get(attribute) for figures in finders.values()])
    add("all", [figures.overall for figures in finders.values()])
    overlaps = (cell for figures in finders.values() for cell in ("", "", f"{figures.quote_overlap:.3f}"))
    table.add_row("quote overlap", "", *overlaps)
    return table


def _faults(figures: FaultFigures) -> Table:
    table = _table("fault", "labelled", "precision", "recall", "F1")
    for name, tally in (*figures.by_fault.items(), ("all", figures.overall)):
        table.add_row(name, f"{tally.labelled:,}", *_cells(tally))
    if figures.macro_f1 is not None:
        table.add_row(f"mean of those with {COMMON_FAULT} or more", "", "", "", f"{figures.macro_f1:.3f}")
    return table


def _worst(mistakes: Sequence[Mistake]) -> Table:
    table = Table(Column("worst errors", overflow="fold"), "label", "answer", "wrong complaints", box=box.SIMPLE)
    for mistake in mistakes:
        # A review may hold rich's markup, or a terminal's escape codes.
        shown = "".join(character if character.isprintable() else " " for character in mistake.text[:_LONGEST_TEXT])
        complaints = [f"missed {name}" for name in mistake.missed] + [f"invented {name}" for name in mistake.invented]
        text = Text(shown + "…" * (len(mistake.text) > _LONGEST_TEXT))
        table.add_row(text, mistake.label, mistake.said, "\n".join(complaints))
    return table
