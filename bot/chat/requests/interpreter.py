"""Decides whether a text is a request, and which command it asks for."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from bot.chat.mentions import Kind
from bot.chat.names import ShopNames
from bot.chat.requests import changes, namings, questions
from bot.chat.requests.classifier import LONGEST_REQUEST, features, shipped_classifier, skeleton
from bot.chat.requests.conditions import with_days
from bot.chat.requests.follow_ups import follow_up, repeated
from bot.chat.requests.leftovers import respelt, unknown_words, unused_conditions, with_member_respelt
from bot.chat.requests.utterance import Context, Incomplete, Request, Utterance
from lexicons.dangers import asserts_danger
from lexicons.labels import Attribute
from lexicons.normalise import has_chinese

# Chosen on the dev splits; docs/requests.md has the method.
ASK_ABOVE, REQUEST_ABOVE = -0.8, 0.05
_LOOK_CLOSER_ABOVE, _PLAINLY_ABOVE = -2.5, 1.2
_NO_NAMES = ShopNames()
_LIKELY_INTENT, _SURE_INTENT = 0.35, 0.6
_CLOSE_WITHIN, _POSSIBLE_INTENT = 0.35, 0.2
_MOST_SUGGESTIONS, _MOST_UNCONFIRMED = 3, 3
_LONGEST_FOLLOW_UP = 12
_COUNTING = "(?<!哪)几[条个单成]|多少|多不多|多吗|率|比例"
# 橙子不甜, 投诉 快递太慢 and 五星好评 hold nothing that asks.
_BARE_VERDICT = re.compile(
    "(?:(?:投诉,?)?[PDA][里上]?,?)?(?:[有太都全又]*F了?,?)+(?:差评)?|(?:(?:X|[好中差]评|投诉),?)+"
)
# Just after a question, one condition and no verb of its own changes that question: 上个月, 吉林有没有, 按省份再分一下.
_ONLY_A_CONDITION = re.compile(
    "[TVP]的?|(?:那|[光只单就再改换][看要算成查]|,)+[TVPFAX]的?(?:就行|吧|呢|看看)?|"
    "那?(?:[TVPFAX]|[好中差]评)(?:的|里|那边|这边)*"
    "(?:[呢咧嘞]|也?有(?:没有?|吗|不)|也[看查来要]一?[下看份]?)|"
    "(?=.*[那再换改也])[那再换改成]*[按分]D[再也]?[分拆比看]*(?:一?下|呢)?"
)
_SAME_AGAIN = re.compile("(?:那|还有)?N(?:[,和跟]?N)*(?:[这那][条个])?(?:呢|也是|也?一样|同上|同样)[的吧啊]?")
_ONLY_A_MEMBER = re.compile("那?M(?:的|那边)?呢")
_ONLY_A_DAY = re.compile("N的?(?:[好中差]评|(?P<summary>怎么样|咋样|如何))")  # 18号差评 must not correct #18
_SETTLES_A_DOUBT = re.compile(f"N(?:[这那]条)?,?是?(?:{changes.NO_DANGER}|{changes.DANGER_CONFIRMED})[的啊了]?")
# A request about a danger has one of these, and a buyer's outcry has none.
_ASKING = re.compile(
    "[吗呢谁啥咋N]|(?<!天)哪|[么没不的]$|几.?$|怎么|为什么|有[没无冇]|多少|[多是]不[多是]|(?<!一)看|"
    "[查找搜列导记算词率比]|评[价论]|反馈|原因|[趋走]势|待办"
)


def _always(command: str, *words: str) -> Callable[[Utterance], Request]:
    return lambda _: Request(command, words)


_QUESTIONS: Mapping[str, Callable[[Utterance], Request]] = {
    "summary": questions.summary,
    "complaints": questions.complaints,
    "search": questions.search,
    "trend": questions.trend,
    "why": questions.why,
    "compare": questions.compare,
    "todo": questions.todo,
    "report": questions.report,
    "export": questions.export,
    "suspect": questions.suspect,
    "follow_up": follow_up,
}
_LOOKUPS: Mapping[str, Callable[[Utterance], Request]] = {
    "show": questions.show,
    "reply": questions.reply,
    "marks": _always("mark"),
    "held": _always("held"),
    "help": _always("help"),
    "invite": _always("invite"),
    "remedies": _always("remedy"),
}
_CHANGES: Mapping[str, Callable[[Utterance], Request]] = {
    "done": changes.done,
    "reopen": changes.reopen,
    "assign": changes.assign,
    "fix": changes.fix,
    "mark": changes.mark,
    "digest": changes.digest,
    "again": repeated,
    "split": _always("split"),
    "merge": _always("merge"),
}
# These delete, alter rights or change many reviews.
_GRAVE_CHANGES: Mapping[str, Callable[[Utterance], Request]] = {
    "undo": _always("undo"),
    "forget": changes.forget,
    "unmark": changes.unmark,
    "teach": namings.teach,
    "alias": namings.alias,
    "admin": changes.admin,
    "settings": changes.settings,
}
_BUILDERS = {**_QUESTIONS, **_LOOKUPS, **_CHANGES, **_GRAVE_CHANGES}
_SUGGESTED = {*_QUESTIONS, "reply", "done", "assign", "fix", "mark", "digest"} - {"follow_up"}


class Nature(Enum):
    REVIEW = auto()
    UNSURE = auto()
    REQUEST = auto()


@dataclass(frozen=True, slots=True)
class Understood:
    request: Request
    needs_confirmation: bool = False
    ignored: tuple[str, ...] = ()  # words that may be conditions, and that name nothing of the shop's
    left_out: tuple[str, ...] = ()  # conditions that the command has no place for


@dataclass(frozen=True, slots=True)
class Ambiguous:
    """A request that two commands fit about equally well."""

    requests: tuple[Request, ...]


@dataclass(frozen=True, slots=True)
class Unserved:
    """A request for something that the bot cannot do, or could not make out."""

    nearest: tuple[str, ...]  # intents
    is_beyond_us: bool


def may_be_a_request(text: str, today: date) -> bool:
    """A first look, without the shop's names, that lets most reviews pass."""
    text = text.strip()
    if len(text) > LONGEST_REQUEST or text.count("\n") > 1 or not re.search(r"[^\W_]", re.sub(r"\[\w+]", "", text)):
        return False
    return request_score(Utterance.of(text, _NO_NAMES, today, Context())) > _LOOK_CLOSER_ABOVE


