"""Takes buyers' phone numbers, accounts, names and addresses out of a text before it is stored."""

import re

import rjieba

from bot.domain.names import NAME, name_length
from lexicons.wordlists import WordLists

_HIDDEN = "****"
_SPELLINGS = [
    "0０零〇",
    "1１一幺壹①",
    "2２二两贰②",
    "3３三叁③",
    "4４四肆④",
    "5５五伍⑤",
    "6６六陆⑥",
    "7７七柒⑦",
    "8８八捌⑧",
    "9９九玖⑨",
]


def _digit(values: str = "0123456789") -> str:
    """Any of these digits, however it is written. A keycap emoji is a digit and two more characters."""
    return f"(?:[{''.join(_SPELLINGS[int(value)] for value in values)}]\ufe0f?\u20e3?)"


def _groups(*sizes: int) -> str:
    return f"{_GAP}?".join(f"{_D}{{{size}}}" for size in sizes)


_D, _ZERO, _ONE = _digit(), _digit("0"), _digit("1")
_ANY_DIGIT, _MIN_DIGITS = re.compile(rf"[\d{''.join(_SPELLINGS)}]"), 7  # as in a local telephone number
_DASH = "[-‐‑–—−－﹣]"
_GAP = rf"(?:(?:{_DASH}|[ \t\u00a0\u2002-\u200d\u202f\u3000.．·•_/~～,，、()（）]){{1,3}})"
_WIDE_GAP = r"(?:[一丨|*＊+＋#＃]|\s{1,8})"
_COUNTRY = rf"(?:[(（]?(?:[+＋] ?|{_ZERO}{{2}})?{_digit('8')}{_digit('6')}{_GAP}?)"
# Digits fall into the groups in which people say them. Any grouping at all would take "13.5 14.5 15.5 16" too.
_MOBILE_TAILS = [
    *(
        _groups(*sizes)
        for sizes in [(1, 4, 4), (2, 4, 3), (2, 3, 4), (1, 3, 5), (1, 5, 3), (1, 3, 3, 2), (1, 2, 2, 2, 2)]
    ),
    f"(?:{_DASH}?{_D}){{9}}",
    f"{_D} {_D}{{2}} {_D}{{3}} {_D}{{3}}",
    # What people put between the groups to get past a platform's filter, and the line's end in a screenshot.
    rf"{_D}{_WIDE_GAP}?{_D}{{4}}{_WIDE_GAP}{_D}{{4}}",
    rf"{_D}{_WIDE_GAP}{_D}{{8}}",
]
_MOBILE = (
    rf"(?:[(（](?={_D}{{3}}[)）]))?{_ONE}{_digit('3456789')}(?:{'|'.join(_MOBILE_TAILS)})"
    rf"|{_ONE}{_GAP}{_digit('3456789')}(?:(?:{_GAP}{_D}){{9}}|{_D}{{9}})"
)
_ABROAD = r"(?<![\d.])[+＋](?!86)[1-9]\d{0,2}(?:[- ]?\d){8,11}"
_NO_ORDER = "(?<!单号|编号|订单)(?<!(?:单号|编号|订单)[:： 是为])"
_AREA = rf"(?:{_ONE}{_ZERO}|{_digit('2')}{_D}|{_digit('3456789')}{_D}{{2}})"
_LOCAL = rf"(?:{_groups(4, 4)}(?<!\d一)|{_groups(3, 4)}|{_groups(4, 3)})"
_LANDLINE = rf"{_NO_ORDER}(?:{_COUNTRY}{_ZERO}?|(?:[(（](?={_D}{{3,4}}[)）]))?{_ZERO}){_AREA}{_GAP}?{_LOCAL}"
# Only Arabic digits make a number longer: the 一 of "…8000一直打不通" does not.
_EDGE = r"(?!(?<=\d)\d)"
_NO_PRICES = r"(?!(?:\d{1,4}[、，,/]){2}\d{1,4}[元块](?![旦宵月头]))"  # 139、1599、1999元
_PHONE = re.compile(rf"{_EDGE}{_NO_PRICES}(?:{_COUNTRY}?(?:{_MOBILE})|{_LANDLINE}|{_ABROAD}){_EDGE}")
_LABELLED_LOCAL = re.compile(rf"((?:电话|座机|固话|(?i:tel))(?:号码?)?[是为:： ]{{0,3}}){_LOCAL}(?!\d)")

