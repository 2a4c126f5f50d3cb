"""What platforms and crawlers write where a buyer wrote nothing, and how they label and encode the rest."""

import html
import re
import unicodedata

_NOBODY_WROTE = (
    r"(?:[此该]?(?:用户|买家|顾客|客户)|评价方|您)(?:\d+天内)?"
    r"(?:暂时?|还|并|超时|逾期)?(?:没有?|未)(?:及时|主动|按时)?"
    r"(?:填写|[做作]出|进行|发表|留下|写)?(?:任何)?(?:文字)?(?:评价|评论|点评|内容)(?:内容)?哦?"
)
_BY_DEFAULT = r"(?:系统)?(?:默认|自动)(?:给予|给出)?(?:五星)?(?:好评|评价|评论)"
_FROM_THE_STARS = (
    r"[此该]?用户(?:觉得|认为)(?:商品|这个商品|宝贝)[^，,]{1,5}"
    r"(?:[，, ]+给出了?(?:[1-5一二三四五]星)?(?:[好中差]评|评价)?)?"
)
_DEFAULT_TEXT = re.compile(
    rf"\W*(?:(?:\d+天内)?{_NOBODY_WROTE}(?:\W*{_BY_DEFAULT})?|{_BY_DEFAULT}|{_FROM_THE_STARS}"
    r"|(?:未填写|暂无|没有|无)(?:文字)?(?:评价|评论)(?:内容)?)\W*"
)
_PLACEHOLDERS = frozenset(
    ["", "空", "无", "暂无", "无追评", "暂无追评", "未追评", "没有追评", "no_message", "null", "none", "nan", "nat",
     "n/a", "#n/a", "na", "\\n", "undefined", "-", "--", "—", "/", "[]", "{}"]
)  # fmt: skip

_LINE_BREAK = re.compile(r"(?i)(?:_x000D_|\r)+\n?|<br ?/?>")
_WITH_THOUSANDS = re.compile(r"\d{1,3}(?:[,. ]\d{3})+")
_ORDER_NUMBER = re.compile(r"(?!\d{15}000+$)(?=.*[1-9])[-\w]{1,40}", re.ASCII)

FOLLOW_UP_LABEL = (
    r"[\[【(（]?(?:用户|买家)?(?:购买|收货|确认收货)?后?(?:\d{1,3} ?(?:天|小时|个月)后?|当天|当日)?"
    r"(?:追评|追加评[价论]|追評|追加)(?:内容)?(?:[\]】)）] ?[:：]?| ?[:：]|$|(?<!追加)\s)"
)
_FOLLOW_UP = re.compile(rf"\s*{FOLLOW_UP_LABEL}(.+)", re.DOTALL)

_SELLER = "(?:商家|商户|卖家|掌柜|店家|店铺)"
_ANSWERS = "(?:回复|回应|解释)"
_SERVICE_DESK = r"[^\W了找问系等到不没有]{0,12}客服"  # 联系客服 and 等不到客服 are a buyer's words
REPLY_LABEL = rf"(?:{_SELLER}|官方|\w{{0,12}}店(?:客服)?|{_SERVICE_DESK})的?{_ANSWERS}"
# A cell is the buyer's but for what a crawler adds, so there "客服回复：不退" is the buyer's own report.
_APPENDED_REPLY = re.compile(
    rf"(?:^{_SELLER}{_ANSWERS} ?[:：]|[\[【]{_SELLER}{_ANSWERS}[\]】])(.*(?:\n(?!.{{0,12}}追[评加]).*)*)", re.MULTILINE
)
_ANY_ANSWER = re.compile(_ANSWERS)  # much quicker to rule out

_DASHES = re.compile(r"[-—–－_](?: ?[-—–－_]){3,}+ ?")
_SPEAKER = r"[^\n:：「」“”\"]{1,40}[:：]"
_QUOTE = re.compile(
    r"(?:这是一条引用/回复消息[:：]\s*)?"
    rf"(?:「{_SPEAKER}(?:[^「」]|「[^「」]{{0,200}}」){{0,2000}}+」|[“\"]{_SPEAKER}[^“”\"]{{0,2000}}+[”\"])"
    rf"\s{{0,8}}{_DASHES.pattern}\s*"
)
_DEEPEST_QUOTE = 5

