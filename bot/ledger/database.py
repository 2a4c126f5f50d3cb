"""Opens the ledger, and runs transactions on it."""

import errno
import logging
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import cast

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, ColumnDefault, Connection, ExceptionContext, Table, create_engine, event
from sqlalchemy.exc import DBAPIError, OperationalError, ProgrammingError

from bot.errors import OperatorError

log = logging.getLogger(__name__)

Clock = Callable[[], float]
LEDGER_FILE = "ledger.sqlite3"
BUSY_SECONDS = 30
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_BYTES_IN_USE = (
    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)


class LedgerBusy(OperatorError):
    """A full disk, or a lock held too long. What failed with this is tried again, and is nobody's fault."""

    def __init__(self, home: Path, error: OSError | DBAPIError) -> None:
        super().__init__(f"Cannot use the ledger in TINGKE_HOME ({home}): {_cause(error)}.")


class Work(Enum):
    """What a transaction can leave for the service's loops."""

    JOBS = auto()
    UPLOADS = auto()
    ANSWERS = auto()
    REQUESTS = auto()
    OUTBOX = auto()
    SCRUB = auto()
    NOTICES = auto()
    TERM_CHANGES = auto()


@dataclass(frozen=True, slots=True)
class Tx:
    """A transaction, and the one moment at which all of it happens."""

    sql: Connection
    now: float
    left: set[Work] = field(default_factory=set)


class Ledger:
    def __init__(self, home: Path, clock: Clock = time.time, *, may_migrate: bool = True) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise OperatorError(f"tingke needs a Python with SQLite 3.35 or later, not {sqlite3.sqlite_version}.")
        self.home = home
        self.clock = clock
        self.on_work: Callable[[Work], None] = lambda _: None
        self.is_writable = True
        self.scrubs_promised = 0  # a reply worded from a view older than the last one might quote what is gone
        self._is_open = self._has_failed_to_rewrite = False
        self._path = home / LEDGER_FILE
        self._thread_lock = threading.Lock()  # SQLite's own wait for its lock sleeps in steps of many milliseconds
        # Before 3.51.3, SQLite can damage a file to which two processes write and checkpoint at once.
        self._process_lock = FileLock(home / "write.lock", BUSY_SECONDS, mode=0o600)
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)),
            hide_parameters=True,
            pool_size=16,
            max_overflow=-1,
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "handle_error", _tell_mistakes_from_faults)
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            refuse_stray_log(self._path)
            self._migrate(may_migrate)
            self._keep_scratch_at_home()
            self._is_open = True
        except (OSError, DBAPIError) as error:
            raise OperatorError(f"Cannot open the ledger in TINGKE_HOME ({home}): {_cause(error)}.") from error

    @contextmanager
    def read(self) -> Iterator[Tx]:
        """Opens one unchanging view, which holds up no writer."""
        with self._connected() as connection:
            connection.exec_driver_sql("BEGIN")
            yield Tx(connection, self.clock())

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[Tx]:
        """Opens a transaction that may write.

        `durable` survives a power cut too. Only what cannot be done again needs to pay for that.
        """
        try:
            with self._writer() as connection:
                connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                tx = Tx(connection, self.clock())
                changes = _changes(connection)
                yield tx
                connection.commit()
                if not self.is_writable and _changes(connection) > changes:  # one that wrote nothing proves nothing
                    log.info("TINGKE_HOME can be written again.")
                    self.is_writable = True
                self.scrubs_promised += Work.SCRUB in tx.left
        except (OperationalError, OSError) as error:
            if self.is_writable and self._is_open:
                log.error("Cannot write to TINGKE_HOME (%s). Messages wait until that is mended.", _cause(error))
            self.is_writable = False
            raise LedgerBusy(self.home, error) from error
        for work in tx.left:
            self.on_work(work)

    def rewrite(self) -> None:
        """Rewrites the file without deleted text. secure_delete alone misses copies left when pages were split."""
        try:
            with self._writer() as connection:
                # It writes a scratch copy, and another to the log. A try that must fail would fill the disk first.
                if shutil.disk_usage(self.home).free < 2 * connection.exec_driver_sql(_BYTES_IN_USE).scalar_one():
                    raise OSError(errno.ENOSPC, "it needs twice its size free")
                connection.exec_driver_sql("VACUUM")
        except (OperationalError, OSError) as error:
            if not self._has_failed_to_rewrite:
                log.error("Cannot rewrite the ledger (%s). /forget is answered once that is mended.", _cause(error))
            self._has_failed_to_rewrite = True
            raise LedgerBusy(self.home, error) from error
        self._has_failed_to_rewrite = False

    def empty_log(self) -> bool:
        """Empties the write-ahead log, which holds old pages too. Returns False at once if a reader is in the way."""
        with self._thread_lock, self._process_lock, self._connected() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 20")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")

    def is_sound(self) -> bool:
        try:
            with self.read() as tx:
                return bool(tx.sql.exec_driver_sql("PRAGMA quick_check").scalar() == "ok")
        except (LedgerBusy, DBAPIError):
            return False

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _writer(self) -> Iterator[Connection]:
        with self._thread_lock, self._process_lock, self._engine.connect() as connection:
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except OperationalError as error:
            raise LedgerBusy(self.home, error) from error

    def _migrate(self, may_migrate: bool) -> None:
        config = _migrations()
        with self.read() as tx:
            found = MigrationContext.configure(tx.sql).get_current_revision()
        if found and found not in known_formats():
            self.close()
            raise OperatorError(f"The ledger in {self.home} was written by a newer tingke. Upgrade tingke to open it.")
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if found != ScriptDirectory.from_config(config).get_current_head():
            if found and not may_migrate:
                self.close()
                raise OperatorError(f"An older tingke is running on the ledger in {self.home}. Stop it first.")
            if found:
                log.warning("The ledger is being brought to a new format. A million reviews take a few minutes.")
            with self._writer() as connection:
                connection.detach()  # its settings suit no other work
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")  # or replacing a table would empty others
                connection.exec_driver_sql("PRAGMA cache_size = -200000")
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # one transaction, so a kill leaves the old format whole
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                connection.commit()
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _keep_scratch_at_home(self) -> None:
        """Puts SQLite's temporary files beside the ledger.

        Otherwise VACUUM copies every review to the system's temporary folder, which may be small, or on another disk.
        """
        folder = str(self.home.absolute()).replace("'", "''")
        with self._engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA temp_store_directory = '{folder}'")


