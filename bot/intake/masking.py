"""Takes buyers' phone numbers, accounts, names and addresses out of a text before it is stored."""

import re

import rjieba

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
_NO_ORDER = "(?<!单号)(?<!单号[:： ])"
_AREA = rf"(?:{_ONE}{_ZERO}|{_digit('2')}{_D}|{_digit('3456789')}{_D}{{2}})"
_LOCAL = rf"(?:{_groups(4, 4)}(?<!\d一)|{_groups(3, 4)}|{_groups(4, 3)})"
_LANDLINE = rf"{_NO_ORDER}(?:{_COUNTRY}{_ZERO}?|(?:[(（](?={_D}{{3,4}}[)）]))?{_ZERO}){_AREA}{_GAP}?{_LOCAL}"
# Only Arabic digits make a number longer: the 一 of "…8000一直打不通" does not.
_EDGE = r"(?!(?<=\d)\d)"
_PHONE = re.compile(rf"{_EDGE}(?:{_COUNTRY}?(?:{_MOBILE})|{_LANDLINE}|{_ABROAD}){_EDGE}(?![元块])")
_LABELLED_LOCAL = re.compile(rf"((?:电话|座机|固话|(?i:tel))(?:号码?)?[是为:： ]{{0,3}}){_LOCAL}(?!\d)")

_EMAIL = re.compile(
    r"(?<![-\w.+])[-\w.+]{1,64}+ ?[@＠] ?(?:[-\w]{1,63}+[.。．]){1,4}[a-z]{2,8}", re.ASCII | re.IGNORECASE
)
# A region, a date of birth and a serial number. The check digit is not checked: a mistyped number gives as much away.
_ID_CARD = re.compile(
    _NO_ORDER + r"(?<![-\dA-Za-z])[1-8]\d{5} ?(?:19|20)\d\d ?(?:0[1-9]|1[0-2])[0-3]\d ?\d{3}[\dXx](?!\d)"
)
_WECHAT_ID = re.compile(r"wxid_[0-9a-z]{6,}")
# Nothing but its label tells an account from a brand or an order number.
_ACCOUNT = re.compile(
    r"((?:[微薇威v]信|[加+][微薇v]|(?<![a-z])(?:vx|wx|weixin|wechat|qq)|扣扣|支付宝|旺旺号|身份[证證]|银行卡|卡号)"
    r"(?:[账帐]?[号號][码碼]?|id)?(?:[是为:： ]{1,3}|(?<![a-z])|(?=\d)))"
    r"(?:\d{4}(?: \d{3,4}){3,4}|[a-z][-\w]{5,19}|\d{6,19}x?)(?![-\w*元块])",
    re.ASCII | re.IGNORECASE,
)

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付"
    "方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪季倪傅萧俞章鲁葛伍翟聂庄殷岳齐柳梅祝童"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮葉蘇呂盧"
)
_PERSON = rf"(?:欧阳|司马|上官|诸葛|[{_SURNAMES}])[\u3400-\u9fff]{{1,2}}"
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
_STREET_ADDRESS = re.compile(
    rf"(?:{_DISTRICT}){{0,7}}(?<!\d){_DOOR}(?:[ ,，]?(?:{_DISTRICT}){{0,2}}{_DOOR}){{0,6}}"
    r"(?: ?\d{1,4}(?:-\d{1,4}){0,2}+(?![\d.个斤天元块点月日件箱年分小]))?"
)
_FINDS_A_DOOR = re.compile(
    rf"(?:{_ROAD}) ?{_FIGURE} ?[号號组]"  # 桃源路8号
    rf"|\D{{2}}(?!一[栋棟幢]|[一二三四五六七八九十]座){_FIGURE} ?(?:{_BUILDING})"  # 阳光小区3栋, but not 园区一栋楼
    rf"|(?:{_BUILDING})[ ,，]?{_FIGURE}|\d{{3}}室"  # 3栋201
)
# A delivery label pasted whole: a name (the @) before, between or after the masked phone number and address.
_DELIVERY_LABEL = re.compile(r"@\*{8}|\*{4}@\*{4}|\*{8}@")
_SHORT_WORD = re.compile(r"(?<![\u3400-\u9fff])[\u3400-\u9fff]{2,3}(?![\u3400-\u9fff])")


def mask(text: str) -> str:
    for pattern in (_EMAIL, _ID_CARD, _WECHAT_ID, _PHONE):
        text = pattern.sub(_HIDDEN, text)
    for labelled in (_LABELLED_LOCAL, _ACCOUNT, _NAME):
        text = labelled.sub(rf"\1{_HIDDEN}", text)
    text = _without_labelled_addresses(text)
    text = _STREET_ADDRESS.sub(_without_street_address, text)
    return _SHORT_WORD.sub(_unless_addressee, text) if text.count(_HIDDEN) > 1 else text


def is_persons_name(word: str) -> bool:
    return re.fullmatch(_PERSON, word) is not None


def _without_street_address(found: re.Match[str]) -> str:
    """With no pause before it, a complaint can pass for the name of a district."""
    if not _FINDS_A_DOOR.search(found[0]):
        return found[0]
    faults = WordLists.shipped().negative
    complaint_ends = (end for word, _, end in rjieba.tokenize(found[0]) if word in faults)
    return found[0][: max(complaint_ends, default=0)] + _HIDDEN


def _unless_addressee(word: re.Match[str]) -> str:
    """The segmenter's tag for a person's name is nr, which it gives to 谢谢 too."""
    around = word.string[max(0, word.start() - 14) : word.start()] + "@" + word.string[word.end() : word.end() + 14]
    is_on_a_label = _DELIVERY_LABEL.search(re.sub(r"[\s,，]", "", around))
    return _HIDDEN if is_on_a_label and word[0] != "谢谢" and rjieba.tag(word[0]) == [(word[0], "nr")] else word[0]


def _without_labelled_addresses(text: str) -> str:
    kept = []
    done = 0
    for found in _ADDRESS.finditer(text):
        if found.start() >= done and (length := _address_length(found["words"], labelled=bool(found["colon"]))):
            kept += [text[done : found.end()], _HIDDEN]
            done = found.end() + length
    return "".join(kept) + text[done:]


def _address_length(words: str, *, labelled: bool) -> int:
    """An address runs on over spaces and commas, and ends where the complaint begins."""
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
