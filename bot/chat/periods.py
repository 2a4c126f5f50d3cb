"""Finds the phrases that name a period: 上周, 第四季度, 11月15日以后, 双十二."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from lunar_python import Lunar

from bot.domain.numerals import with_digits
from bot.domain.periods import Period, Unit, month_end, recent

_EARLIEST, _LATEST = date(1990, 1, 1), date(2200, 1, 1)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "一二三四五六日天"

# Each has its day, by the solar or the lunar calendar, and how many days it lasts.
# A sale lasts ten, because its reviews come when its parcels do.
_SOLAR_FESTIVALS = {
    "双(?:十一|11)": (11, 11, 10),
    "双(?:十二|12)": (12, 12, 10),
    "618(?=大促|期间|活动|那[波阵次]|[的前后]|以[来后]|之[前后]|跟|和|比|$| )": (6, 18, 10),
    "元旦": (1, 1, 3),
    "五一|劳动节": (5, 1, 5),
    "国庆|十一(?=假期|长假|黄金周|期间)": (10, 1, 7),
    "圣诞": (12, 25, 3),
    "平安夜": (12, 24, 1),
}
_LUNAR_FESTIVALS = {
    "春节|过年": (1, 1, 7),
    "元宵": (1, 15, 3),
    "端午": (5, 5, 3),
    "七夕": (7, 7, 1),
    "中秋": (8, 15, 3),
    "重阳": (9, 9, 1),
}
_SOLAR_TERMS = "立春|春分|清明|立夏|夏至|立秋|秋分|霜降|立冬|冬至"  # the others also name the weather


@dataclass(frozen=True, slots=True)
class PeriodPhrase:
    start: int
    end: int
    period: Period


def read_period(words: str, today: date, earliest: date | None = None) -> Period | None:
    """The period that all of `words` name."""
    words = words.lower().removesuffix("的")
    if re.fullmatch(r"\d{4}", words):  # among other words it would be a review's number
        words += "年"
    phrases = find_periods(re.sub(rf"^({_DAY}) (?=\d)", r"\1到", words), today, earliest)
    return phrases[0].period if phrases and (phrases[0].start, phrases[0].end) == (0, len(words)) else None


def find_periods(text: str, today: date, earliest: date | None = None) -> list[PeriodPhrase]:
    """Every period in a lower-case text, in order. A period with no start, such as 12月以前, starts at `earliest`."""
    phrases: list[PeriodPhrase] = []
    for phrase in _simple_phrases(text, today):
        if phrases and _TO.fullmatch(text[phrases[-1].end : phrase.start]):
            opening = phrases.pop()
            period = _between(opening.period, phrase.period, text[opening.start : phrase.end], today)
            phrase = PeriodPhrase(opening.start, phrase.end, period)
        phrases.append(phrase)
    opened = (_with_open_end(text, phrase, today, earliest) for phrase in phrases)
    return [phrase for phrase in opened if _EARLIEST <= phrase.period.first <= phrase.period.last <= _LATEST]


def _simple_phrases(text: str, today: date) -> Iterator[PeriodPhrase]:
    """The longest reading at each place. One that names no real day, such as 2月30日, hides the shorter ones."""
    matches = [(found, build) for pattern, build in _FORMS for found in pattern.finditer(text)]
    reached = 0
    for found, build in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if found.start() >= reached:
            reached = found.end()
            with suppress(ValueError, OverflowError):
                yield PeriodPhrase(found.start(), found.end(), build(found, today))


def _between(opening: Period, closing: Period, words: str, today: date) -> Period:
    """Joins two ends. Each was read as its latest occurrence, so one with no year may have to move by a year."""
    years = len(re.findall(r"\d{4}|[今去前]年", words))
    with suppress(ValueError):  # 29 February
        if closing.first < opening.first and years < 2:
            later = closing.last.replace(year=closing.last.year + 1)
            if opening.first <= later and (later.year == opening.first.year or later <= today + timedelta(183)):
                return Period(opening.first, later)
            if opening.first - closing.first > timedelta(183):
                return Period(opening.first.replace(year=opening.first.year - 1), closing.last)
    return Period(min(opening.first, closing.first), max(opening.last, closing.last))


def _with_open_end(text: str, phrase: PeriodPhrase, today: date, earliest: date | None) -> PeriodPhrase:
    period, end = phrase.period, phrase.end
    if since := _SINCE.match(text, end):
        period, end = Period(period.first, max(today, period.first)), since.end()
    elif until := _UNTIL.match(text, end):
        eve = period.first - timedelta(1)
        period, end = Period(min(earliest or eve - timedelta(364), eve), eve), until.end()
    lead = re.search("(?:自从|从|since )$", text[: phrase.start])
    if lead and lead[0] == "since ":
        period = Period(period.first, today)
    return PeriodPhrase(lead.start() if lead else phrase.start, end, period)


def _int(numeral: str) -> int:
    return int(with_digits(numeral))


def _count(numeral: str) -> int:
    return _SPOKEN_COUNTS.get(numeral) or _int(numeral)


def _year_named(word: str | None, today: date) -> int | None:
    if not word:
        return None
    return today.year - "今去前".index(word) if word in "今去前" else _int(word)


def _until_today(first: date, last: date, unit: Unit, today: date) -> Period:
    return Period(first, today if first <= today < last else last, unit)


def _days_ago(days: int, today: date) -> Period:
    return Period(today - timedelta(days), today - timedelta(days))


def _weeks_ago(weeks: int, today: date) -> Period:
    monday = today - timedelta(today.weekday() + 7 * weeks)
    return _until_today(monday, monday + timedelta(6), Unit.WEEK, today)


def _weekday(found: re.Match[str], today: date) -> Period:
    """A day of the week. With no 这, 上 or 下, it is the latest such day."""
    ago = today.weekday() - min(_WEEKDAYS.index(found[2]), 6)
    return _days_ago(ago + 7 * (found[1].count("上") - found[1].count("下")) if found[1] else ago % 7, today)


def _weekend(found: re.Match[str], today: date) -> Period:
    ago = today.weekday() + 2 if found[1] else (today.weekday() - 5) % 7
    saturday = today - timedelta(ago)
    return _until_today(saturday, saturday + timedelta(1), Unit.DAYS, today)


def _month(year: int | None, month: int, today: date) -> Period:
    """A month. With no year, it is the latest such month."""
    first = date(year or today.year - (month > today.month), month, 1)
    return _until_today(first, month_end(first), Unit.MONTH, today)


def _months_ago(months: int, today: date) -> Period:
    year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
    return _month(year, month + 1, today)


def _month_named(found: re.Match[str], today: date) -> Period:
    if found["month"]:
        return _month(_year_named(found["year"], today), _int(found["month"]), today)
    return _months_ago((found["ago"] or "").count("上"), today)


def _part_of_month(found: re.Match[str], today: date) -> Period:
    start = _month_named(found, today).first
    first, last = _PARTS_OF_A_MONTH[found["part"]]
    return _until_today(start.replace(day=first), min(start + timedelta(last - 1), month_end(start)), Unit.DAYS, today)


def _week_of_month(found: re.Match[str], today: date) -> Period:
    """A numbered week. The first is the one that holds the 4th, as with the weeks of a year."""
    fourth = _month_named(found, today).first.replace(day=4)
    monday = fourth + timedelta(7 * (_int(found["week"]) - 1) - fourth.weekday())
    return _until_today(monday, monday + timedelta(6), Unit.WEEK, today)


def _day_of_month(found: re.Match[str], today: date) -> Period:
    """A day, or days such as 3月1日到5日. With no year, the latest such day."""
    first = _month_named(found, today).first.replace(day=_int(found["day"]))
    if first > today and found["month"] and not found["year"]:
        first = first.replace(year=first.year - 1)
    return Period(first, first.replace(day=_int(found["last"] or found["day"])))


def _bare_day(found: re.Match[str], today: date) -> Period:
    day = _int(found[1])
    return _days_ago((today - _months_ago(day > today.day, today).first.replace(day=day)).days, today)


def _written_day(found: re.Match[str], today: date) -> Period:
    month, day = int(found[2]), int(found[3])
    written = date(int(found[1] or today.year - ((month, day) > (today.month, today.day))), month, day)
    return Period(written, written)


def _months(found: re.Match[str], today: date) -> Period:
    first = _month(_year_named(found[1], today), _int(found[2]), today).first
    return Period(first, _month(first.year + (_int(found[3]) < first.month), _int(found[3]), today).last)


def _run_of_months(year: int | None, month: int, length: int, unit: Unit, today: date) -> Period:
    first = _month(year, month, today).first
    return _until_today(first, month_end(first + timedelta(31 * (length - 1))), unit, today)


def _quarter(found: re.Match[str], today: date) -> Period:
    month = 3 * _int(found[2] or found[3]) - 2
    return _run_of_months(_year_named(found[1], today), month, 3, Unit.QUARTER, today)


def _quarters_ago(quarters: int, today: date) -> Period:
    first = _months_ago((today.month - 1) % 3 + 3 * quarters, today).first
    return _run_of_months(first.year, first.month, 3, Unit.QUARTER, today)


def _half_year(found: re.Match[str], today: date) -> Period:
    return _run_of_months(_year_named(found[1], today), 1 if found[2] == "上" else 7, 6, Unit.DAYS, today)


def _year(year: int, today: date) -> Period:
    return _until_today(date(year, 1, 1), date(year, 12, 31), Unit.YEAR, today)


def _english_month(found: re.Match[str], today: date) -> Period:
    month = [name[:3] for name in _MONTHS].index(found[1][:3]) + 1
    return _month(int(found[2]) if found[2] else None, month, today)


def _recent(found: re.Match[str], today: date) -> Period:
    days = next(
        days for unit, days in _LENGTHS.items() if re.compile(unit).fullmatch(found.string, *found.span("unit"))
    )
    return recent(min(days // 2, 180) if found["count"] == "半" else days * _count(found["count"]), today)


def _festival(month: int, day: int, days: int, *, lunar: bool) -> "_Build":
    def first_day(year: int) -> date:
        return (
            date.fromisoformat(Lunar.fromYmd(year, month, day).getSolar().toYmd()) if lunar else date(year, month, day)
        )

    def build(found: re.Match[str], today: date) -> Period:
        year = _year_named(found[1], today) or today.year - (first_day(today.year) > today)
        first = first_day(min(max(year, _EARLIEST.year - 1), _LATEST.year + 1))
        return _until_today(first, first + timedelta(0 if found[2] else days - 1), Unit.DAYS, today)

    return build


def _solar_term(found: re.Match[str], today: date) -> Period:
    """The latest day of a solar term. A lunar year's table opens with the winter solstice before it."""
    tables = (Lunar.fromYmd(today.year + later, 6, 1).getJieQiTable() for later in (-1, 0, 1))
    days = (date.fromisoformat(table[found[1]].toYmd()) for table in tables)
    day = max(day for day in days if day <= today)
    return Period(day, day)


