"""A pasted page and a screenshot know the same labels."""

import pytest

from bot.intake.pasted import read_pasted
from bot.intake.screenshots.kinds import Kind, kind_of
from tests.intake.samples import REVIEWS, TODAY, ZONE, texts

A, B, _ = REVIEWS


def on_a_page(line):
    return texts(read_pasted(f"t***1 2025-03-01\n{A}\n{line}\nb***2 2025-03-02\n{B}", ZONE, today=TODAY))


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        *((f"{label}：已经补发", Kind.REPLY) for label in ("商户回复", "掌柜回应", "客服回复", "山里果园客服回复")),
        *((line, Kind.DETAIL) for line in ("重量：5斤", "订单编号：A1001", "SKU：大果")),
        *((line, Kind.NAME) for line in ("小***李", "匿名", "wx_8a3k2", "jd_Ab123")),
    ],
)
def test_the_platforms_lines_are_left_out(line, kind):
    assert (on_a_page(line), kind_of(line)) == ([A, B], kind)


@pytest.mark.parametrize(
    "line", ["联系客服回复：不退", "一直等不到客服回复", "重量：少了半斤", "质量**差", "匿名也要说一句"]
)
def test_a_buyers_lines_that_look_like_them_are_kept(line):
    assert (on_a_page(line), kind_of(line)) == ([f"{A}\n{line}", B], Kind.PROSE)
