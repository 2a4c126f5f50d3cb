"""The words that several commands take, in both languages."""

import re
import unicodedata

from bot.chat.commands.command import NotUnderstood
from bot.chat.replies.voice import Language, catalogue
from bot.domain.numerals import with_digits
from lexicons.labels import Attribute, Sentiment

ALL = frozenset({"全部", "所有", "全部时间", "all"})
REMOVE = frozenset({"删除", "去掉", "移除", "取消", "免去", "remove", "delete"})
LIST = frozenset({"列表", "查看", "list"})
CONFIRM = frozenset({"确认", "确定", "confirm"})
CANCEL = frozenset({"取消", "算了", "不用了", "先不要", "cancel"})
AS_REVIEW = frozenset(
    {"评价", "是评价", "算评价", "这是评价", "顾客的评价", "是顾客的评价", "评论", "是评论", "review"}
)
AS_REQUEST = frozenset({"提问", "是提问", "问你", "问你的", "在问你", "是在问你", "我在问你", "不是评价", "request"})
RESET = frozenset({"还原", "恢复", "撤销", "reset"})
ON = frozenset({"开", "开启", "打开", "on"})
OFF = frozenset({"关", "关闭", "取消", "停止", "off"})

_MOST_IN_A_RANGE = 100
_LEADING_NUMBERS = re.compile(
    r"(?:(第)|[#＃])?(\d{1,12})(?:号?[-~到至][#＃]?(\d{1,12}))?(?(1)[号条]|号?)"
    r"(?!\s+[星月条](?:\s|$))"  # 5 星 is a scope
    r"(?:[\s,，、;；。!！:：]+|和(?=[#\d])|$)"
)

_OTHER_NAMES = {
    Attribute.FRESHNESS: "新鲜 不新鲜 坏果",
    Attribute.TASTE: "味道 口味 甜度 风味",
    Attribute.RIPENESS: "成熟 生熟 熟度",
    Attribute.APPEARANCE: "个头 品相 外观 大小 卖相 果形 果径",
    Attribute.WEIGHT: "份量 重量 斤两 缺斤少两",
    Attribute.DAMAGE: "磕碰 破损",
    Attribute.PACKAGING: "外包装",
    Attribute.DELIVERY: "快递 配送 发货 运输 送货 时效",
    Attribute.PRICE: "性价比 价钱 价位",
    Attribute.SERVICE: "客服 售后 服务",
    Attribute.DESCRIPTION: "描述",
    Attribute.SAFETY: "安全 食安",
    Attribute.QUALITY: "品质",
}
ATTRIBUTES = {
    name: attribute
    for attribute in Attribute
    for name in (
        attribute,
        catalogue(Language.CHINESE)[f"attribute.{attribute}"],
        *_OTHER_NAMES.get(attribute, "").split(),
    )
}
SENTIMENTS = {
    name: sentiment
    for sentiment in Sentiment
    for name in (sentiment, catalogue(Language.CHINESE)[f"sentiment.{sentiment}"])
}


def split_words(text: str) -> list[str]:
    """Splits a command's words. Full-width letters, digits, spaces and punctuation count as the plain ones."""
    words = re.split(r"[\s,;、]+", unicodedata.normalize("NFKC", text))
    return list(filter(None, (word.strip("。!?「」“”\"'…").rstrip(".") for word in words)))


def number_of(word: str) -> int | None:
    found = re.fullmatch(r"#?([0-9]{1,12})号?|第([0-9]{1,12})[号条]", word)  # 3条 would be three of them
    return int(found[1] or found[2]) if found else None


def numbers_in(words: list[str]) -> list[int]:
    """The review numbers that the words are. There must be one or more, and nothing else."""
    numbers = [number for word in words if (number := number_of(word)) is not None]
    if not words or len(numbers) < len(words):
        raise NotUnderstood
    return list(dict.fromkeys(numbers))


def take_numbers(text: str) -> tuple[list[int], str]:
    """The review numbers that open a text, such as 128, #130 or 12-16, and the rest of it as it was typed."""
    numbers: list[int] = []
    while found := _LEADING_NUMBERS.match(text):
        first = int(found[2])
        last = int(found[3] or first)
        if not 0 <= last - first < _MOST_IN_A_RANGE:
            break
        numbers += range(first, last + 1)
        text = text[found.end() :]
    return list(dict.fromkeys(numbers)), text.strip()


def take_page(words: list[str]) -> tuple[int, list[str]]:
    """The page that the last word names, and the other words."""
    last = words[-1].lower() if words else ""
    last = with_digits(last) if last.endswith("页") else last
    found = re.fullmatch(r"(?:第|p|page)?([1-9][0-9]{0,2})页?|(?:第|p)([1-9][0-9]{0,5})页?", last)
    return (int(found[1] or found[2]), words[:-1]) if found else (1, words)
