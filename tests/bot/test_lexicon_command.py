import json
import re

import pytest
from typer.testing import CliRunner

from bot.cli.lexicon import app
from lexicons.errors import LexiconError

LABELLED = "评价内容,情感\n" + "真过瘾,好评\n真糟蹋,差评\n" * 5 + "倍儿脆,好评\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Holds the labelled file, and stands for the model's folder too."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TINGKE_MODEL", str(tmp_path))
    monkeypatch.setenv("TINGKE_SEGMENTER", "rjieba")
    (tmp_path / "labelled.csv").write_text(LABELLED, "gb18030")
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_build_joins_our_words_the_users_and_the_reviews(folder):
    (folder / "负面.txt").write_text("返沙\n", "utf-8")
    assert "in the 11 reviews" in run("build", "labelled.csv", "--words", "负面.txt", "-o", "mine.json")
    weights = json.loads((folder / "mine.json").read_bytes())["weights"]
    assert [weights[word] for word in ("新鲜", "脆", "返沙", "过瘾", "糟蹋")] == [0.5, 0.731, -0.5, 0.993, -0.993]
    assert "Total -0.50: negative." in run("explain", "返沙了", "--dictionary", "mine.json")


def test_explain_shows_each_word_by_the_models_dictionary():
    run("build", "labelled.csv")
    output = run("explain", "很脆，不新鮮[弱]")
    rows = [re.findall(r"[^\s│|]+", line) for line in output.splitlines() if "×" in line]
    assert rows == [
        ["脆", "+0.73", "×2", "×1", "+1.46"],
        ["新鲜", "+0.50", "×1", "×-1", "-0.50"],
        ["[弱]", "-0.50", "×1", "×1", "-0.50"],
    ]
    assert output.endswith("Total +0.46: positive.\n")
    assert run("explain", "昨天到的").endswith("the dictionary abstains.\n")


def test_explain_names_a_missing_dictionary():
    with pytest.raises(LexiconError, match=r"none\.json cannot be read"):
        run("explain", "很脆", "--dictionary", "none.json")


def test_build_does_not_write_over_its_input(folder):
    with pytest.raises(LexiconError, match="one of the inputs"):
        run("build", "labelled.csv", "-o", "./labelled.csv")
    assert (folder / "labelled.csv").read_text("gb18030") == LABELLED
