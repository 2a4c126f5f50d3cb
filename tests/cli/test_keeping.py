"""`tingke backup`, `restore`, `export` and `invite`, and the slips that would cost a ledger."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import lock
from bot.cli.app import app
from bot.cli.checks import examine
from bot.errors import OperatorError
from bot.ledger.database import LEDGER_FILE, Ledger

STORED = Path(__file__).parents[1] / "stored" / "ledger-1.sqlite3"
LOG = f"{LEDGER_FILE}-wal"


def tingke(*arguments, typed=None):
    done = CliRunner().invoke(app, [str(argument) for argument in arguments], input=typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    shutil.copyfile(STORED, home / LEDGER_FILE)
    Ledger(home).close()
    monkeypatch.setenv("TINGKE_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture
def copy(home):
    return Path(tingke("backup").stdout.strip())


@pytest.fixture
def crashed(home, copy):
    """After the backup, every review's text changes, and the bot dies with that in its log alone."""
    with closing(sqlite3.connect(home / LEDGER_FILE, isolation_level=None)) as database:
        database.execute("UPDATE reviews SET text = text || '（后来）'")
        left = {name: (home / name).read_bytes() for name in (LEDGER_FILE, LOG)}
    for name, content in left.items():
        (home / name).write_bytes(content)


def test_a_restore_sets_a_crashed_ledger_aside_whole(home, copy, crashed, monkeypatch):
    said = tingke("restore", copy).stdout
    restored = tingke("export").stdout
    (aside,) = home.glob("replaced-*")
    assert str(aside) in said
    assert "No earlier ledger" not in said
    assert stat.S_IMODE((home / LEDGER_FILE).stat().st_mode) == 0o600
    monkeypatch.setenv("TINGKE_HOME", str(aside))
    assert tingke("export").stdout.replace("（后来）", "") == restored != tingke("export").stdout


def test_a_new_machine_is_restored_from_standard_input(copy, tmp_path, monkeypatch):
    exported = tingke("export").stdout
    monkeypatch.setenv("TINGKE_HOME", str(tmp_path / "new" / "home"))
    assert "No earlier ledger" in tingke("restore", "-", typed=copy.read_bytes()).stdout
    assert tingke("export").stdout == exported != ""


@pytest.mark.parametrize("command", ["export", "backup"])
def test_a_copy_put_beside_another_ledgers_log_is_refused_untouched(home, copy, crashed, command):
    shutil.copyfile(copy, home / LEDGER_FILE)
    before = contents(home)
    with pytest.raises(OperatorError, match="tingke restore"):
        tingke(command)
    assert contents(home) == before


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda copy: copy.write_bytes(b""), "not a whole copy"),
        (lambda copy: copy.write_text('{"text": "an export"}\n' * 99), "not a whole copy"),
        (lambda copy: os.truncate(copy, copy.stat().st_size // 2), "not a whole copy"),
        (lambda copy: change(copy, "DROP TABLE alembic_version"), "not a whole copy"),
        (lambda copy: change(copy, "UPDATE alembic_version SET version_num = 'later'"), "newer tingke"),
    ],
)
def test_what_is_no_fit_copy_changes_nothing(home, copy, spoil, said):
    before = contents(home)
    spoil(copy)
    with pytest.raises(OperatorError, match=said):
        tingke("restore", copy)
    assert contents(home) == before


@pytest.mark.parametrize("role", ["serve", "chat"])
def test_nothing_is_restored_under_a_running_bot(home, copy, role):
    before = contents(home)
    with lock.exclusive(home, role), pytest.raises(OperatorError, match=f"tingke {role}.*Stop it"):
        tingke("restore", copy)
    assert contents(home) == before


@pytest.mark.parametrize("role", ["serve", "chat"])
@pytest.mark.parametrize("command", ["invite", "export", "retry"])
def test_no_command_migrates_the_ledger_of_an_older_bot_that_is_running(home, role, command):
    with lock.exclusive(home, role):
        tingke(command)
        shutil.copyfile(STORED, home / LEDGER_FILE)
        with pytest.raises(OperatorError, match="older tingke is running"):
            tingke(command)
        assert "older tingke is running" in next(found.message for found in examine(1) if found.part == "ledger")
    tingke(command)


def test_a_command_that_migrates_says_so(home, caplog):
    shutil.copyfile(STORED, home / LEDGER_FILE)
    tingke("export")
    assert "new format" in caplog.text


def test_a_role_without_a_shop_lists_the_shops_and_opens_none(home):
    with pytest.raises(OperatorError, match=r"--shop NUMBER.\n  1: \w.* \(\w+\)"):
        tingke("invite", "--admin")


def test_a_backup_goes_into_a_new_folder_and_over_no_file(home, tmp_path):
    copy = Path(tingke("backup", "backups/").stdout.strip())
    assert list(Path("backups").iterdir()) == [copy]
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    with pytest.raises(OperatorError, match="exists"):
        tingke("backup", copy)


def test_a_backup_keeps_the_ledgers_format(home):
    change(home / LEDGER_FILE, "UPDATE alembic_version SET version_num = 'another'")
    with closing(sqlite3.connect(tingke("backup").stdout.strip())) as copy:
        assert copy.execute("SELECT version_num FROM alembic_version").fetchall() == [("another",)]


@pytest.mark.parametrize("command", [("backup", "backups/"), ("export",)])
def test_a_damaged_ledger_is_named_and_leaves_no_backup(home, command):
    with closing(sqlite3.connect(home / LEDGER_FILE)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'reviews'").fetchone()
    with (home / LEDGER_FILE).open("r+b") as ledger:
        ledger.seek((page - 1) * 4096)
        ledger.write(b"\xff" * 4096)
    with pytest.raises(OperatorError, match="malformed"):
        tingke(*command)
    assert not list(Path().glob("backups/*"))


def test_a_command_in_the_wrong_home_says_so(home, tmp_path, monkeypatch):
    assert tingke("invite").stderr == ""
    with pytest.raises(OperatorError, match="no shop 7"):
        tingke("export", "--shop", 7)
    monkeypatch.setenv("TINGKE_HOME", str(elsewhere := tmp_path / "elsewhere"))
    assert str(elsewhere) in tingke("export").stderr
    assert not elsewhere.exists()
    invited = tingke("invite")
    assert str(elsewhere) in invited.stderr
    assert invited.stdout.strip().isalnum()