_EMAIL = re.compile(
    r"(?<![-\w.+])[-\w.+]{1,64}+ ?[@＠] ?(?:[-\w]{1,63}+[.。．]){1,4}[a-z]{2,8}", re.ASCII | re.IGNORECASE
)
# A region, a date of birth and a serial number. The check digit is not checked: a mistyped number gives as much away.
_ID_CARD = re.compile(
    _NO_ORDER + r"(?<![-\dA-Za-z])[1-8]\d{5} ?(?:19|20)\d\d ?(?:0[1-9]|1[0-2])[0-3]\d ?\d{3}[\dXx](?!\d)"
)
_CARD = r"\d{4}(?:[ -]?\d{4}){3}(?:[ -]?\d{1,3})?(?!\d)"
_BANK = "银行|[工农建中交招]行|邮储|用社|[蓄记用的张]卡"
# UnionPay's cards begin with 62. Another number of that length is an order's, unless a bank is named beside it.
_BANK_CARD = re.compile(
    rf"{_NO_ORDER}(?<![-\dA-Za-z])"
    rf"(?:(?=62)|(?<={_BANK})|(?<=(?:{_BANK})[:： ])|(?=[-\d ]{{16,24}}[^\d。单]{{0,4}}(?:{_BANK}))){_CARD}"
)
_WECHAT_ID = re.compile(r"wxid_[0-9a-z]{6,}")
# Nothing but its label tells an account from a brand or an order number.
_ACCOUNT = re.compile(
    r"((?:[微薇威v]信|[加+][微薇v]|(?<![a-z])(?:vx|wx|weixin|wechat|qq)|扣扣|支付宝|旺旺号|身份[证證]|银行卡|卡号)"
    r"(?:[账帐]?[号號][码碼]?|id)?(?:[是为:： ]{1,3}|(?<![a-z])|(?=\d)))"
    r"(?:\d{4}(?: \d{3,4}){3,4}|[a-z][-\w]{5,19}|(?!\d{6}[元块](?![旦宵月]))\d{6,19}x?)(?![-\w*])",
    re.ASCII | re.IGNORECASE,
)

_LABELS = "收货人|收件人|联系人|寄件人|姓名|手机|电话|联系|收货|详细|所在|地址"
_NAME = re.compile(
    r"((?:收货人|收件人|联系人|寄件人|签收人|姓名|收貨人)(?:姓名)?[】\]]?[ \t]*(?:[:：]|(?<=[】\]]))[ \t]*)"
    rf"(?:[A-Za-z]+(?: [A-Za-z]+){{0,2}}|(?:(?!{_LABELS})[\u3400-\u9fff·]){{1,4}}?(?={_LABELS}|[^\u3400-\u9fff·]|$)"
    r"|[\u3400-\u9fff]{2,3})"
)
_ADDRESS = re.compile(
    r"(?:地址|住址|所在地区)(?:(?P<colon>[】\]]? {0,3}[:：]|[】\]])|[是为]?)[ \t]*+"
    r"(?=(?P<words>[^\n。！？；!?;*]{2,120}))"
)
_PLACE = re.compile(r".*(?:[省市区县镇乡村路街巷弄号栋幢座楼层室苑园]|大道|单元|大厦|公寓|广场)[-\dA-Za-z#]*")
_REMARK = re.compile(f"[了错没不很太都却]|{_LABELS}")

# With no label, an address is known by its door number. A place of origin, such as 陕西省洛川县, has none.
_NAMING = r"(?:(?![到在是往至去了的我你他这那个们送寄给从住于放填写让叫就也还说])[\u3400-\u9fff])"
_ROAD = "(?<![一半走绕迷])路|[东西南北中]一路|街|巷|大道|胡同|村|段"
_KIND_OF_PLACE = f"街道|{_ROAD}|[省市区區县縣镇鎮乡鄉苑园園城府庭湾期]|公寓|大[厦廈]|广场"
_DISTRICT = rf"(?>{_NAMING}{{1,4}}?(?:{_KIND_OF_PLACE}){{1,3}} ?)"  # atomic: a run of 区 can be cut in many ways
_FIGURE = r"(?:[A-Za-z]?\d{1,5}(?:-\d{1,4})?|[A-Z]|[一二三四五六七八九十百零]{1,5})"
_BUILDING = "[号號][楼樓院]|[栋棟幢座弄]|[单單]元"
_DOOR = rf"{_FIGURE} ?(?:{_BUILDING}|[号號](?![才就]?(?:[到发买]|下单|[收送]到))|[组楼樓层室])"
_KIND_OF_PREMISES = "大[厦廈楼]|广场|公寓|小区|中心|[花家技业件]园|公司|[小中大]学|学[校院]|医院|酒店|苑"
_PREMISES = rf"{_NAMING}{{2,10}}?(?:{_KIND_OF_PREMISES})"
_NAMED_PREMISES = re.compile(rf"{_NAMING}{{2,3}}[市区县](?=.{{0,10}}[区路街镇])(?:{_DISTRICT}){{1,4}}{_PREMISES}")
_STREET_ADDRESS = re.compile(
    rf"(?:{_DISTRICT}){{0,7}}(?<!\d){_DOOR}(?:[ ,，]?(?:{_DISTRICT}){{0,2}}{_DOOR}| ?{_PREMISES}){{0,6}}"
    r"(?: ?\d{1,4}(?:-\d{1,4}){0,2}+(?![\d.个斤天元块点月日件箱年分小]))?"
)
_DOOR_WORD, _TOWN_WORD = re.compile("[号號栋棟幢座弄元组楼樓层室]"), re.compile("[市区县]")
_FINDS_A_DOOR = re.compile(
    rf"(?:{_ROAD}) ?{_FIGURE} ?[号號组]"  # 桃源路8号
    rf"|\D{{2}}(?!一[栋棟幢]|[一二三四五六七八九十]座){_FIGURE} ?(?:{_BUILDING})"  # 阳光小区3栋, but not 园区一栋楼
    rf"|(?:{_BUILDING})[ ,，]?{_FIGURE}|\d{{3}}室"  # 3栋201
)
_BEFORE_A_NAME = re.compile(
    r"(?:[收寄][货貨件款]人|联系人|签收人|持卡人|开户[人名]|户名|姓名|我的?名字|我是|我叫|本人)"
    r"(?:姓名)?[是叫为]?[:： ]?|\*{4}[\s,，]*"
)
# On a delivery label a name stands beside the phone number or the address, which are masked by now.
_BEFORE_A_NUMBER = re.compile(rf"(?=({NAME})[\s,，(（]*(?:收[\s,，)）]*)?(?:(?:电话|手机|地址)号?码?[:： ]?)?\*{{4}})")


