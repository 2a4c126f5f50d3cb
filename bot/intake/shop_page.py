"""Text copied from a shop's page: the reviews, without the names, dates, stars, buttons and replies around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.intake.boilerplate import (
    FOLLOW_UP_LABEL,
    MASKED_NAME,
    REPLY_LABEL,
    SPECIFICATION_LABEL,
    cell_text,
    is_default_text,
    stars_of,
)
from bot.intake.dates import DATE_WITH_YEAR, DATE_WITHOUT_YEAR, read_date
from bot.intake.reading import Draft, Reading


class Kind(Enum):
    """What a piece of a line is."""

    NAME = auto()
    DATE = auto()
    STARS = auto()
    APP_TEXT = auto()  # specifications, buttons, badges and counters
    REPLY = auto()
    FOLLOW_UP = auto()
    TEXT = auto()
    BLANK = auto()


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    text: str = ""


_MARKS = (Kind.NAME, Kind.DATE, Kind.STARS)  # a review has at most one of each
_PLACE = (
    "(?:北京|天津|上海|重庆|河北|河南|山西|山东|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|湖北|湖南|广东|广西|海南|四川|贵州|云南|"
    "陕西|甘肃|青海|内蒙古|西藏|宁夏|新疆|香港|澳门|台湾)"
)
_STARS = r"(?:[★⭐🌟]\ufe0f?){1,5}☆{0,4}"
_SPEAKER = (
    r"(?:[张王刘赵吴徐孙郭郑]\w{1,2}|李(?!子)\w{1,2}|[小老][张王李刘陈赵]|\w(?:女士|先生|小姐|姐|哥|总|阿姨))(?=[:：])"
)
_SPECIFICATION = rf"{SPECIFICATION_LABEL}[^，。！很太不]{{1,60}}$"
_BUTTON = (
    r"(?:举报|回复|有用|点赞|评论|浏览|分享|收藏) ?[(（]?\d+\+?[)）]?次?|"
    r"举报|回复|有用|评论|分享|更多|展开|收起|全文|查看(?:全部|更多)\w{0,3}|"
    r"(?:PLUS|[金银铜]牌|钻石|超级|企业|注册)会员(?:\[试用\])?|88VIP|PLUS|Lv\.?\d|"
    r"来自\w{2,12}客户端|(?:已购|购买|回购)\d+次|"
    rf"(?:IP属地[:： ]?|来自|发布于 ?){_PLACE}|\[(?:图片|视频)\]|"
    r"(?:全部|好评|中评|差评|有图|晒图|追评|视频晒单)(?:评价)? ?[(（][\d.万+]+[)）]|"
    r"(?:商品|宝贝|累计|用户|全部)评[价论](?: ?[(（]?[\d.万+]+[)）]?)?|"
    r"好评[度率] ?\d+%|[上下]一页|默认排序|初次评价[:：]?"
)
_GAP = r"[\s|｜·]"
_TOKEN = re.compile(
    rf"{_GAP}*(?:(?:评[价论](?:时间|日期)[:：] ?|发[布表]于 ?)?(?P<DATE>{DATE_WITH_YEAR}|{DATE_WITHOUT_YEAR})"
    rf"|(?:(?:评分|星级|打分)[:：]? ?)?(?P<STARS>{_STARS}|[1-5]星|(?<=[:：])[1-5]分?)"
    rf"|(?:—+ ?)?(?:用户|买家)?(?P<NAME>{MASKED_NAME}|{_SPEAKER}|(?:昵称|用户名?|买家)[:：] ?[^\s，。！很太不]{{1,16}})"
    rf"|(?P<APP_TEXT>{_SPECIFICATION}|{_BUTTON}))(?:{_GAP}+|[:：]\s*|$|(?<=[★☆⭐🌟\ufe0f])(?![★☆⭐🌟\ufe0f])|(?=[★⭐]))"
)
_LATER_TOKEN = re.compile(
    rf"(?<=\s)(?:{DATE_WITH_YEAR}|{DATE_WITHOUT_YEAR}|—* ?{MASKED_NAME})|(?<![★⭐🌟\ufe0f]){_STARS}|——"
)
_BESIDE_TOKENS = re.compile(rf"(?:(?:\d{{1,4}}|{_PLACE}|点?赞)(?:{_GAP}+|$))+")
_REPLY = re.compile(rf"[\[【]?(?:{REPLY_LABEL}|解释)(?:[\]】][:：]?| ?[:：]|$)")
_FOLLOW_UP = re.compile(FOLLOW_UP_LABEL)
_OPINION = re.compile("[，。！？,!?]|很|太|不错|不[好行甜]|好吃|难吃|差|烂|坏|新鲜|满意|一般|[了好慢快甜酸]$")
_LONGEST_NICKNAME = 24


@dataclass(slots=True)
class _Block:
    """One review's part of the page."""

    marks: dict[Kind, str] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    follow_up: list[str] = field(default_factory=list)


