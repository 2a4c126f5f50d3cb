"""One `tingke serve`, and one `tingke chat`, to a ledger. The system frees the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import OperatorError

_PATIENCE_SECONDS = 0.5  # `is_running` holds the lock for an instant


@contextmanager
def alone(home: Path, role: str) -> Iterator[None]:
    with ExitStack() as held:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(_lock(home, role).acquire(_PATIENCE_SECONDS))
        except Timeout:
            raise OperatorError(f"Another `tingke {role}` is running on TINGKE_HOME ({home}). Stop it first.") from None
        except OSError as error:
            raise OperatorError(f"Cannot use TINGKE_HOME ({home}): {error.strerror}.") from None
        yield


def is_running(home: Path, role: str) -> bool:
    """Also where the lock cannot be looked at: it may be another user's."""
    lock = _lock(home, role)
    try:
        if Path(lock.lock_file).exists():  # one made by another user would shut the bot out
            with lock.acquire(blocking=False):
                pass
    except OSError:
        return True
    return False


def _lock(home: Path, role: str) -> FileLock:
    return FileLock(home / f"{role}.lock")
