"""Where the tables of a file begin and end: titles, totals, sheets, stacked tables and merged cells."""

import io

import pytest
import xlsxwriter

from bot.domain.unreadable import MAX_COLUMNS, Cause
from bot.intake.reading import Draft
from tests.intake.samples import REVIEWS, at, delimited, facts, html, read, refusal, texts, workbook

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


def test_every_sheet_of_reviews_is_read_and_no_other():
    content = workbook(
        说明=[["本表由后台导出，请不要修改！"]],
        一月=[["星级", "评价内容"], [5, A]],
        空=[],
        续=[[1, B]],
        二月=[["评论", "日期"], [C, at(2025, 2, 1)]],
    )
    assert texts(read(content)) == REVIEWS


def test_titles_and_totals_do_not_hide_what_a_column_holds():
    reading = read(f"山里果园\n2025-03-01,5星,{A}\n18-Mar-25,1星,{B}\n合计,6,")
    assert reading.drafts == (Draft(A, "", at(2025, 3, 1), stars=5), Draft(B, "", at(2025, 3, 18), stars=1))
    assert reading.empty == 0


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


def test_thousands_of_tables_are_all_read():
    assert texts(read(f"<table><tr><td>{A}</table>" * 2000)) == [A] * 2000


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