def mask(text: str) -> str:
    has_number = len(_ANY_DIGIT.findall(text)) >= _MIN_DIGITS  # few reviews have, and those patterns are slow
    for pattern in (_EMAIL, _ID_CARD, _BANK_CARD, _WECHAT_ID, _PHONE) if has_number else (_EMAIL, _WECHAT_ID):
        text = pattern.sub(_HIDDEN, text)
    for labelled in (_LABELLED_LOCAL, _ACCOUNT, _NAME) if has_number else (_ACCOUNT, _NAME):
        text = labelled.sub(_label_only, text)
    text = _without_labelled_addresses(text)
    # These two are slow too, so each first looks for what it cannot do without.
    text = _STREET_ADDRESS.sub(_without_street_address, text) if _DOOR_WORD.search(text) else text
    return _without_names(_NAMED_PREMISES.sub(_HIDDEN, text) if _TOWN_WORD.search(text) else text)


def _label_only(found: re.Match[str]) -> str:
    return found[1] + _HIDDEN


def _without_street_address(found: re.Match[str]) -> str:
    """Masks an address that has a door number, and keeps a complaint that runs into it."""
    if not _FINDS_A_DOOR.search(found[0]):
        return found[0]
    faults = WordLists.shipped().negative
    complaint_ends = (end for word, _, end in rjieba.tokenize(found[0]) if word in faults)
    return found[0][: max(complaint_ends, default=0)] + _HIDDEN


def _without_names(text: str) -> str:
    starts = [found.end() for found in _BEFORE_A_NAME.finditer(text)]
    spans = {start: name_length(text[start : start + 8]) for start in starts}
    for found in _BEFORE_A_NUMBER.finditer(text) if _HIDDEN in text else ():
        start = found.start()
        if _starts_a_word(text, start) and name_length(text[start : start + 8]) == len(found[1]):
            spans[start] = len(found[1])
    kept, done = [], 0
    for start, length in sorted(spans.items()):
        if length and start >= done:
            kept += [text[done:start], _HIDDEN]
            done = start + length
    return "".join(kept) + text[done:]


def _starts_a_word(text: str, place: int) -> bool:
    before = min(place, 4)
    return any(start == before for _, start, _ in rjieba.tokenize(text[place - before : place + 4]))


def _without_labelled_addresses(text: str) -> str:
    kept = []
    done = 0
    for found in _ADDRESS.finditer(text):
        if found.start() >= done and (length := _address_length(found["words"], labelled=bool(found["colon"]))):
            kept += [text[done : found.end()], _HIDDEN]
            done = found.end() + length
    return "".join(kept) + text[done:]


def _address_length(words: str, *, labelled: bool) -> int:
    """The length of the address that opens the words. It runs over spaces and commas, up to a complaint."""
    end = 0
    for part in re.finditer(r"[^\s,，、]+", words):
        remark = _REMARK.search(part[0])
        plain = part[0][: remark.start()] if remark else part[0]
        place = _PLACE.match(plain)
        if not remark and (place or re.fullmatch(r"[-\d#]+", plain) if end else labelled):
            if end and place and place.end() < len(plain) - 4:
                break
            end = part.end()
            continue
        if place and (labelled or re.search(r"\d|[省市区县].+[区县镇路街村]", place[0])):
            end = part.start() + place.end()
            if not remark:
                continue
        break
    return end
