import json

import pytest

from bot.domain.submissions import Columns, Order
from bot.domain.unreadable import Cause
from tests.intake.samples import REVIEWS, delimited, read, refusal, texts, workbook

A, B, C = REVIEWS
ROW = {
    "订单编号": '="6912345678901234567"',
    "商品规格": "净含量:5斤;果径:80mm",
    "物流公司": "中通快递",
    "收货人": "王芳",
    "收货地址": "吉林省长春市人民大街8号",
    "产地": "赣南",
    "批次号": "1102A",
    "发货仓库": "赣州仓",
    "供应商": "张建国",
    "包装": "泡沫箱",
    "评价内容": A,
}
FACETS = {
    "sku": "5斤 80mm",
    "courier": "中通",
    "province": "吉林",
    "origin": "赣南",
    "batch": "1102A",
    "warehouse": "赣州仓",
    "supplier": "张建国",
}
TABLE = [list(ROW), list(ROW.values())]


@pytest.mark.parametrize("make", [lambda: delimited(TABLE), lambda: json.dumps([ROW])])
def test_facets_are_kept_and_nothing_of_the_buyer(make):
    reading = read(make())
    assert (reading.drafts[0].order, reading.drafts[0].facets) == ("6912345678901234567", FACETS)
    assert (reading.columns.used["收货地址"], reading.columns.left) == ("province", ("收货人", "包装"))
    assert "王芳" not in repr(reading) and "长春" not in repr(reading)


def test_a_shop_adopts_corrects_and_leaves_out_columns():
    reading = read(delimited(TABLE), facet_columns={"包装": "箱型", "发货仓库": "supplier", "产地": ""})
    kept = {name: FACETS[name] for name in ("sku", "courier", "province", "batch")}
    assert reading.drafts[0].facets == kept | {"箱型": "泡沫箱", "supplier": "赣州仓"}
    assert reading.columns.left == ("收货人", "产地", "供应商")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("收货人", ["阿芳", "猫", "Tom"]),
        ("收货地址", ["浙江省杭州市", "吉林省", "上海"]),
        ("甲", ["王芳", "李建国", "陈小明"]),
        ("甲", ["13812345678", "13912345678", "13712345678"]),
        ("甲", ["杭州市桃源路8号", "幸福小区5号楼501", "文三路138号"]),
    ],
)
def test_buyers_details_cannot_be_adopted(header, cells):
    reading = read(delimited([[header, "评价内容"], *zip(cells, REVIEWS, strict=True)]), facet_columns={header: "来源"})
    assert [draft.facets for draft in reading.drafts] == [{}] * 3
    assert reading.columns.left == (header,)


@pytest.mark.parametrize("number", ["6.91235E+18", "6912345678901230000", "0", "6912****4567"])
def test_a_number_that_many_orders_could_share_is_none(number):
    assert read(f"订单号,评价内容\n{number},{A}").drafts[0].order is None


def test_couriers_and_provinces_are_known_without_a_header():
    reading = read(f"2025-03-01,中通,吉林省,{A}\n2025-03-02,顺丰速运,广东,{B}")
    assert reading.drafts[1].facets == {"courier": "顺丰", "province": "广东"}
    assert read(f"发货地,物流,评价内容\n江西,很快,{A}").drafts[0].facets == {}


def test_only_our_own_workbook_has_our_numbers():
    assert read(f"编号,评价内容\n12345678,{A}").drafts[0].number is None
    (draft,) = read(f"编号,评价内容,判断,箱型\n12345678,{A},好评,纸箱", facet_columns={"包装": "箱型"}).drafts
    assert (draft.number, draft.source_id, draft.facets) == (12345678, None, {"箱型": "纸箱"})


ORDERS = [
    [
        "主订单编号",
        "子订单编号",
        "商品标题",
        "订单状态",
        "实付金额",
        "订单关闭原因",
        "收货人",
        "收货地址",
        "物流公司",
        "买家留言",
    ],
    ["1001", "2001", "苹果", "交易成功", "39.9", "没有关闭", "王芳", "杭州市桃源路8号", "圆通速递", "不要放驿站，谢谢"],
    ["1001", "2002", "脐橙", "交易成功", "29.9", "不想要了", "王芳", "杭州市桃源路8号", "圆通速递", ""],
]


@pytest.mark.parametrize(
    "make",
    [
        lambda: delimited(ORDERS),
        lambda: json.dumps({"orders": [dict(zip(ORDERS[0], row, strict=True)) for row in ORDERS[1:]]}),
    ],
)
def test_an_order_table_gives_only_facets(make):
    reading = read(make())
    shared = {"courier": "圆通", "province": "浙江"}
    assert reading.drafts == ()
    assert reading.orders == (
        Order("1001", shared),
        Order("2001", shared | {"product": "苹果"}),
        Order("2002", shared | {"product": "脐橙"}),
    )
    assert reading.columns.left == ("订单状态", "实付金额", "订单关闭原因", "收货人", "买家留言")


def test_a_workbook_may_hold_reviews_and_orders():
    reading = read(workbook(评价=[["订单号", "评价内容"], [1001, A]], 订单=[["订单号", "快递"], [1001, "韵达"]]))
    assert (texts(reading), reading.orders) == ([A], (Order("1001", {"courier": "韵达"}),))
    assert reading.columns == Columns({"订单号": "order", "评价内容": "review", "快递": "courier"})


def test_an_order_table_without_numbers_is_refused():
    assert refusal("订单号,收货人,快递公司\n6.91E+18,王芳,中通") == (Cause.NO_ORDERS,)


@pytest.mark.parametrize("header", ["省份", "省", "所在省份", "地区", "城市", "详细地址", "买家省份"])
def test_a_province_needs_no_word_for_the_buyer_in_its_header(header):
    rows = zip(REVIEWS, ["吉林省", "上海市", "广东省"], strict=True)
    reading = read(delimited([["评价内容", header], *rows]))
    assert [draft.facets["province"] for draft in reading.drafts] == ["吉林", "上海", "广东"]
