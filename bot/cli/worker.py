"""`tingke worker`."""

from typing import Annotated

import typer

from bot.cli.logs import set_up_logging
from bot.errors import OperatorError


def worker(
    queues: Annotated[str, typer.Option(help="The queues to serve, with commas between.")] = "live,ocr,bulk",
) -> None:
    """Run one Celery worker, on a GPU where there is one."""
    from bot.cli.assembly import scanner
    from bot.settings import Settings
    from workers.runner import Queue
    from workers.worker import work

    settings = Settings.load()
    set_up_logging(settings.log_level, stamped=True)
    if settings.redis_url is None:
        raise OperatorError("A worker needs TINGKE_REDIS_URL. Without Redis, `tingke serve` runs the model itself.")
    try:
        served = [Queue(name.strip()) for name in queues.split(",")]
    except ValueError:
        raise OperatorError(f"--queues takes any of {', '.join(Queue)}.") from None
    work(settings.redis_url.get_secret_value(), settings.model_source().load(), scanner(settings), served)
