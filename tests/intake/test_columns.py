"""Which column holds what, and the question that is asked when two could be the review."""

import pytest

from bot.chat.replies.unreadable import ask_for_column
from bot.chat.replies.voice import Language, Voice
from bot.domain.unreadable import Cause, Unreadable
from bot.intake.reading import Draft
from tests.intake.samples import REVIEWS, ZONE, at, delimited, read, refusal, texts, workbook

A, B, C = REVIEWS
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


def test_terse_reviews_under_no_header_are_found():
    written = ["分量少", "果子偏酸", "回购三次", "很甜"]
    assert texts(read(delimited(["2025-03-01", review, 3] for review in written))) == written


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
