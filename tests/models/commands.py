"""`tingke train` and `tingke evaluate`, without the rest of the command line."""

import typer

from bot.cli.evaluate import evaluate
from bot.cli.train import train

app = typer.Typer()
app.command()(train)
app.command()(evaluate)
