"""How the reader shares the ledger with other shops."""

from bot.domain.batches import Kind
from bot.service.work import reader
from tests.harness import csv_of


def table(size, word="甜"):
    return csv_of(["评价内容"], *([f"第{row}箱橙子很{word}"] for row in range(size)))


def test_a_file_is_stored_in_small_chunks_only_while_somebody_waits(shop, monkeypatch):
    chunks, store_rows = [], reader.store_rows
    monkeypatch.setattr(reader, "store_rows", lambda *given: (chunks.append(given[-1]), store_rows(*given)))
    shop.upload("alice", table(600))
    assert chunks == [500, 500]

    with monkeypatch.context() as paused:
        paused.setattr(shop, "work", lambda: None)
        shop.say("bob", "打开一看橘子烂了一小半")
    assert "读到 250 条评价" in shop.upload("alice", table(250, "香"))
    assert chunks[2:] == [100, 100, 100]


def test_the_shop_that_has_waited_longest_gets_the_next_thread(shop, monkeypatch):
    monkeypatch.setattr(shop, "work", lambda: None)
    shops = {person: shop.join(person) for person in ("carol", "dave", "erin")}
    for person in ("dave", "carol", "erin", "dave"):
        shop.upload(person, table(1))
    assert list(reader.Reader(shop.context, Kind.FILE).pending()[0]) == [shops[p] for p in ("dave", "carol", "erin")]