def is_plainly_a_request(said: Utterance) -> bool:
    is_a_follow_up = bool(said.context.question) and _ranked_intents(said)[0][0] in ("follow_up", "why")
    return request_score(said) > _PLAINLY_ABOVE or (is_a_follow_up and len(said.text) <= _LONGEST_FOLLOW_UP)


def request_score(said: Utterance) -> float:
    if _BARE_VERDICT.fullmatch(skeleton(said.text, said.mentions)):
        return -math.inf
    if _intent_by_form(said):
        return math.inf
    return shipped_classifier().request_score(features(said.text, said.mentions))


def has_a_sure_intent(said: Utterance) -> bool:
    return _ranked_intents(said)[0][1] > _SURE_INTENT


def _intent_by_form(said: Utterance) -> str | None:
    """A few requests are too short to classify, and no buyer writes them."""
    if re.fullmatch(questions.ORDER_NUMBER + r"\W*", said.text):
        return "show"
    shape = skeleton(said.text, said.mentions)
    is_dated = with_days(said) != said
    if is_dated and (found := _ONLY_A_DAY.fullmatch(shape)):
        return found.lastgroup or "complaints"
    if shape == "M" and said.context.question.startswith("/todo"):
        return "follow_up"
    forms = ((_SAME_AGAIN, "again"), (_ONLY_A_MEMBER, "follow_up"), (_SETTLES_A_DOUBT, "fix"))
    intent = next((intent for form, intent in forms if form.fullmatch(shape)), None)
    is_a_day = intent == "again" and said.context.question and not said.context.on_reviews and is_dated
    return "follow_up" if is_a_day else intent


def _ranked_intents(said: Utterance) -> list[tuple[str, float]]:
    if intent := _intent_by_form(said):
        return [(intent, 1.0)]
    if said.context.question and _ONLY_A_CONDITION.fullmatch(skeleton(said.text, said.mentions)):
        return [("follow_up", 1.0)]
    return shipped_classifier().ranked_intents(features(said.text, said.mentions))