_Build = Callable[[re.Match[str], date], Period]

_PARTS_OF_A_MONTH = {
    **dict.fromkeys(("初", "上旬"), (1, 10)),
    **dict.fromkeys(("中旬",), (11, 20)),
    **dict.fromkeys(("底", "末", "下旬"), (21, 31)),
    "上半月": (1, 15),
    "下半月": (16, 31),
}
_SPOKEN_COUNTS = {"俩": 2, "仨": 3, "几": 3, "两三": 3, "十来": 10}
_LENGTHS = {
    "天|日|d|days?": 1,
    "个季度|(?<=近一)季度": 90,
    "个?(?:周|星期|礼拜)|w|weeks?": 7,
    "个?月|m|months?": 30,
    "年|y|years?": 365,
}

_N = r"(?:(?<![\d.])\d{1,2}(?!\d)|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_COUNT = r"(?P<count>(?<![\d.])\d{1,4}|两三|十来|[一二两三四五六七八九十]{1,3}|[几俩仨半])"
_YEAR = r"(?:([今去前]|\d{4}|二[〇零][〇零一二三四五六七八九]{2})年的? ?)?"
_WEEK = "(?:周|星期|礼拜)"
_THIS_OR_LAST = r"(?:[本这当今呢]|(?<![加用早晚以马])上{1,2})[一1]?个?"
_NEXT = "(?<![^ ,从])下个?"  # 看下周一 is 看下 周一
_MONTH = rf"(?:{_YEAR.replace('([', '(?P<year>[', 1)}(?P<month>{_N}) ?月份?|(?P<ago>{_THIS_OR_LAST})月份?)"
_DAY = r"(?:\d{4}[-/.年] ?)?\d{1,2}[-/.月] ?\d{1,2}[日号]?|\d{8}"
_RANGE = "(?:到|至|~|～|–|—+|-+)"
_TO = re.compile(rf" ?(?:{_RANGE}|to) ?")
_SINCE = re.compile("(?:以来|[以之往]?后(?![台面悔续])|开始|起(?!来)|至今|到现在|到目前)(?:为止)?")
_UNTIL = re.compile(r"[以之]?前(?![后面天三五十几\d])")
_NOT_COMING = "(?<!快)(?<!马上|快到|[明后]天)"  # 快过年了 is not last year's festival
_NOT_A_DATE = r"(?! ?(?:斤|公斤|kg|g|两|元|块|折|分|星|倍|%|\d))"

