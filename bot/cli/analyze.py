"""`tingke analyze`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.logs import set_up_logging
from bot.errors import OperatorError


def analyze(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Tables, text, JSON Lines or screenshots; - is standard input.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A review, or a pasted list. May be repeated.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines in place of a table.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write an .xlsx workbook.")] = None,
    column: Annotated[str | None, typer.Option(help="The review column's header, letter or position.")] = None,
) -> None:
    """Analyse files, standard input or --text. Nothing is stored."""
    from bot.cli import presenting
    from bot.cli.assembly import analyser, default_voice, scanner
    from bot.cli.sources import STANDARD_INPUT, Sources, judged
    from bot.settings import Settings

    settings = Settings.load()
    set_up_logging("warning", stamped=False)
    if not (files or text) and sys.stdin.isatty():
        raise OperatorError("Name a file, pipe reviews in, or give --text.")
    if output:
        _check_output(output, files or [])
    voice = default_voice(settings)
    sources = Sources(voice, lambda: scanner(settings), column)
    drafts = sources.read(files or ([] if text else [STANDARD_INPUT]), text or [])
    if drafts:
        rows = judged(drafts, analyser(settings), voice, show_progress=not as_json or not sys.stdout.isatty())
        if as_json:
            rows = presenting.printed_as_json(rows)
        if output:
            presenting.save_workbook(rows, voice, output)
        elif as_json:
            list(rows)
        else:
            presenting.print_table(rows, voice)
    if sources.failed:
        raise typer.Exit(1)


def _check_output(output: Path, files: list[Path]) -> None:
    """Refuses a path that cannot be written, before any work is done."""
    if output.suffix.lower() != ".xlsx":
        raise OperatorError("-o writes a workbook, so its name must end in .xlsx. For JSON Lines: --json > FILE")
    if not output.parent.is_dir() or output.is_dir():
        raise OperatorError(f"Cannot write {output}: its folder does not exist, or it is one.")
    if output.exists() and any(file.exists() and file.samefile(output) for file in files):
        raise OperatorError(f"{output} is one of the inputs. Give the result another name.")
