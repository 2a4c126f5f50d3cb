import io

import pytest
import xlsxwriter

from bot.chat.replies.unreadable import ask_for_column
from bot.chat.replies.voice import Language, Voice
from bot.domain.unreadable import MAX_COLUMNS, Cause, Unreadable
from bot.intake.reading import Draft
from tests.intake.samples import REVIEWS, ZONE, at, delimited, read, refusal, texts, workbook

REPLIES = ["亲，感谢您的支持！", "很抱歉，已经退款了。", "下次一定挑大的！"]
CELLS = {
    "review": REVIEWS,
    "follow_up": ["放两天更甜了", "空", "NO_MESSAGE"],
    "reply": REPLIES,
    "date": ["2025-03-01 09:30:15", "2025-03-02 10:00:00", "2025-03-03 11:00:07"],
    "ordered": ["2025-02-01 08:00:00"] * 3,
    "followed": ["2025-03-09"] * 3,
    "number": [7, 8, 12],
    "stars": [5, 1, 3],
    "marks": [4, 4, 4],
    "grade": ["好评", "差评", "中评"],
    "product": ["徐香猕猴桃，很甜的"] * 3,
    "store": ["山里果园"] * 3,
    "id": ["90000001", "90000002", "90000003"],
    "order": ["250301-1234567", "250301-1234568", "250301-1234569"],
    "buyer": ["很爱吃的猫", "不吃香菜", "好运来了"],
    "tags": ["口感很好", "包装太差", "分量不足"],
    "flag": ["是", "否", "否"],
}
EXPORTS = {
    "tmall": "订单号=order 宝贝标题=product 买家昵称=buyer 初次评价=review "
    "初评时间=date 追加评价=follow_up 追评时间=followed 掌柜解释=reply",
    "jd": "评价ID=id 商品名称=product 下单时间=ordered 评价时间=date "
    "评价星级=stars 评价内容=review 是否回复=flag 回复内容=reply",
    "pinduoduo": "订单编号=order 商品信息=product 物流得分=marks "
    "描述得分=stars 用户评价=review 追加评价=follow_up 评价时间=date",
    "douyin": "评价日期=date 评价等级=grade 商品评价得分=stars 商家回复内容=reply "
    "评价内容=review 是否追评=flag 追评内容=follow_up 店铺名称=store",
    "meituan": "门店名称=store 评价时间=date 配送评分=marks "
    "商家评分=stars 评价标签=tags 用户评价内容=review 商家回复=reply",
    "youzan": "商品=product 评价=grade 买家评论（含图）=review 描述相符=stars 买家=buyer 创建时间=date 商家备注=reply",
    "traditional": "商品名稱=product 評論內容=review 評分=stars 賣家回覆=reply 評論時間=date",
    "tmall crawler": "displayUserNick=buyer rateDate=date rateContent=review appendComment=follow_up reply=reply id=id",
    "eleme crawler": "username=buyer rated_at=date rating=stars rating_text=review reply_content=reply",
    "dataframe": "=marks review_title=tags review_body=review star_rating=stars review_date=date",
    "unknown headers": "字段1=order 字段2=review 字段3=date 字段4=marks",
    "our own": "编号=number 日期=date 商品=product 店铺=store 星级=stars 评价内容=review 判断=grade 投诉=tags",
    "our own in English": "No.=number Date=date Product=product Store=store "
    "Stars=stars Review=review Verdict=grade Complaints=tags Praise=tags",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_each_column_is_found(export):
    headers, kinds = zip(*(pair.split("=") for pair in EXPORTS[export].split()), strict=True)
    reading = read(delimited([headers, *zip(*(CELLS[kind] for kind in kinds), strict=True)]))
    first = {kind: CELLS[kind][0] for kind in kinds}
    assert reading.column == headers[kinds.index("review")]
    assert texts(reading)[1:] == REVIEWS[1:]
    assert reading.drafts[0] == Draft(
        REVIEWS[0],
        first.get("follow_up", ""),
        at(2025, 3, 1, 9, 30, 15),
        source_id=first.get("id"),
        product=first.get("product"),
        store=first.get("store"),
        stars=first.get("stars"),
        order=first.get("order") if export != "unknown headers" else None,
        follow_up_at=at(2025, 3, 9) if "followed" in kinds else None,
        seller_reply=first.get("reply", "") if export != "youzan" else "",
        number=first.get("number"),
    )


A, B, C = REVIEWS


@pytest.mark.parametrize(
    "text",
    [
        f"评价内容\n{A}\n{B}\n{C}",
        f"{A}\n\n{B}\n{C}\n",
        f"三月评价导出\n{A}\n{B}\n{C}",
        f"京东评论\n{A}\n{B}\n{C}",
        f"山里果园\n导出时间：2025-03-05\n\n星级,评价内容\n5,{A}\n,\n1,{B}\n3,{C}\n合计,3",
        f"sep=;\n星级;评价内容\n5;{A}\n1;{B}\n3;{C}",
        f"星级,评价内容\n5,{A}\n星级,评价内容\n1,{B}\n3,{C}",
        f"2025-03-01,5,{A}\n2025-03-02,1,{B}\n2025-03-03,3,{C}",
        f"猕猴桃,{A}\n苹果,{B}\n橙子,{C}",
        f"{A},亲，感谢您的支持\n{B},很抱歉给您添麻烦\n{C},亲，下次挑大的",
        f"内容,评价内容\n亲，感谢您的支持,{A}\n很抱歉给您添麻烦,{B}\n亲，下次挑大的,{C}",
        f'评价内容\n"{A}\n商家回复：谢谢\n欢迎再来"\n{B}【商家回复】：抱歉\n{C}',
        f"sep=;\n5;{A}\n1;{B}\n3;{C}",
        f"```csv\n2025-03-01,{A}\n2025-03-02,{B}\n2025-03-03,{C}\n```\n",
        f"sep=,\n{A}\n{B}\n{C}",
        f"山里果园三月差评汇总\n{A}\n{B}\n{C}",
        f"山里果园3月的评价\n{A}\n{B}\n{C}",
        f"这个月卖得不太好！\n2025-03-01,5,{A}\n2025-03-02,1,{B}\n2025-03-03,3,{C}",
        f"山里果园,,\n猕猴桃,{A}\n苹果,{B}\n橙子,{C}",
        f"2025年3月\n{A},5\n{B},1\n{C},3",
        f"1，{A}\n2，{B}\n3，{C}",
        f"1. {A}\n2. {B}\n3. {C}",
        f"t***1 2025-03-01\n{A}\nb***2 2025-03-02\n{B}\nc***3 2025-03-03\n{C}",
    ],
)
def test_only_the_reviews_are_taken(text):
    assert texts(read(text)) == REVIEWS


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


def test_terse_reviews_under_no_header_are_found():
    written = ["分量少", "果子偏酸", "回购三次", "很甜"]
    assert texts(read(delimited(["2025-03-01", review, 3] for review in written))) == written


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


def test_entities_and_line_breaks():
    rows = [
        ["评价内容"],
        ["甜&hellip;&amp;ldquo;脆&rdquo;"],
        ["甜<br/><b>脆</b>_x000D_\n香"],
        ["good&not 贵"],
    ]
    assert texts(read(delimited(rows))) == ["甜…“脆”", "甜\n<b>脆</b>\n香", "good&not 贵"]


@pytest.mark.parametrize(
    "default",
    [
        "此用户未填写评价内容",
        "此用户没有填写评论!",
        "评价方未及时做出评价,系统默认好评!",
        "您没有填写内容，默认好评",
        "该用户觉得商品很好，给出了5星好评",
        "该用户未填写文字评价",
        "用户未点评，系统默认好评",
        "15天内买家未作出评价",
    ],
)
def test_default_texts_and_empty_rows_are_counted_apart(default):
    rows = [["星级", "评价内容"], [5, default], [5, ""], [5, "null"], [1, "别信默认好评"]]
    reading = read(delimited(rows))
    assert (texts(reading), reading.default_texts, reading.empty) == (["别信默认好评"], 1, 2)


def test_a_follow_up_outlives_a_default_text():
    reading = read("评价内容,追评\n系统默认好评,3天后追评：里面全黑了")
    assert (reading.drafts, reading.default_texts) == ((Draft("", "里面全黑了"),), 1)


TWO = f"星级,评价内容,评论内容\n5,{A},{B}\n1,{C},{A}"


def test_two_likely_columns_are_asked_about():
    assert refusal(TWO) == (Cause.WHICH_COLUMN, "评价内容", "评论内容")
    assert refusal(f"5,{A},{B}\n1,{C},{A}") == (Cause.WHICH_COLUMN, "B", "C")
    assert refusal(TWO, "心得") == (Cause.NO_SUCH_COLUMN, "星级", "评价内容", "评论内容")


def test_the_question_shows_a_masked_cell_of_each_column():
    with pytest.raises(Unreadable) as caught:
        read(f"5,系统默认好评,{B}\n1,太慢了13812345678,{A}\n3,{C},{C}")
    question = ask_for_column(Voice(Language.CHINESE, ZONE), caught.value.details, caught.value.samples)
    assert f"1. B「太慢了****」\n2. C「{B}」" in question.text


def test_a_chosen_column_with_no_header_is_named_by_its_letter():
    assert read(f"5,{A},{B}\n1,{C},{A}", "3").column == "C"


@pytest.mark.parametrize("answer", ["评论内容", " c ", "C列", "3", "第3列"])
def test_the_answer_picks_the_column(answer):
    assert texts(read(TWO, answer)) == [B, A]


@pytest.mark.parametrize(
    "text",
    ["", " \n", "评价内容", "订单号,金额\n1001,39.9", f"订单号,商家回复\n1001,{REPLIES[1]}", f"商家回复\n{REPLIES[1]}"],
)
def test_no_reviews(text):
    assert refusal(text) == (Cause.NO_REVIEWS,)


def test_every_sheet_of_reviews_is_read_and_no_other():
    content = workbook(
        说明=[["本表由后台导出，请不要修改！"]],
        一月=[["星级", "评价内容"], [5, A]],
        空=[],
        续=[[1, B]],
        二月=[["评论", "日期"], [C, at(2025, 2, 1)]],
    )
    assert texts(read(content)) == REVIEWS


@pytest.mark.parametrize(
    ("header", "ids", "kept"),
    [
        ("评价ID", ["77001", "77002"], True),
        ("评价ID", ["1", "2"], False),
        ("评价ID", ["77001", "77001"], False),
        ("评价ID", ["1.23E+17", "1.24E+17"], False),
        ("id", ["101", "102"], False),
        ("订单号", ["90000001", "90000002"], False),
    ],
)
def test_only_a_reviews_own_id_is_kept(header, ids, kept):
    reading = read(delimited([[header, "评价内容"], *zip(ids, REVIEWS, strict=False)]))
    assert [draft.source_id for draft in reading.drafts] == (ids if kept else [None, None])


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        (["5.0", "1星"], [5, 1]),
        (["★★★☆☆", "五星"], [3, 5]),
        (["star4", ""], [4, None]),
        (["4", "6", "9"], [2, 3, 5]),
        (["50", "10", "35"], [5, 1, 4]),
        (["100", "60", "20"], [5, 3, 1]),
        (["8/10", "4.5", "0"], [4, 5, None]),
        (["评分：4", "好评(5星)", "给了两颗星"], [4, 5, 2]),
        (["sml-rank-stars sml-str40", "sml-str10"], [4, 1]),
        (["width:80%", "width:20%"], [4, 1]),
        (["4.0 颗星，最多 5 颗星", "1.0 out of 5 stars"], [4, 1]),
        (["0.98", "0.02"], [None, None]),
        (["3", "1200", "77"], [None] * 3),
    ],
)
def test_stars(cells, stars):
    reading = read(delimited([["评分", "评价内容"], *zip(cells, REVIEWS, strict=False)]))
    assert [draft.stars for draft in reading.drafts] == stars


