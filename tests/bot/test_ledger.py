import os
import shutil
import sqlite3
import stat
from contextlib import closing
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import ProgrammingError

from bot.errors import OperatorError
from bot.ledger.database import LEDGER_FILE, Ledger, LedgerBusy
from bot.ledger.schema import metadata


def test_the_migrations_build_the_schema(tmp_path):
    with closing(Ledger(tmp_path)) as ledger, ledger.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx.sql), metadata) == []


def test_only_its_owner_can_read_the_ledger(tmp_path):
    with closing(Ledger(tmp_path / "home")):
        assert {
            stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [*(tmp_path / "home").iterdir(), tmp_path / "home"]
        } == {0}


def test_a_ledger_from_a_newer_version_is_refused_untouched(tmp_path):
    Ledger(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / LEDGER_FILE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = 'not yet written'")
    before = (tmp_path / LEDGER_FILE).read_bytes()
    with pytest.raises(OperatorError, match="newer tingke"):
        Ledger(tmp_path)
    assert (tmp_path / LEDGER_FILE).read_bytes() == before


def test_a_file_that_is_no_ledger_is_named_and_left_alone(tmp_path):
    (tmp_path / LEDGER_FILE).write_bytes(b"something else" * 100)
    with pytest.raises(OperatorError, match="TINGKE_HOME"):
        Ledger(tmp_path)
    assert (tmp_path / LEDGER_FILE).read_bytes() == b"something else" * 100


def test_an_sqlite_that_lacks_what_we_use_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(OperatorError, match=r"SQLite 3\.35"):
        Ledger(tmp_path)


def test_a_statement_that_can_never_run_is_not_awaited_like_a_full_disk(tmp_path):
    with closing(Ledger(tmp_path)) as ledger:
        with pytest.raises(ProgrammingError, match="variable"), ledger.write() as tx:
            tx.sql.exec_driver_sql("SELECT ?99999999")
        assert ledger.is_writable


def test_a_rewrite_keeps_its_scratch_copy_in_the_ledgers_folder(tmp_path):
    home = tmp_path / "老王's"
    with closing(Ledger(home)) as ledger:
        with ledger.write() as tx:
            tx.sql.exec_driver_sql("CREATE TABLE ballast AS SELECT zeroblob(4000000)")  # more than SQLite's cache
        os.utime(home, (0, 0))
        ledger.rewrite()
        assert home.stat().st_mtime > 0  # the copy is unlinked as soon as it is made


def test_a_rewrite_without_room_is_not_begun_and_is_logged_once(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000))
    with closing(Ledger(tmp_path)) as ledger:
        for _ in range(2):
            with pytest.raises(LedgerBusy, match="twice its size"):
                ledger.rewrite()
    assert caplog.text.count("Cannot rewrite the ledger") == 1
