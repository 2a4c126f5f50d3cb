"""Turns the requests that only read into commands."""

import re
from dataclasses import replace

from bot.chat.mentions import Kind, Mention
from bot.chat.periods import read_period
from bot.chat.requests.conditions import EFFECT, TIMES, is_not_past, mark_named, scope_words, with_days, words_for
from bot.chat.requests.follow_ups import AMONG_THEM, inherited, last_conditions
from bot.chat.requests.utterance import Incomplete, Request, Utterance
from bot.domain.facets import Facet
from bot.domain.periods import Unit

ORDER_NUMBER = r"(?:订单|单号|订单编?号|尾号)[是: ]*(\d[\d-]{3,30})"

_COMPLAINING = "投诉|抱怨|问题|不满|牢骚|怨|槽点|骂|吐槽|意见|难听|毛病|不好|嫌|坏话|差的|严重|complaint"
_SEARCH_VERB = (
    "(?:提到|提起|提及|说到|说起|写到|聊到|讲到|谈到|出现|提|写|讲|说(?!法)|点名)(?:过(?![年期敏节夜])|[了着]|有(?![机虫]))?|"
    "有(?=\\w{1,8}这[两三俩个]+(?:字|词|说法))|含有?|包含|带[有着]?|关于|有关|"
    "关键[词字][是:]?|[搜收]索|检索|查找|[搜收找查寻揾]{1,2}(?:一?下|一[搜找查遍])?|search(?: for)?|with|mentioning"
)
_SEARCH_LEAD = re.compile(
    rf"^.*(?:{_SEARCH_VERB}|里面?有(?!没有|人))[ ,:]*(?:有没有|要|那?个(?![头大小])|什么|我们的?|一下|[跟和 ])*(?=\w)"
)
_SEARCH_TAIL = re.compile(
    "(?:[这那]?[两三四几俩]?个?(?:字[眼样]?|词|关键词|说法)|的(?:评[价论]|[好中差]评|人|有|都|找|给|帮|挑|翻|全|单|客|买家|那|列|吗|么|不|没|$)|有关|相关|"
    "看看|你?[帮给][我俺]|[找翻挑搜列]出来|[吗么呢啊吧呗不没]$|没有$|[,?!。]).*"
)
_LONGEST_WORD = 12
_PER = {
    "按天": "按[天日]|每[天日]|逐[天日]|一天一天",
    "按周": "按(?:周|星期)|[每逐]周|周度|个礼拜|一周一周",
    "按月": "[按每逐分挨]个?月|一个月一个月",
}
_PRESENT = {Unit.WEEK: "本周", Unit.MONTH: "本月", Unit.QUARTER: "本季度", Unit.YEAR: "今年"}
_COMPARED_WITH = "[跟和与] ?([^ ,跟和与]{2,10}?)(?:相?比|对比)"
_NO_NAME = "[以之从]前|过去|平时|往常|原来|上一?[期次]|同期|其[他它]|别[的家]|[咱我]"
_FACET_ASKED = "[哪各每按分][一几]?[个家些款种]?|不同的?|[几两三俩]个?家?|所有|which |compare "


def summary(said: Utterance) -> Request:
    if any(said.follows(mention, "[各每][个家]?|按|(?<!部)分") for mention in said.all(Kind.FACET)):  # 各店铺的评价情况
        return compare(said)
    if said.says("[好中]评[率律绿]|差评[律绿]"):  # every summary opens with these
        said = replace(said, mentions=[mention for mention in said.mentions if mention.kind is not Kind.SENTIMENT])
    words = _scope(said)
    is_a_total = said.says("一共|总共|累计") and not with_days(said).all(*TIMES) and list(words) == scope_words(said)
    return Request("summary", (*words, *["全部"] * is_a_total))


def complaints(said: Utterance) -> Request:
    if said.says("^(?:哪些|有哪些|看看|已经)*超时(?:了|的(?![评差投])|$)"):  # the to-do list's own word
        return todo(said)
    words = list(_scope(said))
    if said.all(Kind.STARS) and said.says(f"但|却|藏|其实|里|{_COMPLAINING}") and said.says(f"差评|{_COMPLAINING}"):
        words = [word for word in words if word not in ("好评", "差评")]  # five stars that hide a complaint
    elif "好评" in words and said.says(_COMPLAINING):
        words.append("投诉")
    elif not (said.says(_COMPLAINING) or said.all(Kind.SENTIMENT, Kind.FAULT, Kind.ATTRIBUTE) or "好评" in words):
        words += ["全部评价"] if said.says("评[价论]") or said.all(Kind.STARS) else []
    return Request("complaints", (*words, *(mention.text for mention in said.all(Kind.PAGE))))


