"""Finds the periods, names, faults and numbers in a sentence. Chinese has no spaces, so the longest reading wins."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from functools import cache

import cn2an

from bot.chat.commands.words import ATTRIBUTES, SENTIMENTS
from bot.chat.names import ShopNames, Values, as_typed, plain_text, spelling
from bot.chat.periods import find_periods
from bot.domain.facets import Facet
from bot.domain.goods import GOODS
from bot.domain.numerals import with_digits
from bot.domain.periods import Period
from lexicons.faults import fault_words
from lexicons.labels import Attribute, Fault, Sentiment


class Kind(Enum):
    """A kind's value is the letter that stands for it in the classifier's input. Of equal lengths, the first wins."""

    WORD = "W"  # 含:冰袋
    VALUE = "V"  # of a facet: 猕猴桃, 中通, 东北
    PERIOD = "T"
    ALL_TIME = "U"
    LAST_BATCH = "B"
    COMPETITOR = "R"
    MEMBER = "M"
    STARS = "X"
    PAGE = "Y"
    SENTIMENT = "S"
    FOLLOWED_UP = "Z"  # 追评
    FACET = "D"  # a facet's own name: 快递, 省份
    ATTRIBUTE = "A"
    FAULT = "F"
    ORDER = "O"
    NUMBER = "N"  # perhaps a review's
    PLAIN = ""  # an ordinary word that holds a shorter name, as 辛苦 丑八怪 holds 苦


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of a sentence. Its kind says which of the later fields are set."""

    kind: Kind
    start: int
    end: int
    text: str = ""
    period: Period | None = None
    facet: str = ""
    values: frozenset[str] = frozenset()  # of the facet; or the members, the competitors or the word
    numbers: tuple[int, ...] = ()  # or stars, or the page
    sentiments: tuple[Sentiment, ...] = ()
    attribute: Attribute | None = None
    faults: tuple[Fault, ...] = ()


