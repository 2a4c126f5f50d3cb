"""The facets by which reviews are sliced: what was bought, where, and how it travelled."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from enum import StrEnum


class Facet(StrEnum):
    """The built-in facets. One that a shop adds goes by the name that the shop gave it."""

    PRODUCT = "product"  # stored as the source gives it, often a listing's title, and shown by its short name
    SKU = "sku"
    STORE = "store"
    COURIER = "courier"
    PROVINCE = "province"
    REGION = "region"  # follows from the province, and is never stored
    ORIGIN = "origin"
    BATCH = "batch"
    WAREHOUSE = "warehouse"
    SUPPLIER = "supplier"


Facets = Mapping[str, str]

_REGIONS = {
    "东北": "黑龙江 吉林 辽宁",
    "华北": "北京 天津 河北 山西 内蒙古",
    "华东": "上海 江苏 浙江 安徽 福建 江西 山东",
    "华中": "河南 湖北 湖南",
    "华南": "广东 广西 海南",
    "西南": "重庆 四川 贵州 云南 西藏",
    "西北": "陕西 甘肃 青海 宁夏 新疆",
    "港澳台": "香港 澳门 台湾",
}
_OTHER_AREAS = {
    "东三省": "黑龙江 吉林 辽宁",
    "江浙沪": "江苏 浙江 上海",
    "江浙沪皖": "江苏 浙江 上海 安徽",
    "江浙": "江苏 浙江",
    "长三角": "江苏 浙江 上海 安徽",
    "京津冀": "北京 天津 河北",
    "川渝": "四川 重庆",
    "云贵": "云南 贵州",
    "云贵川": "云南 贵州 四川",
    "两广": "广东 广西",
    "两湖": "湖北 湖南",
    "北方": "黑龙江 吉林 辽宁 北京 天津 河北 山西 内蒙古 山东 河南 陕西 甘肃 青海 宁夏 新疆",
    "南方": "上海 江苏 浙江 安徽 福建 江西 湖北 湖南 广东 广西 海南 重庆 四川 贵州 云南",
    "港澳": "香港 澳门",
}
AREAS = {area: frozenset(provinces.split()) for area, provinces in (_REGIONS | _OTHER_AREAS).items()}
_REGION_OF = {province: region for region in _REGIONS for province in AREAS[region]}

# People leave the province out before a large city.
_CITIES = {
    "黑龙江": "哈尔滨 大庆 齐齐哈尔",
    "吉林": "长春",
    "辽宁": "沈阳 大连",
    "河北": "石家庄 唐山 保定",
    "山西": "太原",
    "内蒙古": "内蒙 呼和浩特 包头",
    "江苏": "南京 苏州 无锡 常州 南通 徐州",
    "浙江": "杭州 宁波 温州 绍兴 嘉兴 金华",
    "安徽": "合肥",
    "福建": "福州 厦门 泉州",
    "江西": "南昌 赣州",
    "山东": "济南 青岛 烟台",
    "河南": "郑州 洛阳",
    "湖北": "武汉",
    "湖南": "长沙",
    "广东": "广州 深圳 佛山 东莞 珠海",
    "广西": "南宁 桂林",
    "海南": "海口 三亚",
    "四川": "成都",
    "贵州": "贵阳",
    "云南": "昆明",
    "西藏": "拉萨",
    "陕西": "西安",
    "甘肃": "兰州",
    "青海": "西宁",
    "宁夏": "银川",
    "新疆": "乌鲁木齐",
}
_PROVINCE_OF = {place: province for province in _REGION_OF for place in (province, *_CITIES.get(province, "").split())}
_RANK = "省|市|(?:壮族|回族|维吾尔)?自治区|特别行政区"
_PLACE = re.compile(f"({'|'.join(_PROVINCE_OF)})(?![东南西北中]?(?:路|街|大道))({_RANK})?")  # 南京路 is in 上海

_COURIERS = {
    "顺丰": "顺丰|sf",
    "中通": "中通|zto",
    "圆通": "圆通|yto|yt",
    "申通": "申通|sto",
    "韵达": "韵达|yunda|yd",
    "极兔": "极兔|j&t|jt",
    "京东物流": "京东|jd",
    "邮政": "邮政|ems",
    "德邦": "德邦",
    "百世": "百世",
    "菜鸟": "菜鸟|丹鸟",
}
_COURIER = re.compile("|".join(f"(?<![a-z])({names})(?![a-z])" for names in _COURIERS.values()), re.IGNORECASE)
COURIERS = frozenset(_COURIERS)
_MAX_VALUE_LENGTH = 60
_MARKUP = re.compile(r"</?[a-z][^<>]*>|\x1b\[[\d;]*m")


def region_of(province: str) -> str | None:
    return _REGION_OF.get(province)


def provinces_in(name: str) -> frozenset[str]:
    """The provinces that a name such as 东北, 江浙沪 or 广东省 covers; none for any other word."""
    name = name.strip().removesuffix("地区")
    if province := re.fullmatch(f"(.+?)(?:{_RANK})?", name):
        return AREAS.get(name) or frozenset({province[1]} & _REGION_OF.keys())
    return frozenset()


def canonical(facet: str, value: str) -> str:
    """The one spelling under which a value is stored and looked up; empty where it holds no value of the facet."""
    value = " ".join(_MARKUP.sub("", unicodedata.normalize("NFKC", value[:200])).split())
    if facet == Facet.PROVINCE:
        return _province(value)
    if facet == Facet.COURIER:
        return _courier(value)
    if facet == Facet.SKU:  # 净含量:5斤;果径:80mm
        value = " ".join(re.sub(r"(?:^|[;, ])[^\W\d]{1,8}:|;", " ", value).split())
    return value[:_MAX_VALUE_LENGTH]


def _province(address: str) -> str:
    """The province of an address.

    Of an address, only its province. A buyer's name may come first, so a place that says its rank is preferred.
    """
    found = max(_PLACE.finditer(address), key=lambda place: bool(place[2]) or place.start() == 0, default=None)
    return _PROVINCE_OF[found[1]] if found else ""


def _courier(value: str) -> str:
    if found := _COURIER.search(value):
        return list(_COURIERS)[(found.lastindex or 1) - 1]
    name = re.sub(r"[\W_]*[A-Za-z]{0,4}\d{6,}.*", "", value)  # a tracking number leads to the buyer's door
    return re.sub("(?<=..)(?:快递|速递|速运|快运|物流)+(?:有限)?(?:公司)?$", "", name)[:_MAX_VALUE_LENGTH]


def in_order(names: Collection[str]) -> list[str]:
    """Facets' names: the built-in ones in their usual order, and then a shop's own."""
    return [facet for facet in Facet if facet in names] + sorted(name for name in names if name not in tuple(Facet))
