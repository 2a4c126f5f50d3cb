"""/teach: a word of this shop's own, which applies at once to its stored reviews too."""

from functools import partial

from bot.actions import teaching
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ATTRIBUTES, LIST, REMOVE
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.replies import Reply
from bot.domain.shops import Role
from lexicons.faults import faults_named
from lexicons.labels import Polarity
from lexicons.terms import Term

_LONGEST_TERM = 12
_SIDES = dict.fromkeys(("好", "好评", "表扬", "good", "praise", "positive"), Polarity.PRAISE) | dict.fromkeys(
    ("差", "坏", "不好", "差评", "投诉", "bad", "complaint", "negative"), Polarity.COMPLAINT
)


def _parse(call: Call, words: list[str]) -> Handler:
    match [word.lower() for word in words]:
        case []:
            return partial(_list, call)
        case [word] if word in LIST:
            return partial(_list, call)
        case [verb, word] if verb in REMOVE:
            return partial(_remove, call, word)
        case [word, about, side] if about in ATTRIBUTES and side in _SIDES and _is_a_term(word):
            return partial(_learn, call, Term(word, ATTRIBUTES[about], _SIDES[side]))
        case [word, about, *side] if (faults := faults_named(about)) and _is_a_term(word) and _is_complaint(side):
            return partial(_learn, call, Term(word, faults[0].attribute, Polarity.COMPLAINT, faults[0]))
    raise NotUnderstood


def _is_complaint(side: list[str]) -> bool:
    return len(side) < 2 and all(_SIDES.get(word) is Polarity.COMPLAINT for word in side)


def _is_a_term(word: str) -> bool:
    """Punctuation ends a clause, so a term that held any could never match."""
    return word.isalnum() and len(word) <= _LONGEST_TERM


def _list(call: Call) -> Reply:
    voice = call.voice
    listed = [
        voice.say("teach.line", word=t.word, meaning=_meaning(voice, t))
        for t in teaching.list_terms(call.tx, call.actor)
    ]
    return Reply(f"{lines(*listed) or voice.say('teach.none')}\n\n{usage(voice, 'teach')}")


def _learn(call: Call, term: Term) -> Reply:
    rejudged = teaching.teach_term(call.tx, call.actor, term)
    learned = call.voice.say("teach.learned", word=call.voice.quote(term.word), meaning=_meaning(call.voice, term))
    return Reply(lines(learned, _progress(call.voice, rejudged)))


def _remove(call: Call, word: str) -> Reply:
    rejudged = teaching.remove_term(call.tx, call.actor, word)
    return Reply(lines(call.voice.say("teach.removed", word=call.voice.quote(word)), _progress(call.voice, rejudged)))


def _progress(voice: Voice, rejudged: teaching.Rejudged) -> str | None:
    if not rejudged.is_finished:
        return voice.say("teach.judging_again")
    return voice.say("teach.judged_again", count=rejudged.count) if rejudged.count else None


def _meaning(voice: Voice, term: Term) -> str:
    return voice.say(f"teach.{term.polarity}", attribute=voice.name(term.fault or term.attribute))


COMMAND = Command("teach", _parse, Role.ADMIN, unmistakable=True)