SPECIFICATION_LABEL = (
    r"(?:颜色分类|已购|已选|(?:购买|商品)?规格|套餐(?:类型)?|尺码|净含量|型号|版本|食品口味|水果种类|单果\w{0,2}|订单编?号|"
    r"(?i:sku)|重量(?=[:： ]+约?[\d一二两三四五六七八九十半]))[:： ]"  # "重量：少了半斤" is a review
)
MASKED_NAME = (
    r"(?:(?![太真很])\w{0,3}[*＊]{2,}(?![*＊]*[差烂了的吃])\w{0,3}(?:[(（]匿名[)）])?|"  # "太**差" is a censored review
    r"匿名(?:用户|买家|\b)|(?:jd_|tb_?|wx_)[0-9A-Za-z_]{5,})"
)


def is_default_text(text: str) -> bool:
    return len(text) < 50 and _DEFAULT_TEXT.fullmatch(text) is not None


def follow_up_of(text: str) -> str | None:
    """The words of a message that is only a follow-up, such as "8天后追评：…"."""
    found = _FOLLOW_UP.fullmatch(text)
    return (found[1].strip() or None) if found else None


def cell_text(cell: str) -> str:
    """What the buyer typed, without the web page's encoding of it; empty for a placeholder."""
    if "&" in cell:  # html.unescape alone would also rewrite the "&not" of "good&not dear"
        cell = re.sub(r"&(?:amp;)*(#?\w{1,10};)", lambda entity: html.unescape("&" + entity[1]), cell)
    if "\r" in cell or "<" in cell or "_" in cell:
        cell = _LINE_BREAK.sub("\n", cell)
    cell = cell.replace("\0", "").strip().strip("\u200b")
    return "" if len(cell) < 12 and cell.lower() in _PLACEHOLDERS else cell


def split_reply(text: str) -> tuple[str, str]:
    """A cell's review, and the reply that a crawler put after it. In mid-line, 商家回复：不退 is the buyer's."""
    found = _ANY_ANSWER.search(text) and _APPENDED_REPLY.search(text)
    return (_APPENDED_REPLY.sub("", text).strip(), found[1].strip(" :：\n")) if found else (text, "")


def without_quotes(text: str) -> str:
    """The text without the earlier messages that WeChat and WeCom quote above a reply."""
    for _ in range(_DEEPEST_QUOTE if _DASHES.search(text) else 0):
        text, removed = _QUOTE.subn("\n", text)
        if not removed:
            break
        text = text.strip()
    return text


def stars_of(text: str) -> int | None:
    """One to five stars, from 5, 5.0, 5星, 五星, 4/5, ★★★☆☆, or the star5 of JD's pages."""
    text = text.strip().replace("\ufe0f", "")
    if re.fullmatch("[★⭐🌟]{1,5}☆{0,4}", text):
        return len(text.rstrip("☆"))
    found = re.fullmatch(
        r"(?:(?:comment-star )?star)?(\d|[一二三四五])(?:[.,]0+)? ?(?:颗?星级?|分|/ ?5|stars?)?(?:[好中差]评)?", text
    )
    if found is None:
        return None
    stars = int(found[1]) if found[1].isdecimal() else "一二三四五".index(found[1]) + 1
    return stars if 1 <= stars <= 5 else None


def identifier(cell: str) -> str:
    """An id as the platform gave it, without a spreadsheet's formatting or the quotes that guard against that."""
    if cell.isascii() and cell.isalnum():
        return cell
    id_ = unicodedata.normalize("NFKC", cell).strip("='\"` \t").removesuffix(".0")
    return re.sub(r"\D", "", id_) if _WITH_THOUSANDS.fullmatch(id_) else id_


def order_number(cell: str) -> str | None:
    """A cell's order number. One that Excel rounded (6.91E+18) is none, since many orders would share it."""
    number = identifier(cell)
    return number if _ORDER_NUMBER.fullmatch(number) else None
