"""The words sent with a file or a picture, which can give the batch its product, store, date or other facets."""

import re
from datetime import date
from enum import Enum, auto
from zoneinfo import ZoneInfo

import rjieba

from bot.domain.facets import COURIERS, Facet, canonical
from bot.domain.goods import GOODS
from bot.domain.submissions import Caption
from bot.intake.boilerplate import order_number
from bot.intake.chatter import is_greeting, is_thanks, words_of
from bot.intake.dates import DATE_WITH_YEAR, DATE_WITHOUT_YEAR, read_date
from lexicons.normalise import has_chinese

_LONGEST_NAME = 30
_LONGEST_CAPTION = 1024
_LABELS: dict[str, str] = {
    "competitor": "竞品|竞争对手|对手|同行|competitor",
    "order": "订单编?号|订单|order",
    "date": "日期|时间|date",
    Facet.PRODUCT: "商品名称|商品|产品|品名|product",
    Facet.STORE: "店铺名称|店铺|门店|店名|store|shop",
    Facet.SKU: "规格|sku",
    Facet.COURIER: "(?:快递|物流)(?:公司)?|courier",
    Facet.PROVINCE: "(?:收货)?(?:省份|地区)|province",
    Facet.ORIGIN: "产地|产区|origin",
    Facet.BATCH: "批次号?|批号|batch",
    Facet.WAREHOUSE: "仓库|发货仓|warehouse",
    Facet.SUPPLIER: "供应商|供货商|supplier",
}
_LABEL = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{labels})" for name, labels in _LABELS.items()) + ")"
    # 快递是真的慢 is a remark, so most labels need their colon.
    r"(?:\s*[:：=]|(?<=[商产竞]品|名称|店[铺名]|门店|品名|日期|时间)是|"
    r"(?<=竞品)(?=\s)|(?<=单号|编号|订单)(?= ?\d{6}))\s*",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[,，;；。\n]|(?=#)")
_MAY_HOLD_SPACES = (Facet.PRODUCT, Facet.STORE, Facet.SKU, "date")
_NOT_IN_FACETS = (Facet.PRODUCT, Facet.STORE, "date", "order", "competitor")
_QUOTES = " \"'“”「」"
_SIZE = re.compile(r"(?<![^\s,，#])[\d.]+(?:斤|公斤|kg|g|克|枚|个)装(?![^\s,，#])", re.IGNORECASE)
_COURIER = re.compile(rf"(?<![^\s,，#])(?:{'|'.join(sorted(COURIERS))}|京东快递)(?:快递|速运|速递)?(?![^\s,，#])")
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
    "竞品|同行|对手|问题|情况|老板|结果|原因|快递|物流|东西|内容|投诉|报告|质量|[太很烂坏差]|^[a-z]+$|^/", re.IGNORECASE
)
_WHAT = "(?:发?的)?(?:这?[一几]?[批份个些张])?(?:评[价论]|表格?|文件|截图)?都?是"
_ABOUT_THE_LAST = re.compile(rf"(?:这一?[批份个些张]?|刚[才刚]?那?|上面那?){_WHAT}[:：\s]*(.+?)。?")
_ABOUT_THE_NEXT = re.compile(rf"(?:下面|以下|接下来|下一[批份个]){_WHAT}[:：\s]*(.+?)[。：:]?")
_ONLY_LABELS = re.compile(
    rf"(?:(?:{'|'.join(_LABELS.values())}) ?[:：] ?[^\s:：,，;；。]++[\s,，;；。]*)+", re.IGNORECASE
)
_LONGEST_ALONE = 80


class Target(Enum):
    """The upload that a caption in a message of its own speaks of."""

    LAST = auto()
    NEXT = auto()
    EITHER = auto()


def read_lone_caption(text: str, zone: ZoneInfo, *, today: date) -> tuple[Caption, Target] | None:
    """Reads a message that does nothing but label an upload: 店铺：抖音, or 这批是竞品果园老农的."""
    text = text.strip()
    if len(text) > _LONGEST_ALONE or re.search("[吗么呢谁哪啥?？]|是不是|还是", text):
        return None
    if _ONLY_LABELS.fullmatch(text):
        words, target = text, Target.EITHER
    elif found := _ABOUT_THE_LAST.fullmatch(text) or _ABOUT_THE_NEXT.fullmatch(text):
        words = re.sub("(竞品|竞争对手|同行)(?![:：]|$)", r"\1：", re.sub("的?(?:评[价论])?$", "", found[1]))
        target = Target.LAST if found.re is _ABOUT_THE_LAST else Target.NEXT
    else:
        return None
    caption = read_caption(words, zone, today=today)
    # 商品：很好, 这是陈米 and 下面是小果 are reviews.
    names = [name for name in (caption.store, caption.product) if name]
    are_names = all(_STORE.fullmatch(name) or name in GOODS or _is_a_thing(name) for name in names)
    may_name_a_product = target is not Target.NEXT and not text.startswith("这是")
    has_subject = caption.competitor or caption.store or (caption.product and may_name_a_product)
    return (caption, target) if has_subject and are_names and not caption.unused else None


