"""The model that users get."""

import json
from collections import Counter
from pathlib import Path

import pytest

from lexicons.labels import Attribute, Polarity, Sentiment
from models.card import SHIPPED, WEIGHTS_FILE
from models.results import MAX_CHARACTERS, Decider

# Written apart from the training data, and never trained or tuned on.
HARD_KINDS = Path(__file__).parents[1] / "data" / "hard-kinds.jsonl"


def complaints(analysis):
    return {opinion.attribute for opinion in analysis.opinions if opinion.polarity is Polarity.COMPLAINT}


@pytest.fixture(scope="module")
def hard(shipped):
    cases = [json.loads(line) for line in HARD_KINDS.read_text(encoding="utf-8").splitlines()]
    return list(zip(cases, shipped.analyse([case["text"] for case in cases]), strict=True))


def test_it_keeps_to_its_limits(shipped):
    assert (SHIPPED / WEIGHTS_FILE).stat().st_size < 20_000_000
    assert shipped.card.ratio_threshold >= 1.2


def test_it_gets_85_percent_of_the_hard_kinds_right(hard):
    wrong = Counter(
        case["kind"]
        for case, analysis in hard
        if analysis.sentiment not in case["sentiments"]
        or not set(case["must"]) <= complaints(analysis) <= {*case["must"], *case["may"]}
    )
    assert len(hard) - wrong.total() >= 0.85 * len(hard), wrong


def test_the_dictionary_decides_where_the_network_is_unsure_and_only_there(shipped):
    good, bad = (
        ("挺甜的", "包装不错", "发货快", "价格实惠", "还算新鲜"),
        ("个头小", "有点贵", "物流慢", "皮太厚", "不够脆"),
    )
    texts = [f"{a}{joint}{b}" for a in good for b in bad for joint in ("，", "，就是", "，但是", "，不过稍微")]
    decided = [analysis for analysis in shipped.analyse(texts) if analysis.decided_by is Decider.DICTIONARY]
    assert decided
    for analysis in decided:
        second, first = sorted(analysis.probabilities.values())[1:]
        assert (
            first
            < shipped.card.ratio_threshold * second
            <= shipped.card.ratio_threshold * analysis.probabilities[analysis.sentiment]
        )


def test_a_fault_at_the_end_of_the_longest_review_is_found(shipped):
    fault = "最后打开下面那层，发现橙子全都发霉烂掉了。"
    text = (
        ("周末回老家看望父母，顺路取了快递，放在厨房的桌子上。" * 200)[: MAX_CHARACTERS - len(fault) - 1] + "。" + fault
    )
    (analysis,) = shipped.analyse([text])
    assert analysis.sentiment is Sentiment.NEGATIVE
    assert [o.start > len(text) - len(fault) - 1 for o in analysis.opinions if o.attribute is Attribute.FRESHNESS] == [
        True
    ]


PRAISE = "下单第二天就发货了，快递小哥还帮忙搬上楼。外包装很结实，每个果子都套了网套。客服态度很好，问什么都耐心回答。"


@pytest.mark.parametrize(
    ("ending", "sentiment"),
    [
        ("结果切开一看，里面爬出一条虫子。", Sentiment.NEGATIVE),
        ("可是上秤一称，整整少了两斤。", Sentiment.NEGATIVE),
        ("有一个碰坏了，商家马上赔了，很满意，还会再来。", Sentiment.POSITIVE),
    ],
)
def test_long_praise_does_not_drown_a_serious_fault_nor_the_fault_the_buyers_last_word(shipped, ending, sentiment):
    assert shipped.analyse([PRAISE + ending])[0].sentiment is sentiment
