"""A ledger of format 2 that has seen follow-ups, corrections, a removed chat and weaker masking becomes format 3."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.domain.parts import text_key
from bot.ledger.database import LEDGER_FILE
from tests.bot.stepped import SteppedBot
from tests.harness import csv_of

STORED = Path(__file__).with_name("ledger-2-busy.sqlite3")
ALICE, BOB = "1001", "1002"
KILLED_MIDWAY = """
import os, pathlib, sys
from bot.ledger.database import Ledger
from bot.ledger.migrations.third import reviews
run, scripts = reviews._run, []
def run_and_die(database, script):
    run(database, script)
    scripts.append(script)
    if len(scripts) == 2:  # the old tables have just been dropped
        os._exit(9)
reviews._run = run_and_die
Ledger(pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def home(tmp_path):
    shutil.copy(STORED, tmp_path / LEDGER_FILE)
    return tmp_path


@pytest.fixture
def shop(home):
    bot = SteppedBot(home)
    bot.clock.set("2026-03-15 12:05")
    yield bot
    bot.ledger.close()


def test_old_text_is_masked_by_todays_rules_and_its_quotes_follow(shop):
    review = shop.stored()[1]
    assert [opinion.quote(review.text) for opinion in review.verdict.opinions] == ["烂了", "箱子也破了"]
    assert [opinion.quote(review.text) for opinion in review.analysis.opinions] == ["烂了"]
    assert review.handled
    on_disk = b"".join(path.read_bytes() for path in shop.home.iterdir() if path.is_file())
    assert not any(secret.encode() in on_disk for secret in ("王小明", "13812345678"))


def test_its_exports_come_again_and_add_only_what_they_know(shop):
    before = [review.text for review in shop.stored()]
    header = ("评价ID", "订单号", "评价时间", "商品", "评价内容", "追评")
    rows = [
        ("100001", "69120001", "2026-03-01", "苹果", "好吃", ""),
        ("100002", "69120002", "2026-03-01", "苹果", "好吃", "后来烂了"),
    ]
    shop.upload(ALICE, csv_of(header, *reversed(rows)))
    rows = [("2026-03-03", "不错", "里面有虫"), *[("2026-03-02 09:30", "很甜", "")] * 2]
    shop.upload(ALICE, csv_of(("评价时间", "评价内容", "追评"), *rows))
    shop.upload(ALICE, "挺好\n一般\n还行".encode())
    assert [review.text for review in shop.stored()] == before
    assert [review.order for review in shop.stored()[2:4]] == ["69120001", "69120002"]


def test_a_follow_up_from_before_can_be_undone_and_members_keep_their_own(shop):
    assert shop.stored()[10].correction is None
    assert "收回了 1 条追评" in shop.say(BOB, "/undo")
    assert shop.stored()[10].text == "刚收到"
    assert "橙子烂了" in shop.say(BOB, "/complaints 2")
    assert "你提交的评价里没有" in shop.say(BOB, "/complaints 3")


def test_a_removed_chats_review_outlives_the_undoing_of_a_copy(shop):
    text = shop.stored()[0].text
    assert "不重复计数" in shop.say(ALICE, text)
    shop.say(ALICE, "/undo")
    assert shop.stored()[0].text == text


def test_a_kill_in_the_middle_loses_nothing(home):
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, home], check=False).returncode == 9
    with closing(sqlite3.connect(home / LEDGER_FILE)) as killed, closing(sqlite3.connect(STORED)) as original:
        assert list(killed.iterdump()) == list(original.iterdump())
    bot = SteppedBot(home)
    assert len(bot.stored()) == 11
    with bot.ledger.read() as tx:
        assert tx.sql.exec_driver_sql("PRAGMA foreign_key_check").all() == []
    bot.ledger.close()


def test_a_follow_up_that_came_in_its_reviews_row_is_told_from_the_text(home):
    text = "收到的时候看着很新鲜个头也大包装特别严实"
    with closing(sqlite3.connect(home / LEDGER_FILE)) as old, old:
        old.execute("UPDATE reviews SET text = ?, likeness = ? WHERE id = 10", (f"{text}\n里面烂了", text_key(text)))
    shop = SteppedBot(home)
    before = shop.stored()
    shop.upload(ALICE, csv_of(["评价内容"], [text]))
    assert [review.text for review in shop.stored()] == [review.text for review in before]
    assert [review.follow_up_start for review in before if text in review.text] == [len(text) + 1]
    shop.ledger.close()
