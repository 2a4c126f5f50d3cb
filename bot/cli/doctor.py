"""`tingke doctor`."""

from typing import Annotated

import typer

from bot.cli.logs import set_up_logging


def doctor(
    wait: Annotated[float, typer.Option(min=0.1, metavar="SECONDS", help="How long a platform may take.")] = 30,
) -> None:
    """Check the whole set-up, and say how to mend what fails. A running bot is not disturbed."""
    from bot.cli.checks import State, examine

    set_up_logging("warning", stamped=False)
    colours = {State.OK: "green", State.NOTE: "yellow", State.FAILED: "red"}
    failed = False
    for finding in examine(wait):
        typer.echo(
            f"{typer.style(f'{finding.state:<6}', colours[finding.state])}  {finding.part:<8}  {finding.message}"
        )
        failed |= finding.state is State.FAILED
    raise typer.Exit(failed)
