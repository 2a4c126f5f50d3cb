"""Tables and screenshots, sent in a chat."""

import io
import json
import zipfile

import pytest
from PIL import Image

from bot.domain.reviews import Dating
from bot.domain.unreadable import MAX_FILE_BYTES
from tests.harness import csv_of, sheet, words
from tests.intake.pages import screenshot_of
from tests.rigs.telegram import MENTION

TABLE = csv_of(
    ("评价时间", "商品名称", "评价内容", "商家回复"),
    ("2026-03-01", "猕猴桃", "好吃", "感谢支持"),
    ("2026-03-02", "猕猴桃", "好吃", "感谢支持"),
    ("2026-03-02", "苹果", "烂了三个", "抱歉给您添麻烦了"),
    ("2026-03-03", "苹果", "此用户未填写评价内容", ""),
    ("2026-03-03", "苹果", "", ""),
    ("2026-03-04", "苹果", "666", ""),
)


async def test_a_table_gets_one_reply_that_accounts_for_every_row(shop):
    (reply,) = await shop.upload("alice", "评价.csv", TABLE)
    assert "读到 3 条评价" in reply.text
    assert "跳过：空白 1 条、平台默认评价 1 条、没有中文的 1 条" in reply.text
    assert [(review.product, review.text) for review in shop.stored()] == [
        ("猕猴桃", "好吃"),
        ("猕猴桃", "好吃"),
        ("苹果", "烂了三个"),
    ]
    assert list((shop.ledger.home / "attachments").iterdir()) == []


async def test_the_same_file_counts_once_under_any_name(shop):
    await shop.upload("alice", "评价.csv", TABLE)
    assert "其中 3 条重复" in words(await shop.upload("alice", "副本.csv", TABLE))
    assert "另有 3 条在别的批次里也有" in await shop.ask("alice", "/undo")
    assert len(shop.stored()) == 3


async def test_a_later_copy_fills_in_the_date_and_the_product(shop):
    long = "这次的猕猴桃放了十天还是硬邦邦的，根本没法给孩子吃"
    await shop.ask("alice", long)
    await shop.upload("alice", "a.csv", csv_of(("日期", "商品", "评价内容"), ("2026-03-01", "猕猴桃", long)))
    assert [(review.product, review.dating) for review in shop.stored()] == [("猕猴桃", Dating.OWN)]


async def test_a_large_batch_comes_back_as_a_workbook_whose_text_stays_text(shop):
    texts = ["=1+1 好吃", "+86 太酸了", "-很甜", "@老板 不错", "<r>好吃</r>", *(["很甜"] * 30)]
    rows = "\n".join(json.dumps({"text": text}) for text in [*texts, "系统默认好评"])
    *_, reply, book = await shop.upload("alice", "a.jsonl", rows.encode())
    assert "平台默认评价 1 条" in reply.text
    assert [row[5] for row in sheet(book.content)[1:]] == texts
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(book.content)).read("xl/worksheets/sheet1.xml")

    await shop.open_shop("bob")
    await shop.upload("bob", book.file_name, book.content)
    assert [review.text.strip() for review in shop.stored()[len(texts) :]] == texts


@pytest.mark.parametrize("answer", ["2", "/column 2", "选列 备注二", "备注二"])
async def test_two_likely_columns_are_asked_about(shop, answer):
    rows = [("橙子很甜，孩子爱吃", "快递太慢了，等了一个星期"), ("个头很大，很新鲜", "箱子破了，果子也压坏了")] * 3
    (question,) = await shop.upload("alice", "a.csv", csv_of(("备注一", "备注二"), *rows))
    assert "1. 备注一「橙子很甜，孩子爱吃」\n2. 备注二「快递太慢了，等了一个星期」" in question.text
    assert shop.stored() == []
    assert "评价取自「备注二」列" in await shop.ask("alice", answer)
    assert {review.text for review in shop.stored()} == {"快递太慢了，等了一个星期", "箱子破了，果子也压坏了"}