def read_page(lines: Sequence[str], zone: ZoneInfo, today: date) -> Reading | None:
    """The reviews in a copy of a shop's page, or None where the lines could be a buyer's own."""
    cut = [_cut(line.strip()) for line in lines]
    if not _is_page(cut):
        return None
    drafts = []
    empty = default_texts = 0
    for block in _blocks(_without_nicknames(_without_leftovers(cut))):
        text, follow_up = cell_text("\n".join(block.text)), cell_text("\n".join(block.follow_up))
        by_default = is_default_text(text)
        default_texts += by_default
        if follow_up or (text and not by_default):
            moment = read_date(block.marks.get(Kind.DATE, ""), zone, today)
            stars = stars_of(block.marks.get(Kind.STARS, ""))
            drafts.append(Draft("" if by_default else text, follow_up, moment, stars=stars))
        elif not by_default:
            empty += Kind.NAME in block.marks or Kind.STARS in block.marks
    return Reading(tuple(drafts), empty, default_texts) if drafts or default_texts else None


def has_marks(line: str) -> bool:
    """Whether a line holds a buyer's name, a date or stars."""
    return any(piece.kind in _MARKS for piece in _cut(line.strip()))


def _tokens(line: str, start: int = 0) -> tuple[list[Piece], int]:
    pieces: list[Piece] = []
    while len(pieces) < 20:
        if found := _TOKEN.match(line, start):
            name = found.lastgroup or ""
            pieces.append(Piece(Kind[name], found[name]))
        elif not (pieces and (found := _BESIDE_TOKENS.fullmatch(line, start))):
            break
        start = found.end()
    return pieces, start


def _cut(line: str) -> list[Piece]:
    """A line's pieces: its words, and the names, dates, stars and buttons before and after them."""
    if not line or re.fullmatch(r"[-=_—─*]{3,}", line):
        return [Piece(Kind.BLANK)]
    before, start = _tokens(line)
    rest = line[start:]
    for kind, pattern in ((Kind.REPLY, _REPLY), (Kind.FOLLOW_UP, _FOLLOW_UP)):
        if label := pattern.match(rest):
            return [*before, Piece(kind, rest[label.end() :].strip())]
    after: list[Piece] = []
    for found in _LATER_TOKEN.finditer(rest, max(1, len(rest) - 100)):
        tokens, end = _tokens(rest, found.start())
        if end == len(rest):
            rest, after = rest[: found.start()].strip(" \t|｜·"), tokens
            break
    if not rest:
        return before + after
    # Beside words, "12月3日" or "回复" alone is more likely one of them.
    sure = [p for p in before + after if p.kind in (Kind.NAME, Kind.STARS) or re.match(DATE_WITH_YEAR, p.text)]
    if not sure and not (after and _could_be_nickname(rest)):
        return [Piece(Kind.TEXT, line)]
    return [*before, Piece(Kind.TEXT, rest), *after]


def _could_be_nickname(text: str) -> bool:
    return len(text) <= _LONGEST_NICKNAME and not _OPINION.search(text) and not is_default_text(text)


