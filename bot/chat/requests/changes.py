"""Turns the requests that change something into commands."""

import re
from datetime import date

from bot.chat.mentions import Kind, Mention
from bot.chat.periods import read_period
from bot.chat.requests.conditions import PRAISING, TOPICS, is_a_day, mark_named, words_for
from bot.chat.requests.follow_ups import repeated
from bot.chat.requests.questions import open_items, show
from bot.chat.requests.utterance import Incomplete, Request, Utterance
from bot.domain.facets import Facet
from bot.domain.numerals import with_digits
from lexicons.labels import Sentiment

NO_DANGER = "虚惊|误报|(?<![断的得])(?:没有?问题|没事)|(?:不是|不算|不属于|没有)(?:食品)?安全问题"
DANGER_CONFIRMED = "属实|(?:确实|真的?|的确)有问题|(?<!不)是(?:食品)?安全问题"

_PUNCTUATION = " ,。!?:;、~"
_CUT = "\n"  # stands where words were taken out; a plain text has none
_IS_A_QUESTION = r"(?:[吗么]|[了完好]没有?|\?)\W*$"
_SAYS_DONE = re.compile(
    "(?:帮我|你|我这边|我)?(?:把|将)?(?:这条|那条|这个|那个)?(?:都|也|全部?)?(?:可以|算)?(?:已经?|以)?(?:标记|标|记|设|改)?[为成]?(?:已)?"
    "(?:处理|解决|搞定|搞掂|完成|完结|完事|办结|结案|办妥|[弄办整搞][好完]|关闭|[关划勾销]掉|[好结关办]|ok|done|handled)(?:完毕|[好完过掉])?"
    "[了啦咯哈吧咗]*|(?:你|帮我)?(?:标记|记|更新)一?下(?:状态)?|备注(?:一下)?|mark|is|as|[我把将的]"
)
_SAYS_MARK = re.compile(
    "记事本里加一条|备忘|补记一?下|记到(?=,)|(?:[请你]|帮我|帮忙|给我|麻烦)*(?:(?:记录|登记|标记|备注|[记纪标存])(?:一?下来?|一笔|[着上住低]|个\\w{1,3}(?=\\W|$))|[做打留加添]+[个条]?(?:记录|记号|标记|记事|点)|"
    "^(?:记录|登记|记事)|记录$)[吧哈啊]?|(?:跟你说|告诉你|通知)一[下声]啊?|"
    "说个事儿?|(?:以后|回头)(?:好|要)?看\\w*|^(?:那个|嗯|对了|听客)|note that"
)
_DENIED = "不是|不算|不该算?[是成]?|别算|不属于|不涉及|没提|没有|[咋怎]么?给?[算判][成了]?|从|跟|去掉|删掉|not "
_REMOVED = "(?:这个|的)?(?:标签|投诉|问题)?(?:去[掉了]|删|拿掉|没关系|无关|不对)"
_TIME_OF_DAY = re.compile(r"(早上|早晨|上午|中午|下午|傍晚|晚上|[早晚])?\D?(\d{1,2})(?:[:点](\d{1,2}|半)?)")
_STOPPING = "别(?!等|忘)|不要|不用|不想|不必|莫发|甭|关[掉闭了]|取消|停|退订|stop"
REMOVING = "取消|撤|去掉|收[回了]|免去|删|不让|别让|离职|不干了|走了|忘[了掉]|分开|拆开|别合并|remove"
_MARKED = (Facet.PRODUCT, Facet.STORE, Facet.SKU)  # a courier or a place is more often part of the change itself
_SPANS = {"半年": 180, "年": 365, "个月": 30, "天": 1}


def done(said: Utterance) -> Request:
    if said.says(_IS_A_QUESTION):
        return show(said)
    named = said.number_mentions()
    if not named and said.says("都|全|清空|所有") and not said.says("上面|[这那][几两三]条"):
        return Request("done", tuple(open_items(said) or ["待办"]))
    numbers = said.required_numbers()
    text = said.text
    for mention in reversed(named):
        text = text[: mention.start] + "#" + text[mention.end :]
    text = re.sub(r"(?:那个|[给把])?#(?:[ 、和跟与及条]*#)*条?(?:[这那][条个单]|啊|的)?", _CUT, text)
    text = re.sub(f"[^,。!;:、 {_CUT}]+", lambda clause: clause[0] if _SAYS_DONE.sub("", clause[0]) else _CUT, text)
    note = "，".join(_typed_parts(said, re.sub(r"(?<!\w)备注", _CUT, text)))
    return Request("done", (*numbers, *(("备注", note) if note else ())))


