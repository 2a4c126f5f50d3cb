"""Decides whether a text is a request, and which command it asks for."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from itertools import groupby

import rjieba

from bot.chat.mentions import Kind, gaps
from bot.chat.names import ShopNames
from bot.chat.requests import changes, questions
from bot.chat.requests.classifier import LONGEST_REQUEST, features, shipped_classifier, skeleton
from bot.chat.requests.follow_ups import follow_up
from bot.chat.requests.utterance import Context, Incomplete, Request, Utterance
from lexicons.normalise import has_chinese

# Chosen on the dev splits; docs/requests.md has the method.
ASK_ABOVE, REQUEST_ABOVE = -0.8, 0.15
_LOOK_CLOSER_ABOVE, _PLAINLY_ABOVE = -2.5, 1.2
_NO_NAMES = ShopNames()
_LIKELY_INTENT, _SURE_INTENT = 0.35, 0.6
_MOST_SUGGESTIONS, _MOST_UNCONFIRMED = 3, 3
_LONGEST_FOLLOW_UP = 12
# 橙子不甜, 投诉 快递太慢 and 五星好评 hold nothing that asks.
_BARE_VERDICT = re.compile(
    "(?:(?:投诉,?)?[PDA][里上]?,?)?(?:[有太都全又]*F了?,?)+(?:差评)?|(?:(?:X|[好中差]评|投诉),?)+"
)
_ONLY_NAMES = re.compile("[TVP]的?")  # 上个月, just after a question
_AFTER_A_CONDITION = re.compile(
    "的|那[边里家]|这边|[发送寄买]的|[里上]|评[价论]|口碑|[怎咋]么?样|[好中差]评|投诉|呢|有没有|[和跟与]"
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
    "split": _always("split"),
    "merge": _always("merge"),
}
# These delete, alter rights or change many reviews.
_GRAVE_CHANGES: Mapping[str, Callable[[Utterance], Request]] = {
    "undo": _always("undo"),
    "forget": changes.forget,
    "unmark": changes.unmark,
    "teach": changes.teach,
    "alias": changes.alias,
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
    ignored: tuple[str, ...] = ()  # words that may be conditions, and that name nothing of the shop's
    needs_confirmation: bool = False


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
    return shipped_classifier().request_score(features(said.text, said.mentions))


def has_a_sure_intent(said: Utterance) -> bool:
    return _ranked_intents(said)[0][1] > _SURE_INTENT


def _ranked_intents(said: Utterance) -> list[tuple[str, float]]:
    if said.context.question and _ONLY_NAMES.fullmatch(skeleton(said.text, said.mentions)):
        return [("follow_up", 1.0)]
    return shipped_classifier().ranked_intents(features(said.text, said.mentions))


def nature_of(said: Utterance) -> Nature:
    """Right after a question, a few words that could follow it up need less evidence."""
    score = request_score(said)
    if score > REQUEST_ABOVE:
        return Nature.REQUEST
    if score > ASK_ABOVE and said.context.question and len(said.text) <= _LONGEST_FOLLOW_UP:
        (intent, probability), *_ = _ranked_intents(said)
        if probability > _SURE_INTENT and (intent == "follow_up" or (intent == "why" and not said.mentions)):
            return Nature.REQUEST
    return Nature.UNSURE if score > ASK_ABOVE and has_chinese(said.text) else Nature.REVIEW


def interpret(said: Utterance) -> Understood | Unserved:
    """Raises Incomplete where the likeliest intent lacks something that it needs, and no other is likely."""
    ranked = _ranked_intents(said)
    lacking: list[Incomplete] = []
    for intent, probability in ranked:
        if intent not in _BUILDERS or probability < _LIKELY_INTENT:
            break
        try:
            request = _BUILDERS[intent](said)
        except Incomplete as incomplete:
            lacking.append(incomplete)
            continue
        is_doubtful = intent in _CHANGES and probability < _SURE_INTENT
        is_grave = _is_grave(intent, request)
        ignored = _ignored(said, request) if intent in _QUESTIONS else ()
        return Understood(request, ignored, is_grave or is_doubtful)
    if lacking:
        raise lacking[0]
    nearest = [intent for intent, _ in ranked if intent in _SUGGESTED]
    return Unserved(tuple(nearest[:_MOST_SUGGESTIONS]), is_beyond_us=ranked[0][0] not in _BUILDERS)


def _is_grave(intent: str, request: Request) -> bool:
    """Whether it deletes, alters rights or changes many reviews, and will not ask for itself."""
    if intent in ("done", "assign"):
        numbers = sum(word.isdecimal() for word in request.words)
        return numbers > _MOST_UNCONFIRMED or (intent == "assign" and not numbers)
    return intent == "undo" or (intent in _GRAVE_CHANGES and request.words not in ((), ("全部",)))


def _ignored(said: Utterance, request: Request) -> tuple[str, ...]:
    """The conditions that the command leaves out: unknown names, and further periods."""
    periods = [m.text for m in said.all(Kind.PERIOD) if m.period and m.period.first < said.today]
    return tuple(dict.fromkeys(word for word in (*_unknown_names(said), *periods) if word not in str(request)))


def _unknown_names(said: Utterance) -> Iterator[str]:
    """Runs of words that no example uses, which hold a noun and stand where a condition would."""
    vocabulary = shipped_classifier().vocabulary
    for gap, next_mention in zip(gaps(said.text, said.mentions), [*said.mentions, None], strict=True):
        end = 0
        for is_known, run in groupby(rjieba.tag(gap), lambda pair: pair[0] in vocabulary or not pair[0].isalpha()):
            words, tags = zip(*run, strict=True)
            name = "".join(words)
            end += len(name)
            is_placed = _AFTER_A_CONDITION.match(gap, end) or (next_mention and not gap[end:].strip())
            if not is_known and is_placed and len(name) > 1 and any(re.match("[nsjtfb]|eng", tag) for tag in tags):
                yield name