FACET_WORDS: Mapping[str, str] = {
    word: facet
    for facet, words in {
        Facet.PRODUCT: "商品 产品 品种 品类 单品 products",
        Facet.SKU: "规格 skus",
        Facet.STORE: "店铺 店 平台 渠道 门店 stores",
        Facet.COURIER: "快递 快递公司 物流公司 couriers",
        Facet.PROVINCE: "省份 省 省市 provinces",
        Facet.REGION: "地区 区域 大区 地方 regions",
        Facet.ORIGIN: "产地 产区 origins",
        Facet.BATCH: "批次 batches",
        Facet.WAREHOUSE: "仓库 仓 warehouses",
        Facet.SUPPLIER: "供应商 供货商 suppliers",
    }.items()
    for word in (facet, *words.split())
}
_SENTIMENT_WORDS = {
    **{word: (sentiment,) for word, sentiment in SENTIMENTS.items()},
    **dict.fromkeys(
        ("负评", "负面", "坏评", "差平", "查评", "差坪", "不好的评价", "不好的评论", "bad"), (Sentiment.NEGATIVE,)
    ),
    **dict.fromkeys(("正面", "好平", "good"), (Sentiment.POSITIVE,)),
    "中差评": (Sentiment.NEUTRAL, Sentiment.NEGATIVE),
}
_PLAIN_WORDS = (
    "辛苦 丑八怪 有没用 有没效果 管不管用 值不值 好不好用 慢慢 贵店 店长 店主 本店 省事 省心 好的坏的 好坏 不少 甜不甜 "
    "好中差评"
)
_FOLLOWED_UP = "追评 追加评价 追加评论 follow-ups"
DEGREES = ("太", "很", "好", "有点", "比较", "特别", "偏")
_SAME_SOUND = str.maketrans("分得秤", "份的称")
_LONGEST_WORD = 40
_SURNAME = "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜程魏苏吕]"
_NICKNAME = re.compile(f"[小老阿]({_SURNAME})(?![道蜜姜瓜桃子])|({_SURNAME})(?:姐|哥|总|经理|师傅|店长|主管)")
_EXCEPT = re.compile("(?:除了|除开|除去|不算|不看|不含|不包括|排除|不要|去掉|except )$")
_EXCEPTED = re.compile(r"以外|之外|除外|的?(?:不要|不算|不看|去掉|排除)(?!\w)")
# 大米 is often only 米, which is also part of 米粉 and 厘米.
_RICE = re.compile(r"(?<![^\W的说那这看下月周天把咱们家])米(?![^\W里的有袋生发呢大评差好怎咋最这上为])")
_STAR = "[1-5一二两三四五]"
_STARS = re.compile(
    rf"(?<![\d.十])({_STAR})(?:([-~到至、和]?)({_STAR}))? ?"
    r"(?:颗?星(?![期半])级?|-?stars?)(?:[及或]?以([上下]))?|(低分|低星)"
)
_HAN_NUMBER = "[零〇一二两三四五六七八九十百千]"
_UNIT = (
    r"[斤克块元毛个箱件枚只盒袋折倍天年月日周次遍单%:.\d]|条(?!那|这)|公斤|小时|kg|[ap]m"
    r"|(?<!\d{3})(?:点(?![样解错])|分(?![派配给]))|(?<=00)分(?![派配给])"
)
_NUMBER = re.compile(
    rf"(?:#|编号 ?|第)?(?<![\d:.a-z])(\d{{1,8}})(?:号? ?[-~到至] ?#?(\d{{1,8}}))?(?:号|(?<=\d)(?!{_UNIT})|条(?=[那这]))"
    rf"|第(\d{{1,8}}|{_HAN_NUMBER}+)[条个]|({_HAN_NUMBER}+)号|({_HAN_NUMBER}+[百千]{_HAN_NUMBER}+)(?!{_UNIT})"
)
_MOST_IN_A_RANGE = 100
_NO_NUMERAL = (ValueError, KeyError)  # what cn2an raises for 十十 and for 十十一
_MARKERS = (
    (Kind.WORD, re.compile(r"(?:含|包含|提到|关键词|word):(\S+)|[「『\"']([^「」『』\"']+)[」』\"']")),
    (
        Kind.ALL_TIME,
        re.compile(
            r"(?:全部|所有|不限)时间|历史以?来|有史以来|开店以来|一直以来|至今为止|到?目前为止|\ball(?: time)?\b"
        ),
    ),
    (Kind.ALL_TIME, re.compile(r"(?<![^ ])(?:全部|所有)(?![^ ])")),
    (
        Kind.LAST_BATCH,
        re.compile(
            r"(?<![^ ])(?:这批|batch)(?![^ ])|这一?批(?=[里的评差好怎咋总汇])|刚才?[发传导转][^ ,]{0,3}那[批些]"
        ),
    ),
    (Kind.ORDER, re.compile(r"(?<!\d)(\d[\d-]{9,30})(?!\d)")),
)


def find_mentions(text: str, names: ShopNames, today: date, typed: str = "") -> list[Mention]:
    """The mentions in a plain text, in order and with no overlap. A quoted word is spelt as it is in `typed`."""
    order = list(Kind)
    candidates = [
        *(Mention(Kind.PERIOD, p.start, p.end, period=p.period) for p in find_periods(text, today, names.first_day)),
        *_words(text, names),
        *_labelled_values(text, names),
        *_rice(text, names),
        *_people(text, names),
        *_numbers(text),
        *(
            Mention(kind, *found.span(), values=frozenset(as_typed(word, typed) for word in found.groups() if word))
            for kind, pattern in _MARKERS
            for found in pattern.finditer(text)
        ),
    ]
    chosen: list[Mention] = []
    for mention in sorted(candidates, key=lambda m: (m.start, -m.end, order.index(m.kind))):
        if not chosen or mention.start >= chosen[-1].end:
            chosen.append(mention)
    settled = (_settled(mention, chosen, text, names) for mention in chosen if mention.kind is not Kind.PLAIN)
    return [replace(mention, text=text[mention.start : mention.end]) for mention in settled]


