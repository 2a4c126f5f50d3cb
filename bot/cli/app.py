"""The `tingke` command. Each sub-command imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from bot.adapters.contract import Misconfigured
from bot.cli import analyze, doctor, evaluate, fetch, ledger, lexicon, serve, train, worker
from bot.errors import OperatorError
from lexicons.errors import LexiconError
from models.errors import ModelError

# EX_CONFIG. A supervisor must not try again: WeCom bans an address that keeps giving a wrong secret.
_REFUSED_BY_PLATFORM = 78

app = typer.Typer(
    help="Tells merchants what their Chinese customer reviews say. Settings come from TINGKE_* variables or .env.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

for panel, commands in {
    "Use": (serve.chat, analyze.analyze),
    "Run": (serve.serve, worker.worker, ledger.invite, ledger.retry, doctor.doctor, fetch.fetch),
    "Keep": (ledger.export, ledger.backup, ledger.restore),
    "Make a model": (train.train, evaluate.evaluate),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(lexicon.app, name="lexicon", rich_help_panel="Make a model")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tingke {version('tingke')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # JSON is UTF-8, whatever the locale
    try:
        app()
    except Misconfigured as error:
        print(f"tingke: {error}", file=sys.stderr)
        sys.exit(_REFUSED_BY_PLATFORM)
    except (OperatorError, ModelError, LexiconError) as error:
        sys.exit(f"tingke: {error}")
    except BrokenPipeError:  # `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
