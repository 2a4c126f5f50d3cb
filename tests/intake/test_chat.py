"""Forwarded conversations, captions and good manners."""

from datetime import UTC, datetime

import pytest

from bot.domain.messages import RecordLine
from bot.domain.submissions import Caption
from bot.intake.captions import read_caption, says_something
from bot.intake.chatter import is_greeting, is_thanks
from bot.intake.reading import Draft
from bot.intake.records import read_record
from tests.intake.samples import TODAY, ZONE, at, texts


def record(*lines):
    return read_record(lines, ZONE, merchant="老周")


@pytest.mark.parametrize(
    ("conversation", "reviews"),
    [
        ("小林:在吗 小林:烂了三个 小林:箱子也破了", ["烂了三个\n箱子也破了"]),
        ("小林:烂了三个 老周:给您补发 小林:箱子也破了 小林:好的谢谢", ["烂了三个\n箱子也破了"]),
        ("小林:很甜 阿芳:很甜 小林:就是有点小", ["很甜", "很甜", "就是有点小"]),
        ("果园客服小美:亲，很抱歉 阿芳:/undo", ["/undo"]),
        ("王姐水果店:这批烂了三箱 山里小店:抱歉，马上补发 山里小店:明天到", ["这批烂了三箱"]),
        ("老周:今天的橙子很甜 小林:[微笑]", []),
    ],
)
def test_a_buyers_turn_is_one_review(conversation, reviews):
    assert texts(record(*(RecordLine(*line.split(":")) for line in conversation.split()))) == reviews


def test_nested_records_stay_apart():
    assert texts(record(RecordLine("小林", "很甜"), RecordLine("小林", "太酸", conversation=1))) == ["很甜", "太酸"]


def test_what_is_not_text_is_counted():
    reading = record(*(RecordLine("小林", text) for text in [None, "[图片]", "系统默认好评", "烂了"]))
    assert (texts(reading), reading.skipped, reading.default_texts) == (["烂了"], 2, 1)


@pytest.mark.parametrize(
    ("sent_at", "expected"),
    [
        (datetime(2025, 3, 1, 1, 30, 15, tzinfo=UTC), Draft("很甜", "", at(2025, 3, 1, 9, 30, 15))),
        (at(2025, 3, 1, 9, 30).replace(tzinfo=None), Draft("很甜", "", at(2025, 3, 1, 9, 30))),
    ],
)
def test_a_turn_has_its_own_time(sent_at, expected):
    assert record(RecordLine("小林", "很甜", sent_at)).drafts == (expected,)


@pytest.mark.parametrize(
    ("text", "greeting", "thanks"),
    [
        *((text, True, False) for text in ["你好", "老板在吗？", "您好呀[微笑]", "Hello!", "早"]),
        *((text, False, True) for text in ["谢谢", "好的，谢谢老板🙏", "辛苦了", "ＯＫ", "Thank you"]),
        *((text, False, False) for text in ["", "好", "好吃", "谢谢老板，很甜", "收到了，烂的", "你好慢"]),
    ],
)
def test_good_manners(text, greeting, thanks):
    assert (is_greeting(text), is_thanks(text)) == (greeting, thanks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("商品：红心猕猴桃 店铺：山里果园 日期：2025-03-01", Caption("红心猕猴桃", "山里果园", at(2025, 3, 1))),
        ("#赣南脐橙 #天猫", Caption("赣南脐橙", "天猫")),
        ("帮我看看这批猕猴桃的评价", Caption("猕猴桃")),
        ("昨天 京东 苹果", Caption("苹果", "京东", at(2025, 3, 19))),
        ("3月1日到3月7日", Caption()),
        *((text, Caption()) for text in ["", "你好", "这些怎么办", "差评太多了", "看看有什么问题", "/review"]),
    ],
)
def test_captions(text, expected):
    assert read_caption(text, ZONE, today=TODAY) == expected


def test_a_long_run_of_digits_in_a_caption_goes_in_one_pass():
    assert not says_something("1" * 100_000)


@pytest.mark.parametrize(
    ("text", "expected", "unused"),
    [
        ("抖音", Caption(store="抖音"), False),
        (
            "快递：中通快递 产地：赣南 批次：1102A 脐橙",
            Caption("脐橙", facets={"courier": "中通", "origin": "赣南", "batch": "1102A"}),
            False,
        ),
        ("脐橙 5斤装 顺丰", Caption("脐橙", facets={"sku": "5斤装", "courier": "顺丰"}), False),
        ("订单号6912345678901，省份：吉林省", Caption(order="6912345678901", facets={"province": "吉林"}), False),
        ("竞品：果园老农 脐橙", Caption("脐橙", competitor="果园老农"), False),
        ("竞品 百果园旗舰店", Caption(competitor="百果园旗舰店"), False),
        ("这是竞品的评价", Caption(competitor="竞品"), True),
        ("帮我看看这张截图，谢谢", Caption(), False),
        ("商品：苹果，快递是真的慢", Caption("苹果"), True),
        ("苹果 橙子", Caption(), True),
        ("省份：火星", Caption(), True),
        ("3月1日到3月7日", Caption(), True),
    ],
)
def test_a_caption_gives_facets_and_owns_up_to_the_rest(text, expected, unused):
    caption = read_caption(text, ZONE, today=TODAY)
    assert (caption, caption.unused) == (expected, unused)
