"""What a restored backup does not take back."""

import pytest

from bot.actions.restoring import restore
from bot.chat.requests import detection
from bot.ledger import backups, invites, members, shops
from tests.bot.stepped import SteppedBot
from tests.harness import csv_of


def back_up(shop, name="copy"):
    backups.back_up(shop.home, shop.home.parent / name)


def put_back(shop, name="copy", home=None):
    shop.ledger.close()
    copy, shop.home = shop.home.parent / name, home or shop.home
    with copy.open("rb") as file, backups.checked(file, shop.home) as draft:
        left_out = restore(draft, shop.home, copy.with_name(f"aside-{len(list(copy.parent.iterdir()))}"))
    shop.open()
    return left_out


def test_no_removed_admin_is_revived(shop):
    shop.say("alice", "/admin 2")
    back_up(shop)
    shop.say("alice", "/admin remove 2")
    put_back(shop)
    with shop.ledger.read() as tx:
        assert [member.is_admin for member in members.of_shop(tx, 1)] == [True, False]


def test_no_removed_chat_is_let_back_in_even_by_the_code_that_it_used(shop):
    with shop.ledger.write() as tx:
        code = invites.create(tx, 1, makes_admin=True)
    back_up(shop)
    shop.say("bob", f"/join {code}")
    shop.say("alice", "/settings remove 2")
    put_back(shop)
    assert "还没有加入" in shop.say("bob", "/todo")
    assert "邀请码不对" in shop.say("bob", f"/join {code}")


def test_a_deleted_shop_stays_deleted_however_often_it_is_restored(shop):
    shop.say("alice", "榴莲烂了")
    back_up(shop)
    for command in ("/forget all", "/forget all confirm"):
        shop.say("alice", command)
    for _ in range(2):
        assert (put_back(shop), shop.stored()) == ([1], [])
        assert "榴莲".encode() not in (shop.home / "ledger.sqlite3").read_bytes()
    assert "还没有加入" in shop.say("alice", "/todo")


def test_a_shop_deleted_from_another_ledger_is_not_taken_for_ours(shop, tmp_path):
    shop.say("alice", "好吃")
    back_up(shop)
    trial = SteppedBot(tmp_path / "new machine")
    trial.clock.advance(60)
    trial.join("carol")
    for command in ("/forget all", "/forget all confirm"):
        trial.say("carol", command)
    trial.ledger.close()
    assert (put_back(shop, home=trial.home), len(shop.stored())) == ([], 1)


def test_the_right_backup_after_too_old_a_one_loses_no_shop_or_chat(shop):
    back_up(shop, "old")
    shop.join("carol")
    shop.join("dave", 1)
    back_up(shop)
    for name in ("old", "copy"):
        put_back(shop, name)
    with shop.ledger.read() as tx:
        assert [len(shops.chats_of(tx, shop_id)) for shop_id in (1, 2)] == [3, 1]


def test_a_review_sent_and_forgotten_since_the_backup_stays_out_of_its_export(shop):
    table = csv_of(("订单号", "评价内容"), ("69120001", "烂了"), ("69120002", "好吃"))
    back_up(shop)
    shop.upload("alice", table)
    shop.say("alice", "/forget 1")
    put_back(shop)
    shop.upload("alice", table)
    assert [(review.number, review.text) for review in shop.stored()] == [(3, "好吃")]


def test_reviews_that_have_expired_since_the_backup_stay_deleted(shop):
    shop.clock.advance(-200 * 86_400)
    shop.say("alice", "好吃")
    back_up(shop)
    shop.clock.advance(200 * 86_400)
    for command in ("/settings keep 180", "/settings keep 180 confirm"):
        shop.say("alice", command)
    put_back(shop)
    assert shop.stored() == []


@pytest.mark.parametrize(("last_number", "next_number"), [(1, 100_001), (99_990, 200_001)])
def test_with_no_ledger_to_ask_the_numbers_that_may_be_in_use_are_skipped(shop, tmp_path, last_number, next_number):
    with shop.ledger.write() as tx:
        shops.skip_numbers(tx, 1, last_number)
    back_up(shop)
    put_back(shop, home=tmp_path / "new machine")
    assert f"#{next_number}" in shop.say("alice", "很甜")


def test_a_button_from_after_the_backup_settles_no_newer_held_text(shop, monkeypatch):
    monkeypatch.setattr(detection, "ASK_ABOVE", -99)
    monkeypatch.setattr(detection, "REQUEST_ABOVE", 99)
    back_up(shop)
    shop.say("alice", "差评有哪些")
    put_back(shop)
    shop.say("alice", "好评有哪些")
    shop.say("alice", "/held 1 review")
    assert shop.stored() == []
    shop.say("alice", "/held 2 review")
    assert [review.text for review in shop.stored()] == ["好评有哪些"]


def test_a_reply_that_was_unsent_at_the_backup_quotes_no_review_forgotten_since(shop):
    shop.say("bob", "榴莲里吃出一条虫")
    back_up(shop)  # alice has not yet been sent the alert
    shop.say("alice", "/forget 1")
    put_back(shop)
    shop.work()
    assert "#1" not in shop.unread("alice")
    assert "榴莲".encode() not in (shop.home / "ledger.sqlite3").read_bytes()