def read_caption(text: str, zone: ZoneInfo, *, today: date) -> Caption:
    """Reads labelled values (快递：中通), hashtags, and bare words that can mean only one thing."""
    given, rest = _labelled_values(text[:_LONGEST_CAPTION])
    for facet, pattern in ((Facet.SKU, _SIZE), (Facet.COURIER, _COURIER)):
        if facet not in given and len(found := pattern.findall(rest)) == 1:
            given[facet], rest = found[0], pattern.sub(" ", rest)

    dates = [given.get("date", ""), *_DATE.findall(f"{rest} {given.get(Facet.PRODUCT)} {given.get(Facet.STORE)}")]
    moments = [moment for value in dates if (moment := read_date(value, zone, today))]
    written_at = moments[0] if len({moment.date() for moment in moments}) == 1 else None

    products, stores, others = _bare_names(_DATE.sub(" ", rest))
    products = [*filter(None, [given.get(Facet.PRODUCT)]), *products]
    stores = [*filter(None, [given.get(Facet.STORE)]), *stores]
    values = {name: canonical(name, value) for name, value in given.items() if name not in _NOT_IN_FACETS}
    order = order_number(given.get("order", ""))
    understood = [
        not others and len(set(products)) < 2 and len(set(stores)) < 2,
        all(map(_name, products + stores)) and all(values.values()),
        written_at or not any(dates),
        order or "order" not in given,
    ]
    return Caption(
        product=_name(*products),
        store=_name(*stores),
        written_at=written_at,
        facets={name: value for name, value in values.items() if value},
        order=order,
        competitor=_competitor(given.get("competitor"), others),
        unused=not all(understood),
    )


def _labelled_values(text: str) -> tuple[dict[str, str], str]:
    """Each label's value, which runs to a pause or the next label; and the text without them."""
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels] + [len(text)]
    given, rest = {}, [text[: ends[0]]]
    for label, end in zip(labels, ends[1:], strict=True):
        value, *after = _PAUSE.split(text[label.end() : end], maxsplit=1)
        if label.lastgroup not in _MAY_HOLD_SPACES:
            value, *more = value.split(maxsplit=1) or [""]
            after += more
        elif (
            label.lastgroup == Facet.PRODUCT
            and len(words := value.rsplit(maxsplit=1)) > 1
            and _STORE.fullmatch(words[1])
        ):
            value, after = words[0], [words[1], *after]
        given[str(label.lastgroup)] = value.strip()
        rest += after
    return {name: value for name, value in given.items() if value or name == "competitor"}, " ".join(rest)


def _bare_names(text: str) -> tuple[list[str], list[str], list[str]]:
    """The products, stores and other words. A wrong product would misfile the batch, so doubt gives none."""
    tags = _HASHTAG.findall(text)
    stores = [tag for tag in tags if _STORE.fullmatch(tag)]
    products = [tag for tag in tags if tag not in stores and _AROUND.sub("", tag)]
    words = [w for w in _AROUND.split(_HASHTAG.sub(" ", text)) if words_of(w) and not (is_greeting(w) or is_thanks(w))]
    names = [part for word in words for part in _STORE.split(word, maxsplit=1) if part and part not in ("店", "店铺")]
    things = [name for name in names if not _STORE.fullmatch(name)]
    if not all(map(_is_a_thing, things)):
        return products, stores, names
    stores += [name for name in names if name not in things]
    return (products + things, stores, []) if len(things) == 1 else (products, stores, things)


def _competitor(name: str | None, other_words: list[str]) -> str | None:
    """The competitor that a caption names. Its reviews stay apart from ours even where no name is given."""
    if name is None and not any(word in ("竞品", "竞争对手", "同行") for word in other_words):
        return None
    return (name or "").strip(_QUOTES)[:_LONGEST_NAME] or "竞品"


def says_something(text: str) -> bool:
    """Whether the words say more than 帮我看看这张截图."""
    return has_chinese(_AROUND.sub("", text)) and not (is_greeting(text) or is_thanks(text))


def _name(*candidates: str) -> str | None:
    names = (_DATE.sub("", name).strip(_QUOTES) for name in candidates)
    return next((name for name in names if 0 < len(name) <= _LONGEST_NAME), None)


def _is_a_thing(word: str) -> bool:
    """Whether a word is a noun phrase: a noun, no final verb or adjective, and none of a sentence's small words."""
    if _NOT_A_PRODUCT.search(word) or not re.fullmatch(r"[\w.+-]+", word):
        return False
    tags: list[str] = [tag for _, tag in rjieba.tag(word)]
    return (
        any(tag[0] == "n" or tag == "eng" for tag in tags)
        and tags[-1][0] not in "va"
        and not any(tag[0] in "rudycp" for tag in tags)
    )