def test_one_row_settles_the_order_of_day_and_month():
    reading = read(f"日期,评价内容\n01/02/2025,{A}\n13/02/2025,{B}\n不详,{C}")
    assert [draft.written_at for draft in reading.drafts] == [at(2025, 2, 1), at(2025, 2, 13), None]
    assert reading.unread_dates == 1
    assert refusal(f"日期,评价内容\n01/02/2025,{A}") == (Cause.AMBIGUOUS_DATE, "2", "01/02/2025")


def test_titles_and_totals_do_not_hide_what_a_column_holds():
    reading = read(f"山里果园\n2025-03-01,5星,{A}\n18-Mar-25,1星,{B}\n合计,6,")
    assert reading.drafts == (Draft(A, "", at(2025, 3, 1), stars=5), Draft(B, "", at(2025, 3, 18), stars=1))
    assert reading.empty == 0


@pytest.mark.parametrize(
    ("numbers", "dates"),
    [
        ([45717, 45718.5], [at(2025, 3, 1), at(2025, 3, 2, 12)]),
        ([20250301, 20240229], [at(2025, 3, 1), at(2024, 2, 29)]),
        ([45717, 39900], [None, None]),
    ],
)
def test_bare_numbers_under_no_header_are_dates_if_all_are_recent(numbers, dates):
    reading = read(workbook(评价=zip(numbers, REVIEWS, strict=False)))
    assert [draft.written_at for draft in reading.drafts] == dates


