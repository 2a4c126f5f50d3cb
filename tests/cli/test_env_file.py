"""`.env`, as people write it."""

import os
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.errors import OperatorError
from bot.settings import Settings


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loaded(text, encoding="utf-8"):
        (tmp_path / ".env").write_text(text, encoding=encoding)
        with patch.dict(os.environ):
            return Settings.load()

    monkeypatch.chdir(tmp_path)
    return loaded


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("TINGKE_HOME: /srv/tingke", "TINGKE_HOME"),
        ("TINGKE_HOME＝/srv/tingke", "TINGKE_HOME"),
        ("set TINGKE_HOME=/srv/tingke", "TINGKE_HOME"),
        ("TINKGE_HOME=/srv/tingke", "TINGKE_HOME"),
        ("TINGKE_HOME=“/srv/tingke”", "TINGKE_HOME"),
        ("TINGKE_HOME=$HOME/tingke", "TINGKE_HOME"),
        ("TINGKE_HOME=%APPDATA%/tingke", "TINGKE_HOME"),
        ("TINGKE_HOME=~tingke-data", "TINGKE_HOME"),
        ('TINGKE_TELEGRAM_TOKEN="1:hunter2', "TINGKE_TELEGRAM_TOKEN"),
        ("TINGKE_TELEGRAM_TOKEN=\nTINGKE_TELEGRAM_TOKN=1:hunter2", "TINGKE_TELEGRAM_TOKEN"),
        ("TINGKE_TOKEN=1:hunter2", "TINGKE_TELEGRAM_TOKEN"),
        ("TINGKE_REDIS=redis://:hunter2@localhost", "TINGKE_REDIS_URL"),
        ("TINGKE_MONITOR=127.0.0.1:0", "TINGKE_MONITOR"),
    ],
)
def test_a_line_that_would_be_lost_or_misread_stops_the_command(load, line, named):
    with pytest.raises(OperatorError, match=named) as refused:
        load(f"# ours\n{line}\n")
    assert "hunter2" not in str(refused.value)


def test_what_is_merely_untidy_or_another_programs_is_taken(load):
    lines = [
        "# TINGKE_HOME: old",
        "export TINGKE_HOME = ~/ledger  # new",
        "TINGKE_LANGUAGE='EN '",
        "TINGKE_TELEGRAM_TOKEN=' 1:x '",
        "TINGKE_MODEL",
        "TINGKE_PORT=80",
        "not ours at all",
        "JAVA_HOME=$HOME/java",
    ]
    settings = load("\r\n".join(lines), "utf-8-sig")
    assert (settings.home, settings.language) == (Path.home() / "ledger", "en")
    assert settings.telegram_token.get_secret_value() == "1:x"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_another_encoding_is_named(load, encoding):
    with pytest.raises(OperatorError, match="UTF-8"):
        load("TINGKE_WECOM_BOT_NAME=小助手", encoding)
