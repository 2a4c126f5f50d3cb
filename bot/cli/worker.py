"""`tingke worker`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.logs import set_up_logging
from bot.errors import OperatorError


def worker(
    queues: Annotated[str, typer.Option(help="The queues to serve, with commas between.")] = "live,ocr,bulk",
    alive: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Touched every 2 s while Redis answers, for a health check.")
    ] = None,
) -> None:
    """Run one Celery worker, on a GPU where there is one."""
    from bot.cli.assembly import analyser, checked_redis_url, scanner
    from bot.settings import Settings
    from workers.runner import Queue
    from workers.worker import work

    settings = Settings.load()
    set_up_logging(settings.log_level, stamped=True)
    if settings.redis_url is None:
        raise OperatorError("A worker needs TINGKE_REDIS_URL. Without Redis, `tingke serve` runs the model itself.")
    try:
        served = [Queue(name.strip().lower()) for name in queues.split(",")]
    except ValueError:
        raise OperatorError(f"--queues takes any of {', '.join(Queue)}.") from None
    if alive and not alive.parent.is_dir():
        raise OperatorError(f"--alive: there is no folder {alive.parent}.")
    raise typer.Exit(work(checked_redis_url(settings.redis_url), analyser(settings), scanner(settings), served, alive))