def show(said: Utterance) -> Request:
    orders = [mention.text for mention in said.all(Kind.ORDER)]
    if labelled := re.search(ORDER_NUMBER, said.text):
        orders = [labelled[1]]
    if orders:
        return Request("search", (f"订单:{said.as_typed(orders[0])}",))
    return Request("complaints", (said.one_number(),))


def search(said: Utterance) -> Request:
    if quoted := said.all(Kind.WORD):
        start, end, word = quoted[0].start, quoted[0].end, min(quoted[0].values)
    else:
        start, end = _searched_for(said.text)
        word = said.as_typed(said.text[start:end])
    if not word and said.all(Kind.FAULT):
        return complaints(said)
    if not 0 < len(word) <= _LONGEST_WORD:
        raise Incomplete("request.which_word")
    return Request("search", (word, *scope_words(said.without(start, end))))


def _searched_for(text: str) -> tuple[int, int]:
    """The word follows the last verb that has one after it, or opens the sentence: 冰袋这个词搜一下."""
    for clause in re.finditer("[^,。?!]+", text):
        for end in range(clause.end(), clause.start(), -1):
            lead = _SEARCH_LEAD.match(text[:end])
            word = _SEARCH_TAIL.sub("", text[lead.end() : clause.end()]).strip() if lead else ""
            if (
                lead
                and word
                and not re.match(
                    "(?:出来|一?下(?![次单])|到|得到|[这那]?[个条些](?!头)|评[价论]|给我|[搜找查看的]+(?:[这那][条个些])?$)",
                    word,
                )
            ):
                return lead.end(), lead.end() + len(word)
    found = re.match(r"(?:跟|和|与)?(\w+?)(?:这个词|有关|相关)", text)
    return found.span(1) if found else (0, 0)


def trend(said: Utterance) -> Request:
    return Request("trend", (*[per for per, pattern in _PER.items() if said.says(pattern)][:1], *_scope(said)))


def why(said: Utterance) -> Request:
    """Leaves out a guess, as 中通 is in 烂果是不是中通的问题: to look only there would leave nothing to compare."""
    guesses = [m for m in said.all(Kind.VALUE) if said.follows(m, "是不是|是否|会不会是|.是|[跟和]|怪")]
    unasked = [m for m in said.all(Kind.SENTIMENT) if m.text != "差评"]
    return Request("why", _scope(replace(said, mentions=[m for m in said.mentions if m not in guesses + unasked])))


def compare(said: Utterance) -> Request:
    if said.says("哪一?[天周]|哪个月"):
        return trend(said)
    said = replace(said, mentions=[m for m in said.mentions if not (m.kind is Kind.SENTIMENT and m.text != "差评")])
    if any(mention.facet == Facet.COURIER for mention in said.all(Kind.VALUE)):  # 极兔跟别家比 means other couriers
        said = replace(said, mentions=[mention for mention in said.mentions if mention.text != "别家"])
    if marked := mark_named(said):
        note, rest = marked
        return Request("compare", (note, *scope_words(rest)))
    if len(named := said.all(Kind.VALUE)) == 1 and said.says(f"^那?[跟和与]{re.escape(named[0].text)}(?:相|对)?比"):
        earlier = Utterance.of(said.context.question, said.names, said.today, said.context)
        if sides := [m.text for m in earlier.all(Kind.VALUE) if m.facet == named[0].facet]:  # 跟圆通比呢
            return Request("compare", tuple(dict.fromkeys([*sides, *scope_words(said), *last_conditions(said)])))
    facets = [mention.facet for mention in said.all(Kind.VALUE)]
    times = said.all(*TIMES)
    if said.all(Kind.COMPETITOR) or len(facets) > len(set(facets)):
        return Request("compare", tuple(scope_words(_without_facets(said))))
    if len(times) == 2 and not said.says("前后"):
        rest = replace(said, mentions=[mention for mention in said.mentions if mention not in times])
        return Request("compare", (*words_for(times[0]), *words_for(times[1]), *scope_words(rest)))
    if facet := _facet_asked(said):
        rest = _without_facets(said)
        return Request("compare", (facet, *(_scope(rest) if said.says("^[那再]*[按分]") else scope_words(rest))))
    if side := _unknown_side(said):
        raise Incomplete("request.no_such_side", name=said.as_typed(side))
    if said.says(EFFECT) and not times:
        if said.says("上次|那个|改动|调整|整改") and said.names.marks:
            return Request("compare", ("记事", *scope_words(said)))
        raise Incomplete("request.no_such_mark")
    if len(times) == 1 and (said.follows(times[0], "[跟和与]|(?<!对)比") or said.precedes(times[0], "相?比(?!较)")):
        return Request("compare", _against_now(said, times[0]))
    words = scope_words(said)
    return Request("compare", tuple(words) if times or facets else ("近7天", *words))