def gaps(text: str, mentions: list[Mention]) -> list[str]:
    """What stands before, between and after the mentions."""
    edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.end)), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


@cache
def _common_words() -> dict[str, Mention]:
    """The words that mean the same in every shop."""
    blank = Mention(Kind.PLAIN, 0, 0)
    return {
        **dict.fromkeys(_PLAIN_WORDS.split(), blank),
        **{word: replace(blank, kind=Kind.ATTRIBUTE, attribute=attribute) for word, attribute in ATTRIBUTES.items()},
        **dict.fromkeys(_FOLLOWED_UP.split(), replace(blank, kind=Kind.FOLLOWED_UP)),
        **{word: replace(blank, kind=Kind.FAULT, faults=faults) for word, faults in _fault_spellings().items()},
        **{
            word: replace(blank, kind=Kind.FACET, facet=facet, attribute=ATTRIBUTES.get(word))
            for word, facet in FACET_WORDS.items()
        },
        **{word: replace(blank, kind=Kind.SENTIMENT, sentiments=meant) for word, meant in _SENTIMENT_WORDS.items()},
    }


def _fault_spellings() -> dict[str, tuple[Fault, ...]]:
    """Each word for a fault, also with a degree (水分太少) and as it is often mistyped (水份少)."""
    listed = {spelling(word): faults for word, faults in fault_words().items()}
    graded = {
        word[:-1] + degree + word[-1]: faults
        for word, faults in listed.items()
        if len(word) > 2 and word[-1] in "慢少小差多薄高"
        for degree in DEGREES
    }
    return {word.translate(_SAME_SOUND): faults for word, faults in (graded | listed).items()} | graded | listed


def _words(text: str, names: ShopNames) -> Iterator[Mention]:
    common, own_facets = _common_words(), {spelling(facet): facet for facet in names.facets}
    for start in range(len(text)):
        for end in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
            word = text[start:end]
            if not (word in common or word in names.words or word in own_facets) or _is_cut(text, start, end):
                continue
            if word in common:
                yield replace(common[word], start=start, end=end)
            elif word in own_facets:
                yield Mention(Kind.FACET, start, end, facet=own_facets[word])
            if word in names.words and not (word.isdecimal() and len(word) < 6):
                yield Mention(Kind.VALUE, start, end)
            for earlier in range(max(start - 4, 0), start - 1) if word in GOODS else ():  # 红心 before 猕猴桃
                if any(text[earlier:end] in title for title in names.folded_titles):
                    yield Mention(Kind.VALUE, earlier, end)


def _is_cut(text: str, start: int, end: int) -> bool:
    """Whether either end falls inside a Latin word or a number, or the word ends inside 快递员."""
    return text[max(end - 2, 0) : end + 1] == "快递员" or any(
        at and re.fullmatch(r"[a-z_]{2}|[\d.]\d", text[at - 1 : at + 1]) for at in (start, end)
    )


def _labelled_values(text: str, names: ShopNames) -> Iterator[Mention]:
    """A value after its facet's name, where it could be taken for something else: 产地:陕西, 批次1203."""
    for word, facet in (*FACET_WORDS.items(), *((spelling(facet), facet) for facet in names.facets)):
        for found in re.finditer(f"{re.escape(word)}[:=是为]? ?", text) if word in text else ():
            for value in names.values_of(facet):
                end = found.end() + len(spelling(value))
                if text[found.end() : end] == spelling(value) and not found[0].endswith(f"{word} "):
                    yield Mention(Kind.VALUE, found.start(), end, facet=facet, values=frozenset([value]))


def _rice(text: str, names: ShopNames) -> Iterator[Mention]:
    for found in _RICE.finditer(text):
        if (rice := names.meanings("大米")[0]).values:
            yield Mention(Kind.VALUE, *found.span(), facet=rice.facet, values=rice.values)


