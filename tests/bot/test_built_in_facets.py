"""A built-in facet is named in several places. One that is missed would fail in silence."""

import pytest

from bot.chat.replies.voice import Language, catalogue
from bot.domain.facets import Facet

CHINESE = catalogue(Language.CHINESE)
VALUES = {Facet.PRODUCT: "脐橙", Facet.STORE: "抖音店", Facet.COURIER: "中通", Facet.PROVINCE: "广东"}

pytestmark = pytest.mark.parametrize("facet", [facet for facet in Facet if facet is not Facet.REGION])


def test_a_column_gives_it_and_it_can_be_compared_by(shop, facet):
    name, value = CHINESE[f"facet.{facet}"], VALUES.get(facet, "甲一")
    shop.upload("alice", f"评价内容,{name}\n烂了三个,{value}\n很甜,{value}\n".encode())
    assert value in shop.say("alice", f"对比 {name}")


def test_a_caption_gives_it(shop, facet):
    name, value = CHINESE[f"facet.{facet}"], VALUES.get(facet, "甲一")
    shop.upload("alice", "评价内容\n烂了三个\n很甜\n".encode(), f"{name}：{value}")
    assert value in shop.say("alice", f"对比 {name}")


@pytest.mark.parametrize("language", Language)
def test_it_has_its_names(facet, language):
    assert {f"facet.{facet}", f"role.{facet}"} <= catalogue(language).keys()