def _typed_parts(said: Utterance, text: str) -> list[str]:
    """What is left between the cuts in a text, as it was typed."""
    return [said.as_typed(words) for part in text.split(_CUT) if (words := part.strip(_PUNCTUATION))]


def reopen(said: Utterance) -> Request:
    return Request("done", (*(said.numbers() if said.number_mentions() else ()), "还原"))


def assign(said: Utterance) -> Request:
    to_me = not said.all(Kind.MEMBER) and said.says("我(?:自己)?(?:来|负责|接|认领|处理)|给我(?:自己|吧|$)")
    if not (to_me or said.all(Kind.MEMBER)) and said.says("[他她]") and said.context.on_reviews.startswith("/assign"):
        return repeated(said)
    if len(said.all(Kind.MEMBER)) > 1 and len(said.all(Kind.NUMBER)) > len(said.number_mentions()):
        raise Incomplete("request.one_review")  # 128给老刘，130给小王
    member = said.context.sender if to_me else said.member()
    the_rest = ["未分配"] * said.says("剩[下余]|其[他它余]|没人[管认]|[未没]分[配出]")
    everything = ["待办"] * said.says("所有|全部|待办都")
    if not said.number_mentions() and (scope := [*the_rest, *open_items(said)] or everything):
        return Request("assign", (*scope, member))
    return Request("assign", (*said.required_numbers(), member))


def fix(said: Utterance) -> Request:
    number = said.one_number()
    if said.says("还原|(?:恢复|改回)成?你?(?:原来|之前|最初)"):
        return Request("fix", (number, "还原"))
    sentiments = [m.sentiments[0] for m in said.all(Kind.SENTIMENT) if not said.follows(m, _DENIED)]
    if said.says(PRAISING) and not (sentiments or said.says(f"(?:{_DENIED})在?(?:{PRAISING})|反话|讽刺")):
        sentiments = [Sentiment.POSITIVE]
    changes: list[str] = []
    for mention in (topic for topic in said.all(*TOPICS) if topic.attribute or topic.faults):
        is_removed = said.follows(mention, _DENIED) or said.precedes(mention, _REMOVED)
        if mention.text != "漏了":  # here it says that the bot missed something
            changes.append(("-" if is_removed else "+") + mention.text)
    if said.says(NO_DANGER):
        return Request("safe", (number,))
    if said.says(DANGER_CONFIRMED):
        return Request("unsafe", (number,))
    products = [m.text for m in said.all(Kind.VALUE) if m.facet == Facet.PRODUCT and not said.follows(m, _DENIED)]
    if products and not (sentiments or changes):
        return Request("fix", (number, "商品", said.as_typed(re.sub("^[商产]品[:=是为]? ?", "", products[-1]))))
    if sentiments and not said.says("加|补|漏|去掉|还有"):  # the rest gives the reason
        changes = []
    return Request("fix", (number, *sentiments[-1:], *changes))


def forget(said: Utterance) -> Request:
    if not said.number_mentions() and any(m.kind not in (Kind.ALL_TIME, Kind.FACET) for m in said.mentions):
        raise Incomplete("request.forget_by_number")
    if not said.number_mentions() and said.says("所有|全部|都删|清空|注销|店铺|整个店|这个店"):
        return Request("forget", ("全部",))
    return Request("forget", tuple(said.required_numbers()))


