"""Finds opinions by part-of-speech rules: attribute noun + negation + degree + opinion word.

The first paper names such rules and never gives them, so these are our reading.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from lexicons.cues import BESIDE_A_NOUN, NOUNS, STANDING_ALONE, Cue, Role, cues_of, grammar, phrases
from lexicons.labels import Attribute, Opinion, Polarity
from lexicons.modifiers import is_opinion_word, polarity_score, this_purchase, with_modifiers
from lexicons.shipped import shipped_words
from lexicons.tagging import Clause, Word, clauses

_MAX_NOUN_DISTANCE = 6  # words before its opinion word
_SHORT_CLAUSE = 10  # characters; a clause with one opinion is quoted whole up to this length
_A_LITTLE_MORE = re.compile("[点些更]|就好")
_APPROVING = (Role.PRAISE, Role.GOOD, Role.FAIR)
_FAINT = (Role.LUKEWARM, Role.FAIR, Role.MILD)
_OF_FOOD = (Attribute.TASTE, Attribute.FRESHNESS, Attribute.RIPENESS)


@dataclass(frozen=True, slots=True)
class _Candidate:
    """An opinion as clause[start:end]."""

    attribute: Attribute
    polarity: Polarity
    start: int
    end: int
    faint: bool = False  # 味道一般 gives way to 很难吃 as the quote


def find_opinions(text: str) -> tuple[Opinion, ...]:
    """Return one opinion for each attribute and polarity, in the order of the text."""
    review = clauses(text)
    is_satisfied = polarity_score(review) > 0
    is_food = not any(word.text in grammar()["not-food"] for clause in review for word in clause)
    read = [(clause, _in_clause(clause, is_satisfied)) for clause in map(this_purchase, review)]
    if not is_satisfied:
        read += [(clause, _implied(clause, stated)) for clause, stated in read]
    candidates = [(found, _quote(clause, found, in_clause)) for clause, in_clause in read for found in in_clause]
    opinions: dict[tuple[Attribute, Polarity], Opinion] = {}
    for found, quote in sorted(candidates, key=lambda candidate: candidate[0].faint):
        attribute = Attribute.QUALITY if found.attribute in _OF_FOOD and not is_food else found.attribute
        opinion = Opinion(attribute, found.polarity, quote[0].start, quote[-1].end)
        opinions.setdefault((attribute, found.polarity), opinion)
    return tuple(sorted(opinions.values(), key=lambda opinion: opinion.start))


def subject_of(quote: str) -> str | None:
    """Return what a quote is about, such as 果皮 in 苹果的果皮太厚. A name of the attribute (味道) does not count."""
    for clause in clauses(quote):
        # What follows 比 or 像 is the yardstick.
        words = list(takewhile(lambda word: word.text not in grammar()["likeness"], clause))
        things = [at for at, word in enumerate(words) if _is_thing(word)]
        for at in things:
            if at + 1 not in things and not (at + 2 in things and words[at + 1].text == "的"):
                return quote[words[at].start : words[at].end]
    return None


def _is_thing(word: Word) -> bool:
    if word.text in shipped_words("produce") or cues_of(word.text, Role.THING):
        return True
    vague = cues_of(word.text, Role.NAME) or word.text in grammar()["vague"] or is_opinion_word(word)
    return word.tag == "n" and len(word.text) > 1 and not vague


def _in_clause(clause: Clause, is_satisfied: bool) -> list[_Candidate]:
    found = list(_phrases(clause))
    in_phrases = {at for phrase in found for at in range(phrase.start, phrase.end)}
    for at in range(len(clause)):
        if at not in in_phrases and (opinion := _opinion_word(clause, at, is_satisfied) or _lack(clause, at)):
            found.append(opinion)
    return [meant for opinion in found if (meant := _wished_for(clause, opinion))]


def _implied(clause: Clause, stated: list[_Candidate]) -> list[_Candidate]:
    """Find the complaints that a dissatisfied buyer makes with no opinion word, as in 申请退款三天了."""
    if any(found.polarity == Polarity.PRAISE for found in stated):
        return []
    telling = (cue.attribute for word in clause for cue in cues_of(word.text, Role.TELLING))
    return [_Candidate(attribute, Polarity.COMPLAINT, 0, len(clause), faint=True) for attribute in telling if attribute]


def _phrases(clause: Clause) -> Iterator[_Candidate]:
    text = "".join(word.text for word in clause)
    owners = [at for at, word in enumerate(clause) for _ in word.text]
    for phrase in phrases():
        if match := phrase.pattern.search(text):
            yield _Candidate(phrase.attribute, phrase.polarity, owners[match.start()], owners[match.end() - 1] + 1)


def _opinion_word(clause: Clause, at: int, is_satisfied: bool) -> _Candidate | None:
    word = clause[at]
    predicate = word.tag == "a" or all(later.tag[0] in "uy" for later in clause[at + 1 :])  # 分量不够
    if not predicate or not cues_of(word.text, *STANDING_ALONE, *BESIDE_A_NOUN) or _only_describes(clause, at):
        return None
    noun = _noun_of(clause, at)
    attribute = None if noun is None else cues_of(clause[noun].text, *NOUNS)[0].attribute
    cue = _best_cue(word, attribute)
    if cue is None or cue.role in ((Role.LUKEWARM, Role.MILD) if is_satisfied else (Role.FAIR,)):
        return None
    modified = with_modifiers(clause, at, at + 1)
    polarity = Polarity.PRAISE if (cue.role in _APPROVING) != modified.negated else Polarity.COMPLAINT
    start, end = modified.start, modified.end
    if noun is not None and cue.attribute in (attribute, None):
        start, end = min(start, noun), max(end, noun + 1)
    about = cue.attribute or attribute
    return _Candidate(about, polarity, start, end, faint=cue.role in _FAINT) if about else None


def _only_describes(clause: Clause, at: int) -> bool:
    """Whether the word passes no judgement here, like 小 in 小礼物 and 好 in 好酸."""
    if at + 1 == len(clause) or len(clause[at].text) > 1:
        return False
    word, following = clause[at].text, clause[at + 1]
    if word == "好":
        return following.tag == "a" and not (at and clause[at - 1].tag == "d")
    bare = not at or not (clause[at - 1].tag == "d" or clause[at - 1].is_noun)
    return word in grammar()["sorting"] and bare and following.tag[0] in "nva"


def _noun_of(clause: Clause, at: int) -> int | None:
    """Find the attribute noun before an opinion word (包装很简陋), else the one that it describes (很差的包装)."""
    for before in reversed(range(max(at - _MAX_NOUN_DISTANCE, 0), at)):
        word = clause[before]
        if cues_of(word.text, *NOUNS):
            owner = before and cues_of(clause[before - 1].text, *NOUNS)
            # The 态度 of 快递员态度 is the courier's, and the 速度 of 运行速度 the phone's.
            return before - 1 if owner and word.text in grammar()["borrowed"] else before
        compared = before and clause[before - 1].text in grammar()["likeness"]
        if (word.text in shipped_words("produce") or word.text == "东西") and not compared:
            break
    after = at + 1 + (at + 1 < len(clause) and clause[at + 1].text == "的")
    describes = after > at + 1 or len(clause[at].text) > 1  # 垃圾包装, but not 小包装
    return after if describes and after < len(clause) and cues_of(clause[after].text, *NOUNS) else None


def _best_cue(word: Word, attribute: Attribute | None) -> Cue | None:
    """Pick the meaning that suits the noun: 烂 is rot when it stands alone, and a torn box beside 箱子."""
    beside = cues_of(word.text, *BESIDE_A_NOUN) if attribute else []
    candidates = [
        *(cue for cue in beside if cue.attribute == attribute),
        *cues_of(word.text, *STANDING_ALONE),
        *(cue for cue in beside if cue.attribute is None),
    ]
    return candidates[0] if candidates else None


def _lack(clause: Clause, at: int) -> _Candidate | None:
    """Find a complaint that something wanted is lacking, as in 没什么水分 and 连冰袋都没有."""
    for cue in cues_of(clause[at].text, Role.WANTED):
        modified = with_modifiers(clause, at, at + 1)
        if cue.attribute and modified.negated:
            return _Candidate(cue.attribute, Polarity.COMPLAINT, modified.start, modified.end)
    return None


def _wished_for(clause: Clause, found: _Candidate) -> _Candidate | None:
    """Reinterpret an opinion inside a wish: 再甜点就好了 says that it was not sweet, and 希望好吃 says nothing yet."""
    wishes = [at for at in range(found.start) if clause[at].text in grammar()["wish"]]
    if not wishes:
        return found
    if found.polarity == Polarity.PRAISE and _A_LITTLE_MORE.search("".join(word.text for word in clause)):
        return replace(found, polarity=Polarity.COMPLAINT, start=wishes[0], end=len(clause))
    return found if clause[found.end - 1].text in grammar()["mend"] or clause[wishes[0]].text == "再" else None


def _quote(clause: Clause, found: _Candidate, in_clause: list[_Candidate]) -> Clause:
    start, end = found.start, found.end
    alone = all((other.attribute, other.polarity) == (found.attribute, found.polarity) for other in in_clause)
    if alone and clause[-1].end - clause[0].start <= _SHORT_CLAUSE:
        start, end = 0, len(clause)
    else:
        taken = {at for other in in_clause if other != found for at in range(other.start, other.end)}
        while start and start - 1 not in taken and _leads_up(clause[start - 1]) and found.start - start < 3:
            start -= 1
        while end < len(clause) and end not in taken and _trails(clause[end]):
            end += 1
    while start < found.start and clause[start].text in grammar()["filler"] | grammar()["turn"]:
        start += 1
    while end > found.end and (clause[end - 1].tag[0] in "yex" or clause[end - 1].text in grammar()["tail"]):
        end -= 1
    return clause[start:end]


def _leads_up(word: Word) -> bool:
    """Whether a word before an opinion belongs in its quote, by saying how many and of what (有两个, 都是, 苹果)."""
    return word.tag[0] in "mqd" or word.text in ("有", "是") or _is_thing(word)


def _trails(word: Word) -> bool:
    """Whether a word after an opinion belongs in its quote (了一半, 的, 严重)."""
    return word.tag[0] in "umq" or word.text in ("严重", "死", "要死")
