"""The model that users get."""

import json
from collections import Counter
from pathlib import Path

import pytest

from lexicons.labels import Attribute, Fault, Polarity, Sentiment
from models.card import SHIPPED, WEIGHTS_FILE
from models.results import MAX_CHARACTERS, Decider

# Written apart from the training data, and never trained or tuned on.
DATA = Path(__file__).parents[1] / "data"


def complaints(analysis):
    return {opinion.attribute for opinion in analysis.opinions if opinion.polarity is Polarity.COMPLAINT}


def test_it_keeps_to_its_limits(shipped):
    assert (SHIPPED / WEIGHTS_FILE).stat().st_size < 20_000_000
    assert shipped.card.ratio_threshold >= 1.2


@pytest.mark.parametrize("name", ["hard-kinds", "wording-kinds", "rare-words"])
def test_it_gets_85_percent_of_the_hard_sentences_right(shipped, name):
    cases = [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    hard = list(zip(cases, shipped.analyse([case["text"] for case in cases]), strict=True))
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


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("到手全冻伤了", {Fault.TEMPERATURE}),
        ("橙子冻得梆硬", {Fault.TEMPERATURE}),
        ("切开里面有冰碴", {Fault.TEMPERATURE}),
        ("又酸又涩，还少了半斤", {Fault.SOUR, Fault.BITTER, Fault.UNDERWEIGHT}),
        ("放了两天烂了一半，客服也不理人", {Fault.ROTTEN, Fault.NO_REPLY}),
        ("很甜，很新鲜，好评\n放了三天烂了一半", {Fault.ROTTEN}),
        ("难吃", set()),
        ("一星给快递员", set()),
    ],
)
def test_a_complaint_says_what_exactly_went_wrong(shipped, text, faults):
    (analysis,) = shipped.analyse([text])
    assert analysis.sentiment is Sentiment.NEGATIVE
    assert {fault for opinion in analysis.opinions for fault in opinion.faults} == faults


@pytest.mark.parametrize(
    "text",
    [
        "之前在别家买的芒果烂了半箱，这家的个个新鲜",
        "上回快递走了七天，这回隔天就到，满意",
        "就怕商家缺秤，称了一下还多二两",
        "冻虾到手没化，冰袋也没破",
    ],
)
def test_a_fault_that_is_denied_feared_or_met_elsewhere_is_no_complaint(shipped, text):
    (analysis,) = shipped.analyse([text])
    assert (analysis.sentiment, complaints(analysis)) == (Sentiment.POSITIVE, set())


def test_plain_praise_takes_the_early_exit_and_a_danger_amid_praise_does_not(shipped):
    texts = ["橙子很甜，物流也快，非常满意", "橙子很甜，物流也快，非常满意，就是吃完舌头有点发麻"]
    praise, danger = shipped.score(texts)
    assert (praise.scores[0].faults.size, danger.scores[0].faults.size) == (0, len(Fault))
    analysis = shipped.conclude(texts[1], danger)
    assert analysis.maybe_unsafe or Attribute.SAFETY in complaints(analysis)