def test_a_count_of_years_cannot_reach_before_online_shops():
    reading = read(f"日期,评价内容\n999年前,{A}")
    assert (reading.drafts, reading.unread_dates) == ((Draft(A),), 1)


def html(rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


GAP = [""] * MAX_COLUMNS


@pytest.mark.parametrize("save", [delimited, html, lambda rows: workbook(评价=rows)])
@pytest.mark.parametrize(
    "rows", [[["留言", "星级", *GAP, "评价内容"], [A, "5", *GAP, B]], [[*GAP, A]]], ids=["beside others", "alone"]
)
def test_columns_past_the_limit_cannot_hide_reviews(save, rows):
    assert refusal(save(rows)) == (Cause.TOO_MANY_COLUMNS,)


def test_figures_past_the_limit_and_a_reviews_own_commas_do_no_harm():
    assert texts(read(delimited([["评价内容", "星级", *GAP, "sku"], [A, 5, *GAP, 7], [*GAP, 7]]))) == [A]
    lines = [A, B, "甜," * MAX_COLUMNS + "甜"]
    assert texts(read("\n".join(lines))) == lines


ORDERS = [
    ["订单号", "收货人", "商品名称", "收货地址", "买家留言"],
    ["1001", "王芳", "猕猴桃", "杭州市桃源路8号", "不要放驿站，谢谢"],
]


def test_an_order_table_is_not_judged():
    assert texts(read(delimited(ORDERS))) == []
    assert texts(read(delimited(ORDERS), "买家留言")) == ["不要放驿站，谢谢"]
    assert texts(read(workbook(订单=ORDERS, 评价=[["评价内容"], [A]]))) == [A]


@pytest.mark.parametrize(
    "headers", ["订单号,收货人,评价内容", "订单号,收货人,顾客反馈", "订单号,收货人,投诉原因", "日期,昵称,买家留言"]
)
def test_reviews_may_stand_beside_their_orders(headers):
    assert texts(read(f"{headers}\n1001,王芳,{A}")) == [A]


def test_thousands_of_tables_are_all_read():
    assert texts(read(f"<table><tr><td>{A}</table>" * 2000)) == [A] * 2000


def facts(reading):
    return [(draft.text, draft.written_at and draft.written_at.day, draft.stars) for draft in reading.drafts]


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


@pytest.mark.parametrize("save", [delimited, html, lambda rows: workbook(评价=rows)])
@pytest.mark.parametrize("between", [[], [[""]], [[""], ["抖音店"]], [["四月的评价"]]])
def test_stacked_tables_keep_their_own_columns(save, between):
    rows = [["评价内容", "商品"], [A, "苹果"], [B, "脐橙"], *between, ["商品", "星级", "评论"], ["红薯", "2", C]]
    reading = read(save(rows))
    assert [(d.text, d.product, d.stars) for d in reading.drafts] == [
        (A, "苹果", None),
        (B, "脐橙", None),
        (C, "红薯", 2),
    ]
    assert reading.empty == 0


def test_a_table_with_no_header_above_one_that_has_it():
    reading = read(f"2025-03-01,{A}\n2025-03-02,{B}\n评价内容,日期\n{C},2025-03-03")
    assert facts(reading) == [(A, 1, None), (B, 2, None), (C, 3, None)]


def merged_workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D2", "三月评价")
        sheet.write_row("A3", ["商品", "日期", "评价内容", "规格"])
        sheet.merge_range("A4:A5", "苹果")
        sheet.merge_range("B4:B7", "2025-03-01")
        sheet.write_column("C4", [A, B])
        sheet.merge_range("C6:C7", C)
        sheet.write_column("D6", ["5斤装", "10斤装"])
    return content.getvalue()


MERGED_HTML = (
    "<table><tr><td>商品<td>日期<td>评价内容<td>规格"
    f"<tr><td rowspan=2>苹果<td rowspan=4>2025-03-01<td>{A}<tr><td>{B}"
    f"<tr><td><td rowspan=2>{C}<td>5斤装<tr><td><td>10斤装</table>"
)


@pytest.mark.parametrize("make", [merged_workbook, lambda: MERGED_HTML])
def test_a_merged_cell_reaches_all_of_its_rows_but_is_one_review(make):
    found = [(draft.text, draft.product, draft.written_at) for draft in read(make()).drafts]
    assert found == [(A, "苹果", at(2025, 3, 1)), (B, "苹果", at(2025, 3, 1)), (C, None, at(2025, 3, 1))]


@pytest.mark.parametrize(
    ("header", "cells", "is_product"),
    [
        ("页面标题", ["保温杯-京东", "雨伞-京东", "台灯-京东"], True),
        ("标题", ["保温杯500ml"] * 3, True),
        ("字段3", ["苹果", "脐橙", "红薯"], True),
        ("标题", ["值得购买", "失望", "一般"], False),
        ("name", ["王芳"] * 3, False),
    ],
)
def test_a_product_under_another_header(header, cells, is_product):
    reading = read(delimited([[header, "评价内容"], *zip(cells, REVIEWS, strict=True)]))
    assert [draft.product for draft in reading.drafts] == (cells if is_product else [None] * 3)


def test_two_stores_may_use_one_id():
    reading = read(f"评价ID,评价内容,店铺\n100001,{A},天猫\n100001,{B},有赞")
    assert [draft.source_id for draft in reading.drafts] == ["100001", "100001"]
