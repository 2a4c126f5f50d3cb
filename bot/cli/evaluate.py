"""`tingke evaluate`: judges a model by a labelled file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer


def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Labelled reviews: CSV, xlsx or JSON Lines.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="Also save figures, pictures and all errors."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The model to judge.", show_default="the one that is served")
    ] = None,
) -> None:
    """Measure a model on labelled reviews that it has not learned from."""
    from rich.console import Console

    from bot.intake.labelled.files import read_examples
    from bot.settings import Settings
    from models.evaluation.report import judge
    from models.evaluation.tables import tables

    source = Settings.load().model_source()
    examples = read_examples([file])
    cascade = replace(source, folder=model or source.folder).load()
    with Console(stderr=True).status(f"Analysing {len(examples):,} reviews"):
        report = judge(cascade, examples)
    Console(highlight=False).print(*tables(report), sep="\n")
    if output:
        from models.evaluation.files import write_report

        write_report(report, output)
        typer.echo(f"The figures, the pictures and all {len(report.mistakes):,} errors are in {output}.")
