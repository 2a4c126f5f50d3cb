"""/teach: a word of this shop's own, which applies at once to its stored reviews too."""

from functools import partial

from bot.chat.commands.command import Action, Call, Command, NotUnderstood, Permission
from bot.chat.commands.words import ATTRIBUTES, LIST, REMOVE
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.replies import Reply
from bot.ledger import lessons, vocabulary
from lexicons.labels import Polarity
from lexicons.terms import Term

MOST_TERMS = 200
_LONGEST_TERM = 12
_SIDES = dict.fromkeys(("好", "好评", "表扬", "good", "praise", "positive"), Polarity.PRAISE) | dict.fromkeys(
    ("差", "坏", "不好", "差评", "投诉", "bad", "complaint", "negative"), Polarity.COMPLAINT
)


def _prepare(call: Call, words: list[str]) -> Action:
    match [word.lower() for word in words]:
        case []:
            return partial(_list, call)
        case [word] if word in LIST:
            return partial(_list, call)
        case [verb, word] if verb in REMOVE:
            return partial(_remove, call, word)
        case [word, about, side] if about in ATTRIBUTES and side in _SIDES and _is_a_term(word):
            return partial(_learn, call, Term(word, ATTRIBUTES[about], _SIDES[side]))
    raise NotUnderstood


def _is_a_term(word: str) -> bool:
    """Punctuation ends a clause, so a term that held any could never match."""
    return word.isalnum() and len(word) <= _LONGEST_TERM


def _list(call: Call) -> Reply:
    voice = call.voice
    listed = [
        voice.say("teach.line", word=t.word, meaning=_meaning(voice, t))
        for t in vocabulary.terms_of(call.tx, call.shop_id)
    ]
    return Reply(f"{lines(*listed) or voice.say('teach.none')}\n\n{usage(voice, 'teach')}")


def _learn(call: Call, term: Term) -> Reply:
    others = [known for known in vocabulary.terms_of(call.tx, call.shop_id) if known.word != term.word]
    if len(others) >= MOST_TERMS:
        return call.reply("teach.too_many", limit=MOST_TERMS)
    vocabulary.teach(call.tx, call.shop_id, term)
    learned = call.voice.say("teach.learned", word=call.voice.quote(term.word), meaning=_meaning(call.voice, term))
    return Reply(lines(learned, _judge_again(call, term.word)))


def _remove(call: Call, word: str) -> Reply:
    if not vocabulary.remove_term(call.tx, call.shop_id, word):
        return call.reply("teach.unknown", word=call.voice.quote(word))
    return Reply(lines(call.voice.say("teach.removed", word=call.voice.quote(word)), _judge_again(call, word)))


def _judge_again(call: Call, word: str) -> str | None:
    count, finished = lessons.advance(call.tx, lessons.Lesson(call.shop_id, word))
    if not finished:
        return call.voice.say("teach.judging_again")
    return call.voice.say("teach.judged_again", count=count) if count else None


def _meaning(voice: Voice, term: Term) -> str:
    return voice.say(f"teach.{term.polarity}", attribute=voice.name(term.attribute))


COMMAND = Command("teach", _prepare, Permission.SHOP_ADMIN, near_misses="^教词", unmistakable=True)
