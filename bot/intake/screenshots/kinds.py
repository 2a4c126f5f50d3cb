"""Classifies a line of a screenshot by its words alone. OCR keeps or drops spaces at random."""

import re
from datetime import date, datetime, timedelta
from enum import Enum, auto
from functools import lru_cache
from zoneinfo import ZoneInfo

from bot.intake.boilerplate import FOLLOW_UP_LABEL, MASKED_NAME, REPLY_LABEL, SPECIFICATION_LABEL, is_default_text
from bot.intake.dates import DATE_WITH_YEAR, DATE_WITHOUT_YEAR, read_date
from bot.intake.screenshots.measures import is_punctuated


class Kind(Enum):
    NAME = auto()
    DATE = auto()
    STARS = auto()
    DETAIL = auto()  # a labelled field: the specification, the order number or the dishes
    PRODUCT = auto()
    REPLY = auto()
    FOLLOW_UP = auto()
    DEFAULT = auto()
    PROSE = auto()
    OTHER = auto()  # known only by its place: a tab, a heading, a button or a notice


_WEEKDAYS = "一二三四五六日"
_CLOCK = r"(?:凌晨|早上|上午|中午|下午|晚上)? ?\d\d?[:：]\d\d"
_DATE = rf"(?:{DATE_WITH_YEAR}|(?<![\d.]){DATE_WITHOUT_YEAR})"
_ANY_DATE = re.compile(rf"{_DATE}(?:(?<![今昨前][天日]|刚刚)|(?![一-鿿]))")  # 今天也要加油 is a nickname
_THIS_WEEK = re.compile(rf"(?:(?:星期|周)([{_WEEKDAYS}]) ?)?({_CLOCK})")
SPECIFICATION = rf"(?:{SPECIFICATION_LABEL}|已[购选](?!买))"
_DISHES = r"\W?(?:推荐(?:菜品?|商品)?|[赞踩]了?|已点)[:：][^。！很太不了]+"
_SHOP = r"\w{0,12}(?:旗舰店|专[营卖]店)"

_SELLER = re.compile(rf"{_SHOP}|(?:商家|卖家|作者|(?<!\S)[掌店][柜家])(?:\s|$)")
_REPLY_LABEL = re.compile(
    rf"\W*(?:{REPLY_LABEL}"
    rf"(?: ?[(（][^)）]*[)）][:：]?|[\]】][:：]?| ?[:：]| ?{_DATE}$|$)|(?:商家|掌柜|店家|解释|{_SHOP})[:：])"
)
_FOLLOW_UP_LABEL = re.compile(rf"{FOLLOW_UP_LABEL}|(?:用户|购买|收货)?\d+天后追(?:评|加评[价论])")
_PRODUCT_LABEL = re.compile(r"(?:购买|评价)?(?:商品|宝贝|产品)(?:名称?|标题)?[:：] ?(?=[^，。！很太不]{2,}$)")
_FOLD = re.compile(r"(?:(?<=…)|(?<=\.\.)|(?<=[。！？])) ?(?:展开|全文|收起|查看全[文部]|更多)\W?$")

# The first that fits. Each is matched from the line's start.
_PATTERNS = {
    Kind.REPLY: rf"{_REPLY_LABEL.pattern}|(?:亲+[，,~]|亲爱的|尊敬的|(?:非常)?(?:感谢|抱歉)).*您",
    Kind.FOLLOW_UP: _FOLLOW_UP_LABEL.pattern,
    Kind.PRODUCT: _PRODUCT_LABEL.pattern,
    Kind.NAME: rf"(?=\w){MASKED_NAME}[^，。！]{{0,40}}$",  # OCR may read stars as *****
    # A date with words straight after it, as in "6月3日下的单", belongs to a review.
    Kind.DATE: rf"(?:评[价论](?:时间|日期)[:：]|发[布表]于)? ?{_DATE}(?: ?(?:[|｜·]|IP|来自|回复|{SPECIFICATION}).*)?$"
    rf"|[^，。！]{{0,24}}(?<![到是至期:：])20\d\d[-/.]\d\d[-/.]\d\d[\d :：]*$",
    Kind.STARS: r"[^，。！]*[★☆⭐]{2}[^，。！]*$",
    Kind.DETAIL: rf"{SPECIFICATION}[^，。！很太不]*$|{_DISHES}$",
}


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if is_default_text(text):
        return Kind.DEFAULT
    return next((kind for kind, pattern in _PATTERNS.items() if re.match(pattern, text)), Kind.PROSE)


def is_price(text: str) -> bool:
    return re.match(r"[¥￥] ?\d(?!.*/人)", text) is not None


def is_voice(text: str) -> bool:
    """Whether it is a voice message's length, perhaps after a speaker icon that OCR has read as anything."""
    return re.fullmatch(r"""\W*\d\d?\W*|.{0,4}\d\d? ?["″”'’s]+\W*""", text) is not None


def could_be_name(text: str) -> bool:
    return len(text) <= 16 and not is_punctuated(text)


def is_seller(name: str) -> bool:
    """Whether it is a shop's own name, or a name with the seller's badge."""
    return _SELLER.search(name) is not None


def after_label(text: str) -> str:
    """What follows the label of a reply, a follow-up or a product."""
    label = _REPLY_LABEL.match(text) or _FOLLOW_UP_LABEL.match(text) or _PRODUCT_LABEL.match(text)
    return text[label.end() :].strip() if label else text


def without_fold(text: str) -> str:
    """The text without the link that unfolds a long review."""
    return _FOLD.sub("", text)


def has_date(text: str) -> bool:
    """Whether the text holds a date that says when it was written, and not one under a label such as 有效期至."""
    found = None if is_punctuated(text) else _ANY_DATE.search(text)
    return found is not None and (kind_of(text) is Kind.DATE or not re.search("[到至期:：] ?$", text[: found.start()]))


def without_date(text: str) -> str:
    return re.sub(_CLOCK + r"(?:[:：]\d\d)?", "", _ANY_DATE.sub("", text)).strip()


def is_clock(text: str) -> bool:
    """Whether it is the time that a chat shows between messages, which for this week has no date."""
    return (has_date(text) and not without_date(text)) or _THIS_WEEK.fullmatch(text) is not None


def date_in(text: str, zone: ZoneInfo, today: date) -> datetime | None:
    if recent := _THIS_WEEK.fullmatch(text):
        days_ago = (today.weekday() - _WEEKDAYS.index(recent[1]) - 1) % 7 + 1 if recent[1] else 0
        return read_date(f"{today - timedelta(days_ago)} {recent[2]}", zone, today)
    found = _ANY_DATE.search(re.sub(r"(?<=[-/.]\d\d)(?=\d\d?[:：])", " ", text))
    return read_date(found[0], zone, today) if found else None
