"""Logging that keeps reviews and secrets out."""

import logging
import sys
import threading
import traceback
from types import TracebackType

_OURS = ("bot", "workers", "models", "lexicons")

ExceptionInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _Discreet(logging.Formatter):
    def formatException(self, ei: ExceptionInfo) -> str:  # noqa: N802
        """Where it happened, and its type. Its message might quote a review or a URL with a token."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        return super().format(record)


def set_up_logging(level: str, *, stamped: bool) -> None:
    """Libraries log requests and messages below WARNING, so the level is for our own loggers alone."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s" if stamped else "%(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(level.upper())
    threading.excepthook = _log_crash


def _log_crash(crash: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A thread failed", exc_info=crash.exc_value)
