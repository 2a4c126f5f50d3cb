"""Finds what a question says and its command leaves out, so that no condition is dropped in silence."""

import re
from collections.abc import Iterator
from itertools import groupby

import rjieba
from rapidfuzz.distance import Hamming

from bot.chat.mentions import Kind, Mention, gaps
from bot.chat.names import plain_text
from bot.chat.requests.classifier import shipped_classifier
from bot.chat.requests.conditions import is_not_past, words_for
from bot.chat.requests.follow_ups import EARLIER
from bot.chat.requests.utterance import Request, Utterance
from bot.domain.facets import Facet

_CONDITIONS = (Kind.PERIOD, Kind.VALUE, Kind.STARS, Kind.FAULT, Kind.FOLLOWED_UP, Kind.WORD, Kind.MEMBER, Kind.ORDER)
_NOUN = re.compile("[nsjb]|eng")  # of jieba's parts of speech
_CONTENT = re.compile("[nsjbtfvail]|eng")
_AFTER_A_CONDITION = re.compile(
    "的|那[边里家天周阵]|期间|这边|[发送寄买]的|[里上]|评[价论]|口碑|[怎咋]么?样|[好中差]评|投诉|呢|有没有|[和跟与]"
)
_GRAMMAR = re.compile("[的了是有看和跟比]")
_PAUSE = re.compile("[,。?!;]")


def unused_conditions(said: Utterance, request: Request) -> list[str]:
    """The conditions that were recognised, and that the command has no place for."""
    command = plain_text(str(request))
    return [
        mention.text
        for mention in said.all(*_CONDITIONS)
        if not any(plain_text(word) in command for word in (*words_for(mention), *mention.values))
        and not is_not_past(mention, said.today)
        and not (mention.period and said.context.question and said.says(EARLIER))  # it moved the last period
        and not said.follows(mention, "(?<!是)不是")
        and not (request.command == "why" and mention.kind is Kind.VALUE)  # a guess at the cause
        and not (request.command == "compare" and said.follows(mention, "[跟和与比]"))  # the period before is implied
    ]


def unknown_words(said: Utterance, request: Request) -> list[str]:
    """The content words that neither a mention nor the examples' vocabulary accounts for."""
    words = list(map(plain_text, request.words))
    unused = (run for run in _unknown_runs(said) if not any(run in word or word in run for word in words))
    return list(dict.fromkeys(unused))


def respelt(said: Utterance, unknown: list[str]) -> Utterance | None:
    """The question with an unknown word read as the one name that is a character away: 平果 as 苹果, 顺风 as 顺丰."""
    names = {*said.names.products.names, *said.names.values_of(Facet.COURIER), *said.names.values_of(Facet.STORE)}
    vocabulary = shipped_classifier().vocabulary
    pairs = (gap[-2:] for gap in gaps(said.text, said.mentions))
    strays = [pair for pair in pairs if pair.isalpha() and pair not in vocabulary and not _GRAMMAR.search(pair)]
    for word in (*unknown, *strays):  # jieba makes no word of 脐澄
        near = [name for name in names if _is_near(name, word)]
        end = said.text.find(word) + len(word)
        is_placed = _AFTER_A_CONDITION.match(said.text, end) or any(0 <= m.start - end <= 1 for m in said.mentions)
        if len(near) == 1 and is_placed:
            return _with(said, word, near[0])
    return None


def with_member_respelt(said: Utterance) -> Utterance | None:
    """A request that names no member, with the one who is a character away: 阿方 as 阿芳."""
    vocabulary = shipped_classifier().vocabulary
    near = {
        (word, name)
        for gap in gaps(said.text, said.mentions)
        for name in said.names.members
        for at in range(len(gap))
        if (word := gap[at : at + len(name)]).isalpha() and _is_near(name, word) and word not in vocabulary
    }
    return _with(said, *near.pop()) if len(near) == 1 and not said.all(Kind.MEMBER) else None


def _is_near(name: str, word: str) -> bool:
    return len(name) == len(word) > 1 and Hamming.distance(name, word) == 1


def _with(said: Utterance, word: str, name: str) -> Utterance:
    return Utterance.of(said.typed.replace(said.as_typed(word), name), said.names, said.today, said.context)


def _unknown_runs(said: Utterance) -> Iterator[str]:
    """The runs of unknown words: nouns anywhere, and other content words where a condition would stand."""
    vocabulary = shipped_classifier().vocabulary
    starts = [0, *(mention.end for mention in said.mentions)]
    following: list[Mention | None] = [*said.mentions, None]
    for gap, start, next_mention in zip(gaps(said.text, said.mentions), starts, following, strict=True):
        end = 0
        for is_known, run in groupby(rjieba.tag(gap), lambda pair: pair[0] in vocabulary or not pair[0].isalpha()):
            words, tags = zip(*run, strict=True)
            name = "".join(words)
            end += len(name)
            is_placed = _AFTER_A_CONDITION.match(gap, end)
            is_beside_one = next_mention and not gap[end:].strip()
            is_misjoined = all(character in vocabulary for character in name)  # as jieba joins 能 and 导
            if is_known or len(name) < 2 or (not is_placed and (is_misjoined or _is_small_talk(said, start + end - 1))):
                continue
            if any(map((_CONTENT if is_placed else _NOUN).match, tags)) or (is_beside_one and "t" in tags):
                yield name


def _is_small_talk(said: Utterance, at: int) -> bool:
    """Whether a place is in a clause that only says who asks or why: 我出差刚回来, 发朋友圈用."""
    start = max((pause.end() for pause in _PAUSE.finditer(said.text, 0, at)), default=0)
    end = pause.start() if (pause := _PAUSE.search(said.text, at)) else len(said.text)
    clause = said.text[start:end]
    is_alone = not (said.text[:start] + said.text[end:]).strip(" ,。?!;")
    has_a_mention = any(start <= mention.start < end for mention in said.mentions)
    return not (is_alone or has_a_mention or re.search("只[看要]|评[价论]|的$", clause))
