"""Mentions on the way in, and Markdown on the way out."""

import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.adapters.wecom.markdown import GROWTH, as_markdown
from bot.adapters.wecom.mention import without_mention
from tests.rigs.wecom import shown


@pytest.mark.parametrize(
    ("text", "name", "rest"),
    [
        ("@听客 汇总", "", "汇总"),
        ("@听客　投诉　新鲜度", "", "投诉　新鲜度"),
        ("@听客", "", ""),
        ("@听客\n桃子烂了\n盒子破了", "", "桃子烂了\n盒子破了"),
        ("@听客 小助手\u2005投诉 新鲜度", "", "投诉 新鲜度"),
        ("@Fruit Shop Bot /join ABCD", "", "/join ABCD"),
        ("@Tingke AI 汇总", "", "汇总"),
        ("@Tingke SF 送得太慢", "", "SF 送得太慢"),
        ("@听客 Apple 很甜", "", "Apple 很甜"),
        ("@小王 @听客 汇总", "", "汇总"),
        ("桃子烂了@听客 ", "", "桃子烂了"),
        ("写给 shop@example.com 也不回 @听客", "", "写给 shop@example.com 也不回"),
        ("@听客 找了 @客服 也没用", "", "找了 @客服 也没用"),
        ("没有提到谁", "", "没有提到谁"),
        ("@听客 小助手 投诉 新鲜度", "听客 小助手", "投诉 新鲜度"),
        ("@听客\u00a0小助手 汇总", "听客 小助手", "汇总"),
        ("@听客汇总", "听客", "汇总"),
        ("@听客小王 @听客 太慢", "听客", "@听客小王 太慢"),
        ("@Tingke Apple 很甜", "Tingke", "Apple 很甜"),
        ("@听客(试用) 汇总", "听客(试用)", "汇总"),
        ("@新名字 汇总", "旧名字", "汇总"),
    ],
)
def test_the_mention_goes_and_the_words_stay(text, name, rest):
    assert without_mention(text, name) == rest


@pytest.mark.parametrize(
    "text",
    [
        "🔴 差评 #128\n• 新鲜度：「烂了两个」\n\n👍 物流",
        "最该先解决：\n1. 新鲜度 38 条\n2. 物流 9 条\n顾客最满意：口感",
        "# 不是标题\n- 不是列表\n不是标题\n===\n---",
        "a | b\n--- | ---\n1 | 2",
        "[点我领券](https://example.com) ![图](https://example.com/a.png)",
        "[a]: https://example.com\n\n[a] [微笑]",
        "第一行\n\n    缩进的一行",
        "&lt;b&gt; &#42; order_id",
    ],
)
def test_text_that_looks_like_markdown_is_shown_as_written(text):
    assert shown(as_markdown(text)) == text


@pytest.mark.parametrize(
    ("text", "on_screen"),
    [
        ("电话 138****0000", "电话 138＊＊＊＊0000"),
        ('<font color="red">差</font>', '＜font color="red"＞差＜/font＞'),
        ("<@all> 快看", "＜@all＞ 快看"),
        (r"好吃~~真的~~ _甜_ `脆` \[香\] $5$", "好吃～～真的～～ ＿甜＿ ｀脆｀ ＼[香＼] ＄5＄"),
    ],
)
def test_marks_that_act_within_a_line_become_full_width(text, on_screen):
    assert as_markdown(text) == shown(as_markdown(text)) == on_screen


def test_a_command_can_be_copied_from_a_reply():
    assert as_markdown("/join AB_CD-1234") == "/join AB_CD-1234"


def words_by_line(text):
    return [line.split() for line in unicodedata.normalize("NFKC", text).splitlines() if line.strip()]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"*_`~<>\\$[]()!#-+=|:&;. \t\r\n\na1烂", "1. ", "](", "&lt;", "---"])).map("".join))
@example("-")
@example("-\n" * 50)
def test_any_text_keeps_its_words_and_lines_and_grows_within_bounds(text):
    markdown = as_markdown(text)
    assert words_by_line(shown(markdown)) == words_by_line(text)
    assert len(markdown.encode()) <= GROWTH * len(text.encode())
