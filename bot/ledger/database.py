"""Opens the ledger, and runs transactions on it."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import cast

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError, OperationalError

from bot.errors import OperatorError

log = logging.getLogger(__name__)

Clock = Callable[[], float]
LEDGER_FILE = "ledger.sqlite3"
_BUSY_SECONDS = 30

# A full disk or a lock held too long: the same transaction may well succeed later.
LedgerBusy = OperationalError


class Work(Enum):
    """What a transaction can leave for the service's loops."""

    JOBS = auto()
    UPLOADS = auto()
    ANSWERS = auto()
    REQUESTS = auto()
    OUTBOX = auto()
    SCRUB = auto()
    LESSONS = auto()


@dataclass(frozen=True, slots=True)
class Tx:
    """A transaction, and the one moment at which all of it happens."""

    sql: Connection
    now: float
    left: set[Work] = field(default_factory=set)


class Ledger:
    def __init__(self, home: Path, clock: Clock = time.time) -> None:
        self.home = home
        self.clock = clock
        self.on_work: Callable[[Work], None] = lambda _: None
        self.is_writable = True
        self.deletions = 0  # a reply worded from a view older than the last deletion might quote what is gone
        self._is_open = False
        self._path = home / LEDGER_FILE
        self._writing = threading.Lock()  # SQLite's own wait for its lock sleeps in steps of many milliseconds
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)),
            hide_parameters=True,
            pool_size=16,
            max_overflow=-1,
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
        )
        event.listen(self._engine, "connect", _configure)
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            self._migrate()
            self._is_open = True
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror
            raise OperatorError(f"Cannot open the ledger in TINGKE_HOME ({home}): {cause}.") from error

    @contextmanager
    def read(self) -> Iterator[Tx]:
        """One unchanging view, which holds up no writer."""
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield Tx(connection, self.clock())

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[Tx]:
        """`durable` survives a power cut too. Only what cannot be done again needs to pay for that."""
        try:
            with self._writing, self._engine.connect() as connection:
                connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                tx = Tx(connection, self.clock())
                changes = _changes(connection)
                yield tx
                connection.commit()
                if not self.is_writable and _changes(connection) > changes:  # one that wrote nothing proves nothing
                    log.info("TINGKE_HOME can be written again.")
                    self.is_writable = True
                self.deletions += Work.SCRUB in tx.left
        except (LedgerBusy, OSError) as error:
            if self.is_writable and self._is_open:
                cause = error.orig if isinstance(error, LedgerBusy) else error.strerror
                log.error("Cannot write to TINGKE_HOME (%s). Messages wait until that is mended.", cause)
            self.is_writable = False
            raise
        for work in tx.left:
            self.on_work(work)

    def rewrite(self) -> None:
        """secure_delete misses the copies left behind when pages were split, and this does not."""
        with self._writing, self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")

    def empty_log(self) -> bool:
        """The write-ahead log holds old pages too. False while a reader is in the way, who is not waited for."""
        with self._writing, self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 20")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * _BUSY_SECONDS}")

    def is_sound(self) -> bool:
        try:
            with self.read() as tx:
                return bool(tx.sql.exec_driver_sql("PRAGMA quick_check").scalar() == "ok")
        except DBAPIError:
            return False

    def back_up(self, target: Path) -> None:
        try:
            target.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise OperatorError(f"Cannot write {target}: {error.strerror}.") from error
        try:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM INTO ?", (str(target.resolve()),))
        except DBAPIError as error:
            target.unlink()
            raise OperatorError(f"Cannot write {target}: {error.orig}.") from error

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "bot.ledger:migrations")
        scripts = ScriptDirectory.from_config(config)
        with self.read() as tx:
            found = MigrationContext.configure(tx.sql).get_current_revision()
        if found and found not in {script.revision for script in scripts.walk_revisions()}:
            self.close()
            raise OperatorError(f"The ledger in {self.home} was written by a newer tingke. Upgrade tingke to open it.")
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if found != scripts.get_current_head():
            with self.write(durable=True) as tx:
                config.attributes["connection"] = tx.sql
                command.upgrade(config, "head")


def _changes(connection: Connection) -> int:
    return cast("sqlite3.Connection", connection.connection.dbapi_connection).total_changes


def _configure(connection: sqlite3.Connection, _: object) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute("PRAGMA foreign_keys = ON")
        cursor.execute("PRAGMA secure_delete = ON")
