"""Short requests that change the last question: 那上个月呢, 只看抖音, 下一页."""

from datetime import timedelta
from itertools import dropwhile

from bot.chat.commands.words import number_of
from bot.chat.mentions import FACET_WORDS, Kind, Mention, gaps
from bot.chat.requests.conditions import TIMES, TOPICS, mark_named, scope_words, words_for
from bot.chat.requests.utterance import Incomplete, Request, Utterance

_NEXT_PAGE = r"下一?[页批]|翻页|继续|还有[吗呢么没]|更多|再[来多]|往[下后]|后面|接着|剩下|然后|next|more"
_PREVIOUS_PAGE = "[上前]一页|翻回|previous"
_PAGED = ("complaints", "search", "todo", "suspect", "held")
AMONG_THEM = "这些|上面|其中|这里[面头]"
_POINTS_BACK = (
    f"{AMONG_THEM}|那些|这个结果|刚才的|^那(?![个些啥天么]|.*(?:[整总]体|全[店部]|所有))|^具体|^都?是哪[几些]"
)
_OWN_SUBJECT = "评[价论]|口碑|店|生意|情况|[整总]体|全部|所有|最近|现在|[我咱]们|咱|[客买][人户家]|顾客|大家"
_LONGEST_WITH_NO_SUBJECT = 14  # characters
_ONLY_READING = ("complaints", "reply", "suspect")
_REPEATABLE = (*_ONLY_READING, "done", "assign", "fix", "safe", "unsafe")
EARLIER = "再往前|再[上前]一(?!页)|前一个?(?:天|周|月|星期|礼拜)"
_STEPS = ("按天", "按周", "按月")


def follow_up(said: Utterance) -> Request:
    for denied in [mention for mention in said.mentions if said.follows(mention, "(?<!是)不是")]:  # 不是苹果，是橙子
        said = said.without(denied.start, denied.end)
    words = scope_words(said)
    if marked := mark_named(said):
        return Request("compare", (marked[0], *scope_words(marked[1])))
    if said.all(Kind.MEMBER) or (said.says("^那?我的?呢") and said.context.question.startswith("/todo")):
        return _of_member(said, words)
    if not said.context.question:
        if not words:
            raise Incomplete("request.no_last_question")
        return Request("complaints" if said.all(*TOPICS, Kind.SENTIMENT, Kind.STARS) else "summary", tuple(words))
    command, last = _last_question(said)
    if said.says(EARLIER) and (period := next((m.period for m in last.mentions if m.period), None)):
        earlier = f"{period.before().first}到{period.first - timedelta(1)}"
        return Request(command, (*_kept(last, said, dropping={"time"}), earlier))
    if steps := [step for step in _STEPS if step in said.text]:
        return Request("trend", (steps[0], *_kept(last, said, with_other_words=False), *words))
    if said.says("(?:不限|不分|不管|所有|全部)时间|^那?(?:全部|所有)的?呢") and "全部" not in words:
        return Request(command, (*_kept(last, said, dropping={"time"}), *words, "全部"))
    if lifted := [m for m in said.all(Kind.FACET) if said.follows(m, "不限|不分|不管|所有|全部")]:
        return Request(command, tuple(_kept(last, said, dropping={FACET_WORDS.get(m.text, m.facet) for m in lifted})))
    if others := [m for m in said.all(Kind.FACET) if said.follows(m, "其[他它]|别的|[按分各]")]:
        return Request("compare", (others[0].text, *_kept(last, said, {others[0].facet}, with_other_words=False)))
    if words:
        return Request(command, (*_kept(last, said), *words))
    return _turn_page(said, command, last)


def repeated(said: Utterance) -> Request:
    """The last command, for other reviews: 130也是. 130呢 only asks, so it repeats no change."""
    command, *words = said.context.on_reviews.removeprefix("/").split() or [""]
    if said.says("呢") and command not in _ONLY_READING:
        return Request("complaints", (said.one_number(),))
    if command not in _REPEATABLE:
        raise Incomplete("request.no_last_question")
    numbers = [said.one_number()] if command in (*_ONLY_READING, "fix") else said.required_numbers()
    return Request(command, (*numbers, *dropwhile(number_of, words)))


def _of_member(said: Utterance, words: list[str]) -> Request:
    """The to-do list of another member, as in 老刘呢. No other question goes by member."""
    member = said.member() if said.all(Kind.MEMBER) else "我"
    command, last = _last_question(said)
    whose = {"我", "未分配", *(mention.text for mention in last.all(Kind.MEMBER))}
    kept = [word for word in _kept(last, said) if word not in whose] if command == "todo" else []
    return Request("todo", (member, *kept, *words))


def inherited(said: Utterance, words: list[str]) -> tuple[str, ...]:
    """A question's own scope, added to the last one's where it points back (把这些导出) or has no subject (为什么)."""
    has_no_subject = not (words or said.says(_OWN_SUBJECT)) and len(said.text) <= _LONGEST_WITH_NO_SUBJECT
    points_back = has_no_subject or (said.says(_POINTS_BACK) and not said.says("的那些"))
    return (*last_conditions(said), *words) if points_back else tuple(words)


def last_conditions(said: Utterance) -> list[str]:
    """The last question's conditions, less those that this request replaces."""
    command, last = _last_question(said)
    searched = [f"含:{last.typed.split()[0]}"] if command == "search" and last.text else []
    rest = last.without(0, len(last.text.split()[0])) if searched else last
    return [*searched, *_kept(rest, said, with_other_words=False)]


def _last_question(said: Utterance) -> tuple[str, Utterance]:
    command, _, rest = said.context.question.removeprefix("/").partition(" ")
    return command, Utterance.of(rest, said.names, said.today, said.context)


def _slot(mention: Mention) -> str:
    """The kind of condition that a mention is. A new one replaces an old one of the same kind."""
    if mention.kind in TIMES:
        return "time"
    return mention.facet if mention.kind is Kind.VALUE else "topic" if mention.kind in TOPICS else mention.kind.name


def _kept(
    last: Utterance, said: Utterance, dropping: set[str] | None = None, *, with_other_words: bool = True
) -> list[str]:
    """The last question's words, less its page and what the new words replace."""
    replaced = set() if said.says("加上|还有.|连同") else {_slot(mention) for mention in said.mentions}
    dropped = (replaced if dropping is None else dropping) | {Kind.PAGE.name}
    words: list[str] = []
    for gap, mention in zip(gaps(last.text, last.mentions), [*last.mentions, None], strict=True):
        words += map(last.as_typed, gap.split()) if with_other_words else []
        if mention is None:
            continue
        is_searched_for = mention.start == 0 and said.context.question.startswith("/search")
        if is_searched_for or mention.kind in (Kind.FACET, Kind.MEMBER, Kind.NUMBER):
            words += [last.as_typed(mention.text)] if with_other_words else []
        elif _slot(mention) not in dropped:
            words += words_for(mention)
    return words


def _turn_page(said: Utterance, command: str, last: Utterance) -> Request:
    page = next((mention.numbers[0] for mention in last.all(Kind.PAGE)), 1)
    if asked := said.all(Kind.PAGE):
        page = asked[0].numbers[0]
    elif said.says(_PREVIOUS_PAGE):
        page = max(page - 1, 1)
    elif said.says(_NEXT_PAGE):
        page += 1
    else:
        raise Incomplete("request.nothing_changed")
    if command not in _PAGED:  # more of a summary is the reviews behind it
        return Request("complaints", tuple(_kept(last, said, with_other_words=False)))
    return Request(command, (*_kept(last, said), f"第{page}页"))
