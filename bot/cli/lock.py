"""The locks that allow one `tingke serve` and one `tingke chat` for a ledger. A process that dies frees its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import OperatorError
from bot.ledger.database import Ledger

_ROLES = ("serve", "chat")
_TIMEOUT_SECONDS = 0.5  # `is_running` holds the lock for an instant


@contextmanager
def exclusive(home: Path, role: str) -> Iterator[None]:
    with ExitStack() as held:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(_lock(home, role).acquire(_TIMEOUT_SECONDS))
        except Timeout:
            raise OperatorError(f"Another `tingke {role}` is running on TINGKE_HOME ({home}). Stop it first.") from None
        except OSError as error:
            raise OperatorError(f"Cannot use TINGKE_HOME ({home}): {error.strerror}.") from None
        yield


def is_running(home: Path, role: str) -> bool:
    """Whether a process holds the lock. One that cannot be opened counts as held: it may be another user's."""
    lock = _lock(home, role)
    try:
        if Path(lock.lock_file).exists():  # one made by another user would shut the bot out
            with lock.acquire(blocking=False):
                pass
    except OSError:
        return True
    return False


def open_ledger(home: Path, own_role: str | None = None) -> Ledger:
    """Opens the ledger, but migrates none under a running bot: that is an older version, and would lose messages."""
    return Ledger(home, may_migrate=not any(is_running(home, role) for role in _ROLES if role != own_role))


def _lock(home: Path, role: str) -> FileLock:
    return FileLock(home / f"{role}.lock")
