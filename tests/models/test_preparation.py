from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.labels import Attribute, Opinion, Polarity, Sentiment
from models.training.examples import Example
from models.training.preparation import compressed, deduplicated, held_out, shortfall, unseen

POSITIVE, NEUTRAL, NEGATIVE = Sentiment


def quoted(text, start, end):
    return Example(text, POSITIVE, (Opinion(Attribute.TASTE, Polarity.PRAISE, start, end),))


@pytest.mark.parametrize(
    ("before", "text", "quote"),
    [
        (quoted("好好好好好，真甜！！！！", 6, 8), "好好，真甜！！", "真甜"),
        (quoted("很甜很甜很甜很甜啊", 6, 8), "很甜很甜啊", "很甜"),
        (quoted("很甜很甜很甜很甜啊", 0, 9), "很甜很甜啊", "很甜很甜啊"),
        (quoted("很甜很甜很甜很甜啊", 6, 9), "很甜很甜啊", "很甜啊"),
        (quoted("谢谢，10000克都甜", 9, 11), "谢谢，10000克都甜", "都甜"),
    ],
)
def test_repeats_are_compressed_and_quotes_follow(before, text, quote):
    after = compressed(before)
    assert (after.text, after.opinions[0].quote(after.text)) == (text, quote)


@given(st.text("甜脆，", min_size=1, max_size=30), st.data())
def test_a_compressed_quote_keeps_its_first_character_and_stays_in_the_text(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    after = compressed(quoted(text, start, data.draw(st.integers(start + 1, len(text)))))
    (opinion,) = after.opinions
    assert 0 <= opinion.start < opinion.end <= len(after.text)
    assert after.text[opinion.start] == text[start]


def test_the_first_of_equal_texts_stays():
    examples = [Example(text, POSITIVE) for text in ("个头大 😀", "個頭大😀", "个头大😡")]
    assert deduplicated(examples) == [examples[0], examples[2]]


def test_copies_of_a_text_stay_on_one_side_as_the_file_grows():
    examples = [Example(text, POSITIVE) for at in range(500) for text in (f"第{at}个很甜", f"第{at}個，很甜！")]
    training, dev = held_out(examples)
    assert 60 < len(dev) < 140
    assert unseen(dev, training) == dev
    assert held_out(examples[::-1][:400])[1] == [one for one in examples[::-1][:400] if one in dev]
    assert unseen([Example("第7个很甜。", NEUTRAL)], examples) == []


def test_balancing_repeats_the_small_classes_evenly():
    counts = {POSITIVE: 7, NEUTRAL: 2, NEGATIVE: 7}
    examples = [Example(f"{name}{at}", name) for name, count in counts.items() for at in range(count)]
    repeats = shortfall(examples, seed=0)
    assert {one.sentiment for one in repeats} == {NEUTRAL}
    assert sorted(Counter(repeats).values()) == [2, 3]
