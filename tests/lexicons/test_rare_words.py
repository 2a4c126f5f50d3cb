import pytest

from lexicons.dangers import asserts_danger, names_danger
from lexicons.glossary import glossary, in_plain_words
from lexicons.normalise import fold, normalise
from lexicons.segmenting import SegmenterName, load_segmenter


@pytest.fixture(scope="module")
def segmenter():
    return load_segmenter(SegmenterName.RJIEBA, ())


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("这橙子YYDS", "这橙子太棒了"),
        ("土豆太埋汰，还不新线", "土豆太脏，还不新鲜"),
        ("面条觉得劲道", "面条觉得劲道"),
        ("", ""),
    ],
)
def test_rare_words_are_replaced_only_where_they_are_words(segmenter, text, plain):
    assert in_plain_words(normalise(text), segmenter).text == plain


def test_plain_words_point_back_to_the_buyers_own(segmenter):
    text = "👍吃完就竄稀，唉"
    plain = in_plain_words(normalise(text), segmenter)
    start, end = plain.original_span(plain.text.index("拉肚子"), plain.text.index("，"))
    assert text[start:end] == "竄稀"


def test_the_glossary_is_spelt_as_reviews_are_normalised():
    assert [word for word in glossary() if fold(word) != word] == []


@pytest.mark.parametrize(
    ("text", "named", "asserted"),
    [
        ("表面一层蜡", True, True),
        ("吃完舌頭發麻", True, True),
        ("没有生产日期", True, True),
        ("不甜，还有虫", True, True),
        ("不知道是不是打了蜡", True, True),
        ("非常多虫子", True, True),
        ("有不少小虫子", True, True),
        ("米里有10只蛾子", True, True),
        ("不到两天就生虫了", True, True),
        ("吃了没多久肚子疼", True, True),
        ("不新鲜还有虫", True, True),
        ("无良商家卖过期的", True, True),
        ("没打药没打蜡", True, False),
        ("0添加剂，看不到杂质", True, False),
        ("山药味道很好", False, False),
        ("本来担心会过敏", True, False),
        ("虫草花很鲜", False, False),
        ("快过期了", False, False),
    ],
)
def test_a_danger_counts_unless_it_is_denied_or_part_of_a_harmless_word(text, named, asserted):
    assert (names_danger(text), asserts_danger(text)) == (named, asserted)
