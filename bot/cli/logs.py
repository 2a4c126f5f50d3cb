"""Logging that keeps reviews and secrets out."""

import logging
import re
import sys
import threading
import traceback
from types import TracebackType

log = logging.getLogger(__name__)

_OURS = ("bot", "workers", "models", "lexicons")

ExceptionInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _RedactingFormatter(logging.Formatter):
    def formatException(self, ei: ExceptionInfo) -> str:  # noqa: N802
        """Gives an exception's traceback and type. Its message might quote a review, or a URL with a token."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        return super().format(record)


def set_up_logging(level: str, *, stamped: bool) -> None:
    """Logs to standard error. `stamped` is for a long-running process, whose output is kept.

    The level is for our own loggers alone, since libraries log requests and messages below WARNING.
    """
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(message)s" if stamped else "%(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(level.upper())
    logging.getLogger("asyncio").addFilter(_drop_details)
    threading.excepthook = lambda crash: log.error("A thread failed", exc_info=crash.exc_value)
    if stamped:
        sys.excepthook = lambda _, error, __: log.critical("This process ends after an error", exc_info=error)


def _drop_details(record: logging.LogRecord) -> bool:
    """Cuts asyncio's message short. It goes on to print a failed task's exception, or a callback's arguments."""
    record.msg, record.args = re.split(r"[\n(]", record.getMessage())[0], ()
    return True
