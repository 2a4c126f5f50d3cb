"""The words sent with a file or a picture, which can give the batch its product, store or date."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

import rjieba

from bot.intake.chatter import is_greeting, is_thanks
from bot.intake.dates import DATE_WITH_YEAR, DATE_WITHOUT_YEAR, read_date
from lexicons.normalise import has_chinese

_LONGEST_NAME = 30
_LONGEST_CAPTION = 1024
_LABELS = {
    "product": "商品名称|商品|产品|品名|product",
    "store": "店铺名称|店铺|门店|店名|store|shop",
    "date": "日期|时间|date",
}
_ANY_LABEL = "|".join(_LABELS.values())
_LABELLED = re.compile(
    "(?:" + "|".join(f"(?P<{field}>{labels})" for field, labels in _LABELS.items()) + r")\s*[:：=是]\s*"
    rf"(?P<value>[^,，;；。\n#]*?)\s*(?=(?:{_ANY_LABEL})\s*[:：=是]|[,，;；。\n#]|$)",
    re.IGNORECASE,
)
_HASHTAG = re.compile(r"[#＃]([^\s#＃,，;；。]*[^\W\d][^\s#＃,，;；。]*)[#＃]?")
_DATE = re.compile(
    rf"(?<![\d.])(?:{DATE_WITH_YEAR}|{DATE_WITHOUT_YEAR}|[一二三四五六七八九十]{{1,2}}月[一二三四五六七八九十]{{1,3}}[日号])(?!\d)"
)
_STORE = re.compile("(.*店铺?|天猫|淘宝|京东|拼多多|抖音|快手|美团|饿了么|有赞|小红书|视频号)")
# The words around a name: "帮我看看这批猕猴桃的评价".
_AROUND = re.compile(
    r"请|麻烦|帮我|帮忙|分析|统计|汇总|看看|看一?下|一下|这是|这[些批个份张几]|以下是?|最[近新]|所有|全部|[上本这][周月]|上个月|这个月|"
    r"(?:\d{1,4}年)?[\d一二三四五六七八九十]{1,2}月份?|顾客|客户|买家|用户|评价|评论|[好中差]评|追评|反馈|截图|图片|照片|文件|表格|数据|导出|"
    r"聊天|记录|后台|订单|的|[\s,，;；。、!！?？:：~～]"
)
_NOT_A_PRODUCT = re.compile(
    "问题|情况|老板|结果|原因|快递|物流|东西|内容|投诉|报告|质量|[太很烂坏差]|^[a-z]+$|^/", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Caption:
    product: str | None = None
    store: str | None = None
    written_at: datetime | None = None  # aware; the start of the day where only a day is given


def read_caption(text: str, zone: ZoneInfo, *, today: date) -> Caption:
    """Unlabelled words name a product only where they can be nothing else: a wrong one would file the whole batch."""
    text = text[:_LONGEST_CAPTION]
    given = {field: found["value"] for found in _LABELLED.finditer(text) for field in _LABELS if found[field]}
    dates = [given.get("date", ""), *_DATE.findall(text)]
    moments = [moment for value in dates if (moment := read_date(value, zone, today))]
    is_period = len({moment.at.date() for moment in moments}) > 1

    rest = _DATE.sub(" ", _LABELLED.sub(" ", text))
    tags = _HASHTAG.findall(rest)
    stores = [tag for tag in tags if _STORE.fullmatch(tag)]
    products = [tag for tag in tags if tag not in stores and _AROUND.sub("", tag)]
    words = [
        word for word in _AROUND.split(_HASHTAG.sub(" ", rest)) if word and not (is_greeting(word) or is_thanks(word))
    ]
    names = [part for word in words for part in _STORE.split(word, maxsplit=1) if part]
    if all(_STORE.fullmatch(name) or _is_a_thing(name) for name in names):
        stores += [name for name in names if _STORE.fullmatch(name) and name not in ("店", "店铺")]
        things = [name for name in names if not _STORE.fullmatch(name)]
        products += things if len(things) == 1 else []
    return Caption(
        product=_name(given.get("product"), *products),
        store=_name(given.get("store"), *stores),
        written_at=moments[0].at if moments and not is_period else None,
    )


def says_something(text: str) -> bool:
    """More than "帮我看看这张截图"."""
    return has_chinese(_AROUND.sub("", text)) and not (is_greeting(text) or is_thanks(text))


def _name(*candidates: str | None) -> str | None:
    names = (_DATE.sub("", name).strip(" \"'“”「」") for name in candidates if name)
    return next((name for name in names if 0 < len(name) <= _LONGEST_NAME), None)


def _is_a_thing(word: str) -> bool:
    """A noun phrase: it has a noun, ends in no verb or adjective, and has none of a sentence's small words."""
    if _NOT_A_PRODUCT.search(word) or not re.fullmatch(r"[\w.+-]+", word):
        return False
    tags: list[str] = [tag for _, tag in rjieba.tag(word)]
    return (
        any(tag[0] == "n" or tag == "eng" for tag in tags)
        and tags[-1][0] not in "va"
        and not any(tag[0] in "rudycp" for tag in tags)
    )
