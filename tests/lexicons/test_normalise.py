import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.normalise import has_chinese, normalise


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("蘋果不新鮮", "苹果不新鲜"),
        ("Ｑ弹OK５个", "q弹ok5个"),
        ("好吃👍", "好吃[拇指向上]"),
        ("烂了[发怒]", "烂了[发怒]"),
        ("很甜 \n 很脆", "很甜，很脆"),
        ("买了 2 kg", "买了 2 kg"),
        ("新\u200b鲜\ufeff", "新鲜"),
        ("“大果”…", "「大果」。"),
        ("", ""),
    ],
)
def test_spelling(text, spelt):
    assert normalise(text).text == spelt


@pytest.mark.parametrize(
    ("text", "part", "original"),
    [
        ("這箱蘋果爛了", "苹果烂了", "蘋果爛了"),
        ("😡😡爛了三個", "烂了三个", "爛了三個"),
        ("不错👍真甜", "向上", "👍"),
        ("👨‍👩‍👧都爱吃", "都爱吃", "都爱吃"),
        ("👍🏻很甜", "很甜", "很甜"),
        ("[發怒][發怒]太慢", "[发怒]太慢", "[發怒]太慢"),
        ("物流快\r\n\r\n果子小", "快，果", "快\r\n\r\n果"),
        ("\u200b不\u200b甜", "不甜", "不\u200b甜"),
    ],
)
def test_a_span_leads_back_to_the_buyers_own_characters(text, part, original):
    normalised = normalise(text)
    at = normalised.text.index(part)
    start, end = normalised.original_span(at, at + len(part))
    assert text[start:end] == original


@given(st.text(st.sampled_from("好爛 \n👍🏻\u200d❤\ufe0f㎏İ[]") | st.characters()))
def test_every_character_has_an_origin_and_they_run_forwards(text):
    normalised = normalise(text)
    assert len(normalised.origins) == len(normalised.text)
    assert list(normalised.origins) == sorted(normalised.origins)
    assert all(0 <= start < end <= len(text) for start, end in normalised.origins)


@pytest.mark.parametrize("text", ["好", "爛", "[好吃]", "[微笑]甜", "ok的"])
def test_chinese(text):
    assert has_chinese(text)


@pytest.mark.parametrize("text", ["", "good 100%", "👍😋", "，。！", "[微笑]", "[強] [玫瑰]!"])
def test_no_chinese(text):
    assert not has_chinese(text)


def test_the_modules_that_the_bot_imports_load_nothing_heavy():
    script = (
        "import sys, lexicons.labels, lexicons.normalise, lexicons.segmenting, lexicons.terms;"
        "print(*{'torch', 'spacy_pkuseg', 'rjieba', 'scipy', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
