import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import OperatorError
from bot.ledger.database import LEDGER_FILE, Ledger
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
