"""Delimited text as people and crawlers write it, with commas that nobody quoted."""

import pytest

from tests.intake.samples import REVIEWS, facts, read, texts

A, B, C = REVIEWS


@pytest.mark.parametrize(
    "lines",
    [
        ["很甜, 好吃", "个头小,有点酸了", "太慢,不买了"],
        ["很甜,好吃,还会买", "一般", "太慢,不买了"],
        ["发货快,很甜", "包装严实,太酸了"],
        ["很甜", "太酸了", "评价", "还行"],
        ["很甜", "客服不回复,商家也不回复"],
        ["客服不回复", "差评", "找了商家，商家回复：不退"],
        ["烂了三个", "客服回复：不退"],
        ['"冰糖心"是假的', "很甜"],
        ["=很甜", "+1，好吃", "@客服 烂了"],
    ],
)
def test_plain_lines_are_kept_as_typed(lines):
    assert texts(read("\n".join(lines))) == lines


def test_commas_that_a_crawler_did_not_quote():
    reading = read("评价内容,星级\n很甜,好吃,5\n太酸了,1\n还行,3")
    assert [(draft.text, draft.stars) for draft in reading.drafts] == [("很甜,好吃", 5), ("太酸了", 1), ("还行", 3)]


def test_a_review_may_end_in_figures_and_so_may_every_row():
    assert texts(read("星级,评价内容\n5,很甜,666\n1,太酸了")) == ["很甜,666", "太酸了"]
    assert texts(read("星级,评价内容\n5,很甜,好吃,17\n1,太酸了,18")) == ["很甜,好吃", "太酸了"]


def test_semicolons_inside_a_sku_and_goods_before_a_full_width_comma():
    assert texts(read("规格,评价内容\n净含量:5斤;果径:80mm,很甜,好吃\n净含量:9斤;果径:70mm,太酸了")) == [
        "很甜,好吃",
        "太酸了",
    ]
    assert [(d.product, d.text) for d in read(f"猕猴桃，{A}\n赣南脐橙5斤装，{C}").drafts] == [
        ("猕猴桃", A),
        ("赣南脐橙5斤装", C),
    ]


@pytest.mark.parametrize("comma", ",，")
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "麦***{day},2025-03-0{day},{stars}星,{text}"),
        ("", "橘猫{day}号,2025-03-0{day},{stars}星,{text}"),
        ("", "{text},2025-03-0{day},{stars}星"),
        ("", "2025-03-0{day},{text},{stars}星"),
        ("三月评价", "2025-03-0{day},{text},{stars}星"),
        ("日期,星级,评价内容", "2025-03-0{day},{stars},{text}"),
        ("日期,评价内容,商品,星级", "2025-03-0{day},{text},猕猴桃,{stars}"),
        ("日期,评价内容,星级", "2025-03-0{day},{text},{stars},"),
        ("日期,星级,评价内容,商家回复", "2025-03-0{day},{stars},{text},亲,感谢您的支持"),
        ("日期,星级,评价内容,商家回复", "2025-03-0{day},{stars},{text},"),
    ],
)
def test_a_reviews_own_commas_stay_in_it(header, row, comma):
    written = [text.replace(",", comma) for text in ["很甜,汁水也多,会回购", "烂了三个,客服不理人", "个头太小了"]]
    lines = [row.format(day=day, stars=day + 1, text=text) for day, text in enumerate(written, 1)]
    reading = read("\n".join([header, *lines]).replace(",", comma))
    assert facts(reading) == [(text, day, day + 1) for day, text in enumerate(written, 1)]


@pytest.mark.parametrize("header", ["日期,星级,评价内容", "日期，星级，评价内容"])
def test_commas_of_both_widths_in_one_file(header):
    reading = read(f"{header}\n2025-03-01，5，{A}\n2025-03-02,1，{B}\n2025-03-03,3,{C}")
    assert facts(reading) == [(A, 1, 5), (B, 2, 1), (C, 3, 3)]


NICKNAMES = ["橘猫", "好运来了", "王芳", "风轻云淡", "Lucky星", "阿芳"]
CLAUSES = [A, B, C, "打开一看，全是磕碰", "给妈妈买的，她说很嫩，还要再买", "发货快，包装也结实"]


@pytest.mark.parametrize("comma", ",，")
@pytest.mark.parametrize(
    "row",
    [
        "{name},{text}",
        "{text},{name}",
        "{name},{text},2025-03-01",
        "2025-03-01,5,{name},{text}",
        "2025-03-01,{text},{name}",
        "{text},{name},2025-03-01",
        "{name},脐橙,{text}",
    ],
)
def test_nicknames_under_no_header_stay_out_of_the_reviews(row, comma):
    lines = (row.replace(",", comma).format(name=n, text=t) for n, t in zip(NICKNAMES, CLAUSES, strict=True))
    reading = read("\n".join(lines))
    assert texts(reading) == CLAUSES
    assert not {draft.product for draft in reading.drafts} & set(NICKNAMES)


@pytest.mark.parametrize("row", ["{}", "2025-03-01，{}", "{}，2025-03-01"])
def test_a_first_clause_with_no_opinion_in_it_stays(row):
    written = ["打开一看，全是磕碰", "给妈妈买的，很嫩", "第二次买，个头太小了", "今天收到，烂了三个", "橙子，很甜"]
    assert texts(read("\n".join(map(row.format, written)))) == written