def _against_now(said: Utterance, then: Mention) -> tuple[str, ...]:
    """The words for 跟上个月比. The other side is the present, and with no other condition the last ones stay."""
    rest = said.without(then.start, then.end)
    words = scope_words(rest) or last_conditions(said)
    now = _PRESENT.get(then.period.unit) if then.period else None
    now = "今天" if then.period and then.period.days == 1 else now
    present = read_period(now, said.today) if now else None
    if not (now and present and then.period) or present == then.period:
        return (*words_for(then), *words)
    is_implied = present.before().first == then.period.first
    return (now, *words) if is_implied else (now, *words_for(then), *words)


def _unknown_side(said: Utterance) -> str | None:
    found = re.search(_COMPARED_WITH, said.text)
    if not found or re.search(_NO_NAME, found[1]):
        return None
    start, end = found.span(1)
    return None if any(m.start <= start and end - 1 <= m.end for m in said.mentions) else found[1]


def _facet_asked(said: Utterance) -> str | None:
    named = said.all(Kind.FACET)
    valued = {mention.facet for mention in said.all(Kind.VALUE)}
    asked = [mention for mention in named if said.follows(mention, _FACET_ASKED)] or named
    facet = next((mention.text for mention in asked if mention.facet not in valued), None)
    if not facet and said.says("哪[里儿]的(?:客|顾客|买家|人)"):
        return "省份"
    return facet or (
        "商品" if said.says("[哪几各每][款种样]|水果|[哪各每几]个?[品货果]") and Facet.PRODUCT not in valued else None
    )


def _without_facets(said: Utterance) -> Utterance:
    return replace(said, mentions=[mention for mention in said.mentions if mention.kind is not Kind.FACET])


def todo(said: Utterance) -> Request:
    whose = (
        [said.member()]
        if said.all(Kind.MEMBER)
        else ["我"]
        if said.says("我的|给我的|我名下|我手[上头里]|我负责|[归到]我管|my ")
        else []
    )
    whose += ["未分配"] * said.says("没人(?:认领|管|负责|接)|未分配|没分[配出]")
    overdue = ["超时"] * said.says("超时|逾期|超期|过期|拖[了着得]|超过")
    lateness = [mention for mention in said.all(Kind.FAULT) if mention.text in ("超时", "过期")]
    rest = replace(said, mentions=[mention for mention in said.mentions if mention not in lateness])
    among = [word for word in last_conditions(said) if word != "差评"] if said.says(AMONG_THEM) else []
    return Request("todo", (*whose[:1], *overdue, *among, *open_items(rest)))


def open_items(said: Utterance) -> list[str]:
    """The scope of some to-dos. They are all complaints, and 今天有什么要处理 asks for older ones too."""
    is_today = [m for m in said.all(Kind.PERIOD) if is_not_past(m, said.today)]
    unmeant = [] if said.says("今天(?:新来)?的(?:[差投都]|待办都)") else is_today
    unmeant += [m for m in said.all(Kind.SENTIMENT, Kind.ATTRIBUTE) if m.text in ("差评", "售后", "客服")]
    return scope_words(replace(said, mentions=[mention for mention in said.mentions if mention not in unmeant]))


def report(said: Utterance) -> Request:
    kinds = [kind for kind, pattern in (("周报", "周[报抱度]|week"), ("月报", "月[报度]|month")) if said.says(pattern)]
    narrowing = [m for m in said.all(Kind.VALUE, *TIMES) if not is_not_past(m, said.today)]
    return Request("report", (*kinds[:1], *scope_words(replace(said, mentions=narrowing))))


def export(said: Utterance) -> Request:
    if said.says("改判"):
        return Request("export", ("改判",))
    if said.says("待办|[没未待]处理"):
        return Request("export", ("待办", *open_items(said)))
    return Request("export", _scope(said))


def suspect(said: Utterance) -> Request:
    if numbers := [mention for mention in said.all(Kind.NUMBER) if not said.precedes(mention, "的|有")]:
        return Request("suspect", (str(numbers[0].numbers[0]),))
    said = with_days(said)
    rivals = [m for m in said.all(Kind.COMPETITOR) if said.precedes(m, "家?的|那些")]
    narrowing = said.all(Kind.VALUE, Kind.STARS, Kind.FOLLOWED_UP, *TIMES) + rivals
    return Request("suspect", tuple(scope_words(replace(said, mentions=narrowing))))


def reply(said: Utterance) -> Request:
    return Request("reply", (said.one_number(), *["换一个"] * said.says("换[个一]|重[写新]|再[写来]")))


def _scope(said: Utterance) -> tuple[str, ...]:
    return inherited(said, scope_words(said))