def _people(text: str, names: ShopNames) -> Iterator[Mention]:
    for kind, people in ((Kind.COMPETITOR, names.competitors), (Kind.MEMBER, names.members)):
        lead = "(?:(?:竞品|competitor):? ?)?" if kind is Kind.COMPETITOR else "@?"
        for name in people:
            if len(word := plain_text(name)) > 1 and not word.isdecimal() and word in text:
                for found in re.finditer(lead + re.escape(word), text):
                    if not _is_cut(text, *found.span()):
                        yield Mention(kind, *found.span(), values=frozenset([name]))
    for found in re.finditer(r"(?:竞品|competitor):(\S+)|竞品|竞争对手|同行|对手|别人家|别家|\bcompetitors?\b", text):
        meant = (name for name in names.competitors if (found[1] or "") in plain_text(name))
        yield Mention(Kind.COMPETITOR, *found.span(), values=frozenset(meant))
    for found in _NICKNAME.finditer(text):
        called = [name for name in names.members if found[0] in name]
        by_surname = (name for name in names.members if name.startswith(found[1] or found[2]))
        yield Mention(Kind.MEMBER, *found.span(), values=frozenset(called or by_surname))


def _numbers(text: str) -> Iterator[Mention]:
    for found in _STARS.finditer(text):
        low, high = (1, 2) if found[5] else sorted(int(with_digits(n)) for n in (found[1], found[3] or found[1]))
        stars = range(1 if found[4] == "下" else low, (5 if found[4] == "上" else high) + 1)
        yield Mention(Kind.STARS, *found.span(), numbers=(low, high) if found[2] in ("、", "和") else tuple(stars))
    for found in re.finditer(rf"第(\d{{1,6}}|{_HAN_NUMBER}{{1,3}})页", text):
        with suppress(*_NO_NUMERAL):
            yield Mention(Kind.PAGE, *found.span(), numbers=(int(cn2an.cn2an(found[1], "smart")),))
    for found in _NUMBER.finditer(text):
        with suppress(*_NO_NUMERAL):
            ends = [int(n if n.isdecimal() else cn2an.cn2an(n, "smart")) for n in found.groups() if n]
            if 0 <= ends[-1] - ends[0] < _MOST_IN_A_RANGE:
                yield Mention(Kind.NUMBER, *found.span(), numbers=tuple(range(ends[0], ends[-1] + 1)))


def _settled(mention: Mention, others: list[Mention], text: str, names: ShopNames) -> Mention:
    """Gives a name its facet and values, and applies a 除了 before it or a 除外 after it."""
    if mention.kind is not Kind.VALUE:
        return mention
    meaning = Values(mention.facet, mention.values) if mention.facet else _meaning(mention, others, text, names)
    lead, trail = _EXCEPT.search(text[: mention.start]), _EXCEPTED.match(text, mention.end)
    start, end = lead.start() if lead else mention.start, trail.end() if trail else mention.end
    overlaps = any(other.start < end and start < other.end for other in others if other is not mention)
    if (lead or trail) and meaning.values and not overlaps:
        rest = names.values_of(meaning.facet) - meaning.values
        return replace(mention, start=start, end=end, facet=meaning.facet, values=rest)
    return replace(mention, facet=meaning.facet, values=meaning.values)


def _meaning(mention: Mention, others: list[Mention], text: str, names: ShopNames) -> Values:
    """What a name means. It takes the facet of the one listed with it: in 京东和中通, 京东 is a courier."""
    meanings = names.meanings(text[mention.start : mention.end]) or [Values(Facet.PRODUCT, frozenset())]
    listed_with = {
        meaning.facet
        for other in others
        if other.kind is Kind.VALUE and other is not mention and not other.facet
        if re.fullmatch("[ ,、和跟与同比]|还是|vs", text[min(mention.end, other.end) : max(mention.start, other.start)])
        for meaning in names.meanings(text[other.start : other.end])[:1]
    }
    return next((meaning for meaning in meanings if meaning.values and meaning.facet in listed_with), meanings[0])
