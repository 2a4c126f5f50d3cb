"""A report as a folder of files."""

import io
import json
from dataclasses import asdict
from pathlib import Path

from xlsxwriter import Workbook

from lexicons.labels import Polarity
from models.errors import ModelError
from models.evaluation.metrics import FaultFigures, OpinionFigures, Tally
from models.evaluation.pictures import confusion_matrix, threshold_picture
from models.evaluation.report import Report

_ERROR_COLUMNS = {
    "text": 80,
    "label": 10,
    "answer": 10,
    "probability of the label": 23,
    "decided by": 13,
    "complaints missed": 24,
    "complaints invented": 24,
}


def write_report(report: Report, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "figures.json").write_text(json.dumps(_figures(report), indent=2) + "\n", encoding="utf-8")
        (folder / "errors.xlsx").write_bytes(_errors(report))
        confusion_matrix(report).savefig(folder / "confusion.png")
        threshold_picture(report).savefig(folder / "thresholds.png")
    except OSError as error:
        raise ModelError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error


def _figures(report: Report) -> dict[str, object]:
    whole = ("model", "reviews", "unanswered", "accuracy", "macro_f1", "calibration_error", "ratio_threshold")
    return {name: getattr(report, name) for name in whole} | {
        "by_sentiment": {name: _tally(tally) for name, tally in report.by_sentiment.items()},
        "tagger": _opinions(report.tagger),
        "rules": _opinions(report.rules),
        "faults": report.faults and _faults(report.faults),
        "safety": report.safety and asdict(report.safety),
        "curve": list(map(asdict, report.curve)),
    }


def _opinions(by_polarity: dict[Polarity, OpinionFigures]) -> dict[Polarity, object]:
    return {
        polarity: {
            **_tally(figures.overall),
            "quote_overlap": figures.quote_overlap,
            "by_attribute": {name: _tally(tally) for name, tally in figures.by_attribute.items()},
        }
        for polarity, figures in by_polarity.items()
    }


def _faults(figures: FaultFigures) -> dict[str, object]:
    by_fault = {name: _tally(tally) for name, tally in figures.by_fault.items()}
    return {**_tally(figures.overall), "macro_f1": figures.macro_f1, "by_fault": by_fault}


def _tally(tally: Tally) -> dict[str, float]:
    return {"labelled": tally.labelled, "precision": tally.precision, "recall": tally.recall, "f1": tally.f1}


def _errors(report: Report) -> bytes:
    content = io.BytesIO()
    with Workbook(content) as workbook:
        sheet = workbook.add_worksheet("errors")
        for column, (title, width) in enumerate(_ERROR_COLUMNS.items()):
            sheet.set_column(column, column, width, workbook.add_format({"text_wrap": True, "valign": "top"}))
            sheet.write_string(0, column, title, workbook.add_format({"bold": True}))
        for row, mistake in enumerate(report.mistakes, 1):
            sheet.write_string(row, 0, mistake.text)  # `write` would take "=..." for a formula
            verdict = [mistake.label.value, mistake.said.value, mistake.label_probability, mistake.decided_by.value]
            sheet.write_row(row, 1, [*verdict, ", ".join(mistake.missed), ", ".join(mistake.invented)])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(report.mistakes), len(_ERROR_COLUMNS) - 1)
    return content.getvalue()