def insert_many(tx: Tx, table: Table, rows: Sequence[Mapping[str, object]], **shared: object) -> None:
    """Inserts rows that have the same keys in the same order, without SQLAlchemy's slow work on each parameter."""
    if not rows:
        return
    defaults = {column.name: column.default.arg for column in table.c if isinstance(column.default, ColumnDefault)}
    columns: dict[str, Sequence[object]] = {name: [value] * len(rows) for name, value in (defaults | shared).items()}
    columns |= zip(rows[0], zip(*(row.values() for row in rows), strict=True), strict=True)
    for name, values in list(columns.items()):  # sqlite3 takes five times as long to bind None or a bool as an int
        if values[0] is None and values.count(None) == len(values):
            del columns[name]
        elif isinstance(values[0], bool):
            columns[name] = [1 if value else 0 for value in values]
    statement = f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    tx.sql.exec_driver_sql(statement, list(zip(*columns.values(), strict=True)))


def next_id(tx: Tx, table: Table) -> int:
    """The first id that the table has never used, for rows that must know their ids before they are inserted."""
    used = tx.sql.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table.name,)).scalar()
    return int(used or 0) + 1


def known_formats() -> set[str]:
    return {script.revision for script in ScriptDirectory.from_config(_migrations()).walk_revisions()}


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", "bot.ledger:migrations")
    return config


def refuse_stray_log(path: Path) -> None:
    """Raises OperatorError where a backup has been copied beside another ledger's write-ahead log.

    SQLite replays any log of the right name. A backup's header says that it has never had one. Call it before
    connecting: closing any file drops all of the process's locks on it.
    """
    wal = path.with_name(f"{path.name}-wal")
    if wal.exists():
        with path.open("rb") as file:
            is_backup = file.read(20)[18:] == b"\1\1"  # https://sqlite.org/fileformat.html#file_format_version_numbers
        if is_backup:
            raise OperatorError(f"{wal} is left from another ledger, and would damage this one. Use `tingke restore`.")


def _tell_mistakes_from_faults(context: ExceptionContext) -> None:
    """Raises ProgrammingError for a wrong statement.

    sqlite3 raises one error for a full disk and for a statement that can never run, which must not be awaited.
    """
    if getattr(context.original_exception, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        raise ProgrammingError(context.statement, None, context.original_exception)


def _cause(error: OSError | DBAPIError) -> object:
    return error.orig if isinstance(error, DBAPIError) else error.strerror or error


def _changes(connection: Connection) -> int:
    return cast("sqlite3.Connection", connection.connection.dbapi_connection).total_changes


def _configure(connection: sqlite3.Connection, _: object) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute("PRAGMA foreign_keys = ON")
        cursor.execute("PRAGMA secure_delete = ON")
        cursor.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync leaves the data in the drive's cache