def mark(said: Utterance) -> Request:
    day, when = said.today, next((m for m in said.mentions if m.period or is_a_day(m)), None)
    if when:
        day, said = _day_of(when, said.today), said.without(when.start, when.end)
    products = [mention for mention in said.all(Kind.VALUE) if mention.facet in _MARKED and mention.values]
    for product in products:
        if len(product.text) > 1:  # 米 stays in 换了新的米袋
            said = said.without(product.start, product.end)
    clauses = (
        re.sub("^(?:从|起|开始|我们|咱们|我|就是|[把给的]$)+", "", clause)
        for clause in re.split(f"[{_PUNCTUATION}]+", _SAYS_MARK.sub(" ", said.text))
    )
    if not (note := " ".join(map(said.as_typed, filter(None, clauses)))):
        raise Incomplete("request.which_change")
    return Request("mark", (day.isoformat(), *(said.as_typed(product.text) for product in products), note))


def _day_of(mention: Mention, today: date) -> date:
    period = mention.period or read_period(words_for(mention)[0], today)
    return period.first if period else today


def unmark(said: Utterance) -> Request:
    if named := mark_named(said):
        return Request("mark", ("删除", str(max(n for n, note in said.names.marks.items() if note == named[0]))))
    if not said.says("记|改动"):
        return forget(said)
    if said.names.marks and said.says("刚|最后"):
        return Request("mark", ("删除", str(max(said.names.marks))))
    if numbers := said.all(Kind.NUMBER):
        return Request("mark", ("删除", str(numbers[0].numbers[0])))
    return Request("mark")


def digest(said: Utterance) -> Request:
    kinds = [
        kind for kind, words in (("待办", "待办|[没未]处理"), ("周报", "周报"), ("月报", "月报")) if said.says(words)
    ]
    time = _TIME_OF_DAY.search(with_digits(re.sub("(?:周|星期|礼拜)[一二三四五六]", "周 ", said.text)))
    if said.says(_STOPPING) and not (time or said.says("改成|就行")):
        return Request("digest", ("关闭", *(kinds or ["日报"] * said.says("[日早晚]报|每[天日]"))[:1]))
    if said.says("几点|哪些|开着吗|什么定时"):
        return Request("digest")
    weekday = re.search("(?:周|星期|礼拜)([一二三四五六日天])(?!次)", said.text)
    if said.says("每个?月|月报|monthly"):
        day = re.search(r"(\d{1,2})[号日]", with_digits(said.text))
        often = f"每月{day[1] if day else 1}日"
    elif weekday or said.says("每个?(?:周|星期|礼拜)|一周一次|周报|weekly|monday"):
        often = f"每周{weekday[1] if weekday else '一'}"
    else:
        often = "每天"
    return Request("digest", (often, _clock(time, said), *kinds[:1]))


def _clock(time: re.Match[str] | None, said: Utterance) -> str:
    is_late = said.says("下午|傍晚|晚上|[每今]晚|晚报|下班")
    if time is None:
        return "18:00" if is_late else "9:00"
    hour, minute = int(time[2]), 30 if time[3] == "半" else int(time[3] or 0)
    is_afternoon = (is_late and hour < 12) or (said.says("中午") and hour < 6)
    return f"{hour + 12 * is_afternoon}:{minute:02}"


def admin(said: Utterance) -> Request:
    removing = ["删除"] if said.says(REMOVING) else []
    if not said.all(Kind.MEMBER) and (numbers := said.all(Kind.NUMBER)):
        return Request("admin", (*removing, str(numbers[0].numbers[0])))
    if said.says("谁|哪些|几个|列表|名单|看看|列出|查看|who|[吗么]$") and not (
        said.all(Kind.MEMBER) and said.says("设|取消")
    ):
        return Request("admin")
    return Request("admin", (*removing, said.member()))


def settings(said: Utterance) -> Request:
    if zone := re.search("新疆|乌鲁木齐|北京", said.text):
        return Request("settings", ("时区", "北京时间" if zone[0] == "北京" else "新疆时间"))
    if said.says("转发"):
        return Request("settings", ("转发", "关" if said.says("[别关]|不要|不分析") else "开"))
    if said.says("永久|一直留|不要自动删"):
        return Request("settings", ("保存", "永久"))
    span = re.search(rf"(\d*)({'|'.join(_SPANS)})", with_digits(said.text))
    if span and said.says("[存留删清]|期限|keep"):
        return Request("settings", ("保存", str(int(span[1] or 1) * _SPANS[span[2]])))
    return Request("settings")