_PATTERNS: tuple[tuple[str, _Build], ...] = (
    ("今[天日早晚朝]|今儿个?|今个儿?|today", lambda _, today: _days_ago(0, today)),
    ("昨[天日晚]|昨儿个?|昨个儿?|寻日|yesterday", lambda _, today: _days_ago(1, today)),
    ("(大?)前(?:天|儿个)", lambda found, today: _days_ago(2 + len(found[1]), today)),
    (f"({_SOLAR_TERMS})节?(?:当天|那天)?", _solar_term),
    ("(?:今年)?(?:年初|开年)(?:以来|到现在|至今)", lambda _, today: _year(today.year, today)),
    ("月初(?:以来|到现在|至今|到今天)", lambda _, today: _months_ago(0, today)),
    ("明[天日]|tomorrow", lambda _, today: _days_ago(-1, today)),
    (rf"({_THIS_OR_LAST}){_WEEK}", lambda found, today: _weeks_ago(found[1].count("上"), today)),
    (r"\b(?:this |(last) )?week\b", lambda found, today: _weeks_ago(bool(found[1]), today)),
    (rf"(?<![每逢一])({_THIS_OR_LAST}|{_NEXT})?{_WEEK}([一二三四五六日天])(?![共星直起般些下次样堆]|[条个])", _weekday),
    (r"(?:(上个?)|这个?|本)?周末", _weekend),
    (_MONTH, _month_named),
    (r"\b(?:this |(last) )?month\b", lambda found, today: _months_ago(bool(found[1]), today)),
    (rf"{_MONTH}的?(?P<part>{'|'.join(_PARTS_OF_A_MONTH)})", _part_of_month),
    (r"(?P<year>)(?P<month>)(?P<ago>)(?:月(?=初))?(?P<part>(?<=月)初|[上中下]旬|[上下]半月)", _part_of_month),
    (rf"{_MONTH}的?[第头](?P<week>{_N})个?{_WEEK}", _week_of_month),
    (
        rf"{_MONTH} ?(?P<day>{_N})(?:[日号]? ?{_RANGE} ?(?P<last>{_N})[日号]|[日号]|(?<=\d)(?![月星条斤个单天]))",
        _day_of_month,
    ),
    (rf"({_N})(?:日|号(?=那天|当天|以[来后前]|之[前后]|[前后起]|开始|到现在|至今))", _bare_day),
    (rf"(?<![\d.])(?:(\d{{4}})[-/.])?(\d{{1,2}})[/.](\d{{1,2}})[日号]?{_NOT_A_DATE}", _written_day),
    (r"(?<!\d)(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)", _written_day),
    (r"(?<![^ ])()(\d{1,2})-(\d{1,2})(?![^ 到至~])", _written_day),
    (r"(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)", _written_day),
    (r"(?<!\d)(\d{4})[-/.](\d{1,2})(?:月份?)?(?!\d)", lambda found, today: _month(int(found[1]), int(found[2]), today)),
    (rf"{_YEAR}({_N})月?份? ?{_RANGE} ?({_N})月份?(?! ?\d|{_N}[日号])", _months),
    (rf"\b({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)})(?: (\d{{4}}))?\b", _english_month),
    (rf"{_YEAR}(?:第?([1-4一二三四])季度|q([1-4])(?!\d))", _quarter),
    (rf"({_THIS_OR_LAST})季度?", lambda found, today: _quarters_ago(found[1].count("上"), today)),
    (rf"{_YEAR}([上下])半年", _half_year),
    (r"今年|本年度?|全年|\b(?:this )?year\b", lambda _, today: _year(today.year, today)),
    ("去年的?(?:这个?时候|这会儿|[这同本]个?月|同期)", lambda _, today: _months_ago(12, today)),
    (r"去年|\blast year\b", lambda _, today: _year(today.year - 1, today)),
    (r"(前|(?<!\d)\d{4})年", lambda found, today: _year(_year_named(found[1], today) or 0, today)),
    (
        rf"(?:最?近|过去的?|这|(?<![之以目])前|last |past ) ?"
        rf"{_COUNT} ?(?P<unit>{'|'.join(_LENGTHS)})(?![a-z])(?:以?[内来])?",
        _recent,
    ),
    (rf"{_COUNT}(?P<unit>天|个?{_WEEK}|个月|年)(?:以?内|之内|以?来)", _recent),
    (
        rf"(?<![^ ]){_COUNT} ?(?P<unit>天|个?{_WEEK}|个月|(?<!\d{{4}})年"
        r"|d|w|m|y|days?|weeks?|months?|years?)(?![^ 的])",
        _recent,
    ),
    *(
        (
            rf"{_NOT_COMING}{_YEAR}(?:{name})(?!节?(?:了|快[到乐]))节?"
            "(?:假期|长假|黄金周|大促|七天)?(?:期间|那周|那几天|那阵子?|那会儿?|(当天|那天))?",
            _festival(*when, lunar=lunar),
        )
        for lunar, festivals in ((False, _SOLAR_FESTIVALS), (True, _LUNAR_FESTIVALS))
        for name, when in festivals.items()
    ),
)
_FORMS = tuple((re.compile(pattern, re.ASCII), build) for pattern, build in _PATTERNS)
