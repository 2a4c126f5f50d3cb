"""Recognises the texts that are too short to classify. The patterns match an utterance's skeleton."""

import re

from bot.chat.requests.changes import DANGER_CONFIRMED, NO_DANGER
from bot.chat.requests.conditions import is_a_day
from bot.chat.requests.questions import ORDER_NUMBER
from bot.chat.requests.utterance import Utterance

# 橙子不甜, 红薯烂了一半, 投诉 快递太慢, 五星好评
_BARE_REVIEW = re.compile(
    "(?:(?:投诉,?)?[PDA][里上]?,?)?(?:[有太都全又]*F了?(?:一[大小]?半|好几个|[两三四五0]个)?,?)+(?:差评)?|(?:(?:X|[好中差]评|投诉),?)+"
)
# 上个月, 吉林有没有, 按省份再分一下, 不是苹果是橙子
_ONLY_A_CONDITION = re.compile(
    "[TVP]的?|(?:那|[光只单就再改换][看要算成查留]|,)+(?:[TVPFAX]|[好中差]评)的?(?:就行|吧|呢|看看)?|"
    "那?(?:[TVPFAX]|[好中差]评)(?:的|里|那边|这边)*"
    "(?:[呢咧嘞]|也?有(?:没有?|吗|不)|也[看查来要]一?[下看份]?)|"
    "(?:不对,?|错了,?|不是[TVP],?)+(?:我[说问要]的)?是[TVP]的?|"
    "(?=.*[那再换改也])[那再换改成]*[按分]D[再也]?[分拆比看]*(?:一?下|呢)?"
)
_INTENTS = (
    (re.compile("(?:那|还有)?N(?:[,和跟]?N)*(?:[这那][条个])?(?:呢|也是|也?一样|同上|同样)[的吧啊]?"), "again"),
    (re.compile("那?M(?:的|那边)?呢"), "follow_up"),
    (re.compile(f"N(?:[这那]条)?,?是?(?:{NO_DANGER}|{DANGER_CONFIRMED})[的啊了]?"), "fix"),
)
# Where the number can be a day: 18号差评 must not correct #18.
_INTENTS_OF_A_DAY = (
    (re.compile("N的?[好中差]评"), "complaints"),
    (re.compile("N的?(?:怎么样|咋样|如何)"), "summary"),
)


def is_a_bare_review(said: Utterance) -> bool:
    """Whether it holds faults or ratings, and nothing that asks."""
    return _BARE_REVIEW.fullmatch(said.skeleton) is not None


def is_only_a_condition(said: Utterance) -> bool:
    """Whether it is one condition with no verb of its own, which changes the question before it."""
    return bool(said.context.question and _ONLY_A_CONDITION.fullmatch(said.skeleton))


def intent_by_form(said: Utterance) -> str | None:
    """The intent of a form that no buyer writes."""
    context, has_a_day = said.context, any(map(is_a_day, said.mentions))
    if re.fullmatch(ORDER_NUMBER + r"\W*", said.text):
        return "show"
    if said.skeleton == "M" and context.question.startswith("/todo"):
        return "follow_up"
    forms = (*_INTENTS_OF_A_DAY, *_INTENTS) if has_a_day else _INTENTS
    intent = next((intent for form, intent in forms if form.fullmatch(said.skeleton)), None)
    changes_the_day = intent == "again" and has_a_day and context.question and not context.on_reviews
    return "follow_up" if changes_the_day else intent
