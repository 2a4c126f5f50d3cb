"""`tingke analyze`, `chat` and `export`, run as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.chat.replies.voice import Language, catalogue
from tests.harness import sheet

TINGKE = Path(sys.executable).with_name("tingke")


@pytest.fixture
def tingke(tmp_path, shipped):
    def run(*arguments, typed="", status=0, **settings):
        environment = os.environ | {"TINGKE_HOME": str(tmp_path / "home"), "COLUMNS": "160"} | settings
        done = subprocess.run(
            [TINGKE, *arguments],
            input=typed,
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done

    return run


def rows_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_every_row_of_json_lines_is_answered_under_its_own_id(tingke, tmp_path):
    texts = {
        "a1": "物流挺快，可是烂了三个",
        7: "😀👍芒果爛了一半",
        "empty": "",
        "latin": "good",
        "long": "甜" * 5001,
        "again": "物流挺快，可是烂了三个",
    }
    given = "\n".join(json.dumps({"id": key, "text": text}) for key, text in texts.items())
    rows = rows_of(tingke("analyze", "--json", typed=given))
    assert [(row["id"], row["text"]) for row in rows] == list(texts.items())
    assert list(rows[0]) == [
        "id",
        "text",
        "sentiment",
        "probabilities",
        "decided_by",
        "model",
        "opinions",
        "maybe_unsafe",
    ]
    assert [(o["attribute"], o["polarity"]) for o in rows[0]["opinions"]] == [
        ("delivery", "praise"),
        ("freshness", "complaint"),
    ]
    (opinion,) = rows[1]["opinions"]
    assert "爛" in opinion["quote"] == rows[1]["text"][opinion["start"] : opinion["end"]]
    assert [(row["sentiment"], row["opinions"], bool(row["error"])) for row in rows[2:5]] == [(None, [], True)] * 3
    assert not (tmp_path / "home").exists()


def test_a_bad_file_is_named_and_the_others_are_still_answered(tingke, tmp_path):
    (tmp_path / "good.csv").write_text("日期,评价内容\n2026/3/1,=很甜\n2026/3/2,系统默认好评\n", encoding="gbk")
    (tmp_path / "bad.xlsx").write_bytes(b"PK\x03\x04" + bytes(64))
    done = tingke("analyze", "bad.xlsx", "gone.csv", "good.csv", "-o", "result.xlsx", status=1)
    assert [line.split(":")[1].strip() for line in done.stderr.splitlines()[:2]] == ["bad.xlsx", "gone.csv"]
    assert [row[5:7] for row in sheet((tmp_path / "result.xlsx").read_bytes())[1:]] == [["=很甜", "好评"]]


def test_the_table_shows_a_buyers_markup_and_no_control_characters(tingke):
    shown = tingke("analyze", "--text", "[bold]太酸了\x1b[2J", "--text", "1. 很甜\n2. 快递太慢").stdout
    assert "[bold]太酸了[2J" in shown
    assert "好评 1 条 · 中评 0 条 · 差评 2 条" in shown


def test_a_piped_chat_is_answered_in_order_and_kept(tingke, tmp_path):
    (tmp_path / "my reviews.txt").write_text("很甜\n好吃", encoding="utf-16")
    for ours in ("bot", "models"):  # a user's folders of these names must not stand in for ours
        (tmp_path / ours).mkdir()
        (tmp_path / ours / "__init__.py").write_text("raise SystemExit('shadowed')")
    shown = tingke("chat", typed="橘子烂了一小半\n/file my reviews.txt 商品：橙子\n/file gone.csv\n/summary\n").stdout
    marks = ["🔴 差评 #1", "读到 2 条评价", "读不了文件 gone.csv", "已提交 3 条", "汇总图.png"]
    assert sorted(marks, key=shown.index) == marks
    assert (tmp_path / "tingke-files" / "汇总图.png").read_bytes().startswith(b"\x89PNG")
    exported = rows_of(tingke("export", "--json"))
    assert [(row["number"], row["sentiment"], row["product"]) for row in exported] == [
        (1, "negative", None),
        (2, "positive", "橙子"),
        (3, "positive", "橙子"),
    ]


def test_temporary_files_stay_in_the_ledgers_folder_and_outlive_no_restart(tingke, tmp_path):
    left_by_a_kill, elsewhere = tmp_path / "home" / "chat.tmp" / "rows", tmp_path / "system"
    left_by_a_kill.parent.mkdir(parents=True)
    left_by_a_kill.write_text("橘子烂了", encoding="utf-8")
    elsewhere.mkdir()
    os.utime(elsewhere, (0, 0))
    assert ".xlsx" in tingke("chat", typed="橘子烂了一小半\n/export\n", TMPDIR=str(elsewhere)).stdout
    assert not left_by_a_kill.exists()
    assert elsewhere.stat().st_mtime == 0  # no file was made there, even for a moment


def test_help_loads_no_model(tingke):
    imported = tingke("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    packages = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "typer" in packages
    assert packages.isdisjoint({"torch", "onnxruntime", "matplotlib", "sqlalchemy", "celery", "scipy"})


def test_chat_ends_quietly_when_its_reader_does(tingke, tmp_path):
    environment = os.environ | {"TINGKE_HOME": str(tmp_path / "home")}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([TINGKE, "chat"], env=environment, cwd=tmp_path, **pipes) as chat:
        chat.stdout.close()
        chat.stdin.write("帮助\n帮助\n".encode())
        chat.stdin.flush()
        chat.wait(120)  # though its input is still open
        assert chat.stderr.read() == b""
    assert tingke("chat").stdout == ""  # nothing was left over for the next run


def test_the_demonstration_shop_answers_the_questions_that_it_suggests_and_stores_nothing(tingke):
    chinese = catalogue(Language.CHINESE)
    suggested = chinese["terminal.demo"].splitlines()[1:-1]
    shown = tingke("chat", "--demo", typed="\n".join([*suggested, ""])).stdout
    assert "冻伤化冻：集中在 云雀 × 东北" in shown
    assert "确实少了" in shown
    assert "📝 待办" in shown
    assert "评价周报" in shown
    assert chinese["request.if_a_review"] not in shown
    assert "#1\n" in tingke("chat", typed="橘子烂了一小半\n").stdout