def nature_of(said: Utterance) -> Nature:
    """Right after a question, a few words that could follow it up need less evidence."""
    score = request_score(said)
    if score <= _PLAINLY_ABOVE and _states_a_danger(said):
        return Nature.REVIEW
    if score > REQUEST_ABOVE:
        return Nature.REQUEST
    if score > ASK_ABOVE and said.context.question and len(said.text) <= _LONGEST_FOLLOW_UP:
        (intent, probability), *_ = _ranked_intents(said)
        if probability > _SURE_INTENT and (intent == "follow_up" or (intent == "why" and not said.mentions)):
            return Nature.REQUEST
    return Nature.UNSURE if score > ASK_ABOVE and has_chinese(said.text) else Nature.REVIEW


def names_a_danger(said: Utterance) -> bool:
    faults = (fault for mention in said.all(Kind.FAULT) for fault in mention.faults)
    return asserts_danger(said.text) or any(fault.attribute is Attribute.SAFETY for fault in faults)


def _states_a_danger(said: Utterance) -> bool:
    """An alert must not wait for someone to answer the bot's question."""
    shape = skeleton(said.text, said.mentions)
    return not _ASKING.search(shape) and names_a_danger(said)


def interpret(said: Utterance) -> Understood | Ambiguous | Unserved:
    """Raises Incomplete where the likeliest intent lacks something that it needs, and no other is likely."""
    ranked = _ranked_intents(said)
    if rivals := _close_rivals(said, ranked[:2]):
        if {intent for intent, _ in ranked[:2]} == {"summary", "complaints"}:  # a count or a list of the same reviews
            return _question("summary" if said.says(_COUNTING) else ranked[0][0], said)
        return Ambiguous(rivals)
    lacking: list[Incomplete] = []
    for intent, probability in ranked:
        if intent not in _BUILDERS or probability < _LIKELY_INTENT:
            break
        try:
            if intent in _QUESTIONS:
                return _question(intent, said)
            if intent in ("assign", "admin") and (corrected := with_member_respelt(said)):
                return Understood(_build(intent, corrected), needs_confirmation=True)
            request = _build(intent, said)
        except Incomplete as incomplete:
            lacking.append(incomplete)
            continue
        return Understood(request, _is_grave(intent, request) or (intent in _CHANGES and probability < _SURE_INTENT))
    if lacking:
        raise lacking[0]
    nearest = [intent for intent, _ in ranked if intent in _SUGGESTED]
    return Unserved(tuple(nearest[:_MOST_SUGGESTIONS]), is_beyond_us=ranked[0][0] not in _BUILDERS)


def _build(intent: str, said: Utterance) -> Request:
    return _BUILDERS[intent](with_days(said) if intent in _QUESTIONS and intent != "suspect" else said)


def _close_rivals(said: Utterance, best: list[tuple[str, float]]) -> tuple[Request, ...]:
    """The commands of the best two intents, where both are questions and neither is clearly the likelier."""
    if len(best) < 2 or best[0][1] - best[1][1] > _CLOSE_WITHIN or best[1][1] < _POSSIBLE_INTENT:
        return ()
    try:
        requests = [_build(intent, said) for intent, _ in best if intent in _QUESTIONS]
    except Incomplete:
        return ()
    return tuple(requests) if len({request.command for request in requests}) == 2 else ()


def _question(intent: str, said: Utterance) -> Understood:
    """A guess at a mistyped name is confirmed first."""
    request = _build(intent, said)
    unknown = unknown_words(said, request)
    if corrected := respelt(said, unknown):
        said, request = corrected, _build(intent, corrected)
        unknown = unknown_words(said, request)
    return Understood(request, corrected is not None, tuple(unknown), tuple(unused_conditions(said, request)))


def _is_grave(intent: str, request: Request) -> bool:
    """Whether it deletes, alters rights or changes many reviews, and will not ask for itself."""
    if request.command in ("done", "assign"):
        numbers = sum(word.isdecimal() for word in request.words)
        return numbers > _MOST_UNCONFIRMED or (request.command == "assign" and not numbers)
    return intent == "undo" or (intent in _GRAVE_CHANGES and request.words not in ((), ("全部",)))
