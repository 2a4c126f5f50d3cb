import pytest

from bot.domain.facets import Facet, canonical, provinces_in, region_of


@pytest.mark.parametrize(
    ("facet", "value", "expected"),
    [
        *((Facet.COURIER, value, "中通") for value in ["中通", "中通快递", " ZTO ", "中通快递:78912345678901"]),
        (Facet.COURIER, "京东快递", "京东物流"),
        (Facet.COURIER, "中国邮政EMS", "邮政"),
        (Facet.COURIER, "安能物流 300012345678", "安能"),
        (Facet.COURIER, "78912345678901", ""),
        (Facet.PROVINCE, "黑龙江省 哈尔滨市 南岗区 学府路52号", "黑龙江"),
        (Facet.PROVINCE, "广西壮族自治区", "广西"),
        (Facet.PROVINCE, "王海南，13812345678，广东省中山市", "广东"),
        (Facet.PROVINCE, "IP属地：上海", "上海"),
        (Facet.PROVINCE, "杭州市西湖区文三路138号", "浙江"),
        (Facet.PROVINCE, "黄浦区南京东路1号", ""),
        (Facet.SKU, " ５斤装　大果", "5斤装 大果"),
    ],
)
def test_a_value_has_one_spelling(facet, value, expected):
    assert canonical(facet, value) == expected


def test_provinces_roll_up_into_regions():
    assert (region_of("吉林"), region_of("火星")) == ("东北", None)
    assert provinces_in("东北地区") == {"黑龙江", "吉林", "辽宁"}
    assert provinces_in("江浙沪") < provinces_in("华东")
    assert provinces_in("新疆维吾尔自治区") == {"新疆"}
    assert provinces_in("中通") == provinces_in("") == frozenset()