def _is_page(cut: Sequence[list[Piece]]) -> bool:
    kinds = [piece.kind for line in cut for piece in line]
    alone = {piece.kind for line in cut for piece in line if all(other.kind is not Kind.TEXT for other in line)}
    if len(cut) == 1:
        return Kind.NAME in kinds and (Kind.DATE in kinds or Kind.STARS in kinds)
    repeated = any(kinds.count(kind) > 1 for kind in _MARKS)
    return repeated or len(set(kinds) & set(_MARKS)) > 1 or bool(alone & {*_MARKS, Kind.REPLY, Kind.FOLLOW_UP})


def _without_leftovers(cut: Sequence[list[Piece]]) -> list[Piece]:
    """Drops the words beside a date, where reviews have lines of their own: they are a name or a specification."""
    shared = [piece for line in cut if len(line) > 1 for piece in line if piece.kind is Kind.TEXT]
    own = sum(len(line) == 1 and line[0].kind is Kind.TEXT for line in cut)
    leftovers = own >= len(shared) and sum(_could_be_nickname(piece.text) for piece in shared) * 2 > len(shared)
    pieces = []
    for line in cut:
        drop = leftovers and len(line) > 1
        pieces += [p for p in line if not (drop and p.kind is Kind.TEXT and _could_be_nickname(p.text))]
    return pieces


def _without_nicknames(pieces: list[Piece]) -> list[Piece]:
    """Drops unmasked nicknames, which stand right above the date or the stars that open every review."""
    solid = [at for at, piece in enumerate(pieces) if piece.kind not in (Kind.BLANK, Kind.APP_TEXT)]
    opener = next((pieces[at].kind for at in solid if pieces[at].kind in (Kind.DATE, Kind.STARS)), None)
    above = [before for before, at in pairwise(solid) if pieces[at].kind is opener]
    if len(above) < 2 or pieces[solid[0]].kind is opener:
        return pieces
    for start, end in pairwise([*above, len(pieces)]):
        if not any(piece.kind in (Kind.TEXT, Kind.FOLLOW_UP) for piece in pieces[start + 1 : end]):
            return pieces  # the words above the date are all that this review has
    names = {at for at in above if pieces[at].kind is Kind.TEXT and _could_be_nickname(pieces[at].text)}
    if above[0] not in names and pieces[above[0]].kind is not Kind.NAME:
        return pieces
    return [Piece(Kind.NAME) if at in names else piece for at, piece in enumerate(pieces)]


def _blocks(pieces: Sequence[Piece]) -> list[_Block]:
    """A block for each review. A new one begins where something that each has once comes again."""
    solid = [piece.kind for piece in pieces if piece.kind in (*_MARKS, Kind.TEXT)]
    marks_lead = bool(solid) and solid[0] is not Kind.TEXT
    names_lead = solid[:1] == [Kind.NAME] or solid[-1:] == [Kind.TEXT]
    marked = any(kind in _MARKS for kind in solid)  # if not, only blank lines part the reviews
    blocks = [_Block()]
    going: list[str] | None = None  # where the next line of words belongs; None once something has come between
    awaited = False  # a label stood alone, so its words are on the next line
    for piece in pieces:
        block = blocks[-1]
        if piece.kind in _MARKS:
            if awaited and piece.kind is Kind.DATE:
                continue
            if piece.kind in block.marks or (piece.kind is Kind.NAME and names_lead and block.text):
                blocks.append(block := _Block())
            block.marks[piece.kind] = piece.text
            going, awaited = None, False
        elif piece.kind in (Kind.REPLY, Kind.FOLLOW_UP):
            if len(blocks) > 1 and not block.text and block.marks.keys() == {Kind.DATE}:
                blocks.pop()  # that date was the reply's or the follow-up's own
            words = blocks[-1].follow_up if piece.kind is Kind.FOLLOW_UP else []
            words += [piece.text] if piece.text else []
            awaited = not piece.text
            going = words if awaited or marks_lead else None
        elif piece.kind is Kind.TEXT:
            if going is None:
                if block.text or block.follow_up:
                    blocks.append(block := _Block())
                going = block.text
            going.append(piece.text)
            if awaited and not marks_lead:
                going = None
            awaited = False
        elif piece.kind is Kind.BLANK and not awaited and not (marked and going is block.text):
            going = None
    return blocks
