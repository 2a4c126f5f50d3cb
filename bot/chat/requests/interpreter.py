"""Decides which command a request asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.chat.mentions import Kind
from bot.chat.requests import changes, questions, terms
from bot.chat.requests.conditions import with_days
from bot.chat.requests.detection import SURE_INTENT, Classification
from bot.chat.requests.follow_ups import follow_up, repeated
from bot.chat.requests.leftovers import respelt, unknown_words, unused_conditions, with_member_respelt
from bot.chat.requests.utterance import Incomplete, Request, Utterance

# Probabilities of intents, chosen on the dev requests.
_LIKELY_INTENT, _POSSIBLE_INTENT, _CLOSE_WITHIN = 0.35, 0.2, 0.35
_MOST_SUGGESTIONS, _MOST_UNCONFIRMED = 3, 3
_COUNTING = "(?<!哪)几[条个单成]|多少|多不多|多吗|率|比例"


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
    "teach": terms.teach,
    "alias": terms.alias,
    "admin": changes.admin,
    "settings": changes.settings,
}
_BUILDERS = {**_QUESTIONS, **_LOOKUPS, **_CHANGES, **_GRAVE_CHANGES}
_SUGGESTED = {*_QUESTIONS, "reply", "done", "assign", "fix", "mark", "digest"} - {"follow_up"}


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
class Unsupported:
    """A request for something that the bot cannot do, or could not make out."""

    nearest: tuple[str, ...]  # intents
    is_impossible: bool  # it was understood, and no command does it


def interpret(classified: Classification) -> Understood | Ambiguous | Unsupported:
    """The command for a request. Raises Incomplete where every likely intent lacks something that it needs."""
    said, ranked = classified.said, classified.intents
    if rivals := _close_rivals(said, ranked[:2]):
        intents = {request.command: intent for request, (intent, _) in zip(rivals, ranked, strict=False)}
        if intents.keys() == {"summary", "complaints"}:  # a count or a list of the same reviews
            return _question(intents["summary"] if said.says(_COUNTING) else ranked[0][0], said)
        if intents.keys() == {
            "search",
            "complaints",
        }:  # a fault is found in any wording, and another word only as it is
            is_about_a_topic = said.all(Kind.FAULT, Kind.ATTRIBUTE) and not said.all(Kind.WORD)
            return _question(intents["complaints" if is_about_a_topic else "search"], said)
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
        return Understood(request, _is_grave(intent, request) or (intent in _CHANGES and probability < SURE_INTENT))
    if lacking:
        raise lacking[0]
    nearest = [intent for intent, _ in ranked if intent in _SUGGESTED]
    return Unsupported(tuple(nearest[:_MOST_SUGGESTIONS]), is_impossible=ranked[0][0] not in _BUILDERS)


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
    """A question's command, and the conditions that it lacks. A guess at a mistyped name needs confirmation."""
    request = _build(intent, said)
    unknown = unknown_words(said, request)
    if corrected := respelt(said, unknown):
        said, request = corrected, _build(intent, corrected)
        unknown = unknown_words(said, request)
    ignored = tuple(map(said.as_typed, unknown))
    return Understood(request, corrected is not None, ignored, tuple(unused_conditions(said, request)))


def _is_grave(intent: str, request: Request) -> bool:
    """Whether it deletes, alters rights or changes many reviews, and will not ask for itself."""
    if request.command in ("done", "assign"):
        numbers = sum(word.isdecimal() for word in request.words)
        return numbers > _MOST_UNCONFIRMED or (request.command == "assign" and not numbers)
    return intent == "undo" or (intent in _GRAVE_CHANGES and request.words not in ((), ("全部",)))