async def test_an_unanswered_question_gives_up_its_file_within_a_day(shop):
    rows = [("橙子很甜，孩子爱吃", "快递太慢了，等了一个星期")] * 6
    await shop.upload("alice", "a.csv", csv_of(("备注一", "备注二"), *rows))
    shop.clock.advance(86_400)
    await shop.until(lambda: not any((shop.ledger.home / "attachments").iterdir()))
    assert "没有等着选列的表格" in await shop.ask("alice", "/column 1")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04" + bytes(100), "损坏"),
        (b"%PDF-1.7\n" + bytes(range(256)), "不支持"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "损坏"),
        ("好吃\n".encode() * (MAX_FILE_BYTES // 7 + 1), "20 MB"),
        ("好\n".encode() * 100_001, "100,000"),
    ],
    ids=["workbook", "pdf", "picture", "bytes", "rows"],
)
async def test_a_file_that_cannot_be_read_is_refused_with_its_cause(shop, content, cause):
    assert cause in words(await shop.upload("alice", "a.xlsx", content))
    assert shop.stored() == []


async def test_a_caption_files_the_batch_and_can_be_edited(shop):
    sent = await shop.rig.send_file(
        "alice", "a.txt", "好吃\n太酸了".encode(), caption="商品：橙子 店铺：天猫 日期：2026-03-01"
    )
    await shop.settle(1)
    assert "这批评价归到：橙子 · 天猫" in words(await shop.unread("alice"))
    await shop.answers(shop.rig.edit(sent, "商品：柚子 店铺：天猫 日期：2026-03-01"), "alice")
    assert {(review.product, review.store, review.dating) for review in shop.stored()} == {("柚子", "天猫", Dating.OWN)}


async def test_an_album_of_screenshots_gets_one_reply(shop):
    texts = ["橙子很甜水分也足，孩子特别爱吃", "打开箱子一看烂了三个，太失望了", "等了八天才送到，快递实在太慢了"]
    album = shop.rig.album("alice", [screenshot_of(*texts[:2]), screenshot_of(texts[2])], caption="#橙子")
    replies = [seen.text for seen in await shop.answers(album, "alice", messages=2) if "⏳" not in seen.text]
    assert len(replies) == 1
    assert "读到 3 条评价" in replies[0]
    assert [(review.text, review.product) for review in shop.stored()] == [(text, "橙子") for text in texts]


async def test_a_photo_with_no_text_is_turned_down_unless_its_caption_is_the_review(shop):
    photo = io.BytesIO()
    Image.new("RGB", (200, 200), "orange").save(photo, "JPEG")
    for caption, expected in (("帮我看看", "没有找到评价文字"), ("橙子发霉了，还吃出一条虫", "食品安全")):
        sending = shop.rig.send_picture("alice", photo.getvalue(), caption=caption)
        assert expected in words(await shop.answers(sending, "alice"))
    await shop.ask("alice", "/forget 1")
    assert "发霉".encode() not in shop.on_disk()


async def test_the_same_words_about_another_product_on_another_day_are_another_review(shop):
    header, text = ("日期", "商品", "评价内容"), "收到的时候已经烂了好几个根本没法吃退款也不给"
    first, second = ("2026-03-01", "苹果", text), ("2026-03-09", "猕猴桃", text)
    await shop.upload("alice", "a.csv", csv_of(header, first, second))
    await shop.upload("alice", "b.csv", csv_of(header, second, ("2026-03-01", "洛川苹果", text)))
    await shop.ask("alice", text)
    assert [review.product for review in shop.stored()] == ["苹果", "猕猴桃"]


async def test_a_mention_added_to_a_caption_hands_the_file_in(shop):
    await shop.bring_in("alice", "alice", in_group=True)
    sent = await shop.rig.send_file("alice", "a.txt", "很甜\n太酸了".encode(), caption="看看", in_group=True)
    await shop.settle(1)
    assert "读到 2 条" in words(await shop.answers(shop.rig.edit(sent, f"{MENTION} 看看"), "group"))


async def test_a_file_that_the_bot_may_not_open_is_given_up_and_logged(shop, monkeypatch, caplog):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(shop.service.context.attachments, "content", refuse)
    assert "没能读取" in words(await shop.upload("alice", "a.txt", "很甜".encode()))
    assert "An upload could not be read" in caplog.text


async def test_the_question_about_a_headerless_table_shows_each_columns_words(shop):
    rows = [("橙子很甜，水分足", "快递太慢了，等了好几天"), ("个头太小了，不满意", "包装很好，没有坏果")]
    question = words(await shop.upload("alice", "a.csv", csv_of(*rows)))
    assert all(cell[:4] in question for cell in rows[0])
