"""What changes a word's meaning: negation and degree (不是很甜, 一点糖心也没看到), a fear, an earlier order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lexicons.cues import BESIDE_A_NOUN, STANDING_ALONE, cues_of, grammar
from lexicons.shipped import shipped_words
from lexicons.tagging import Clause, Word

_ABSENT = re.compile("没|没有|木有|无|未|不见|未见|没什么|没啥|[看找吃尝闻见感觉]+不[到见出来]+")
_MAX_COMPARISON_DISTANCE = 5  # words between 不如 and the adjective


@dataclass(frozen=True, slots=True)
class Modified:
    """A word with its modifiers, as clause[start:end]."""

    start: int
    end: int
    negated: bool


def with_modifiers(clause: Clause, start: int, end: int) -> Modified:
    """Widen clause[start:end] to its negators and adverbs. Two negators cancel."""
    first, before = _look_back(clause, start)
    last, after = _look_ahead(clause, end)
    if after and first == start and start and clause[start - 1].text.startswith(("一", "半", "连")):
        first -= 1
    return Modified(first, last, negated=(before + after) % 2 == 1)


def this_purchase(clause: Clause) -> Clause:
    """Return the clause without fears and earlier orders, unless they are only the yardstick (比上次小)."""
    for at, word in enumerate(clause):
        compared = any(earlier.text in grammar()["likeness"] | grammar()["comparison"] for earlier in clause[:at])
        if word.text in grammar()["unreal"] or (word.text in grammar()["earlier"] and not compared):
            resumed = (later for later in range(at, len(clause)) if clause[later].text in grammar()["now"])
            return clause[:at] + clause[next(resumed, len(clause)) :]
    return clause


def is_opinion_word(word: Word) -> bool:
    listed = word.text in shipped_words("positive") or word.text in shipped_words("negative")
    return listed or bool(cues_of(word.text, *STANDING_ALONE, *BESIDE_A_NOUN))


def polarity_score(review: Iterable[Clause]) -> int:
    """Count the positive words less the negative ones. A negated word counts for the other side."""
    total = 0
    for clause in review:
        for at, word in enumerate(clause):
            if side := (word.text in shipped_words("positive")) - (word.text in shipped_words("negative")):
                total += -side if with_modifiers(clause, at, at + 1).negated else side
    return total


def _is_negator(word: Word) -> bool:
    return word.text in shipped_words("negators") or word.text in grammar()["denial"]


def _is_bridge(word: Word) -> bool:
    return word.text in grammar()["bridge"] or word.text in shipped_words("degree")


def _look_back(clause: Clause, start: int) -> tuple[int, int]:
    first, negators = start, 0
    for at in reversed(range(start)):
        word = clause[at]
        if _is_negator(word):
            if word.text == "不是" and at and clause[at - 1].text == "是":  # 是不是 asks
                break
            first, negators = at, negators + 1
        elif word.text == "好" and at < start - 1:  # an adverb only right before its word
            break
        elif word.text in shipped_words("degree") or word.text == "好":
            first = at
        elif not (_is_bridge(word) or _is_alternative(clause, at, start)):
            break
    if not negators and (comparison := _comparison(clause, start)) is not None:
        return comparison, 1
    return first, negators


def _is_alternative(clause: Clause, at: int, start: int) -> bool:
    """Whether the word is an earlier item of a negated list, like the 烂的或 of 没有烂的或坏的."""
    listing = any(word.text in grammar()["either"] for word in clause[at:start])
    return listing and (clause[at].text in grammar()["either"] or is_opinion_word(clause[at]))


def _comparison(clause: Clause, start: int) -> int | None:
    """Find a comparison that denies the word: 没有上次的甜 denies 甜, and 没有坏果很甜 does not."""
    if start and (clause[start - 1].tag == "d" and clause[start - 1].text not in ("那么", "这么")):
        return None
    for at in reversed(range(max(start - _MAX_COMPARISON_DISTANCE - 1, 0), start)):
        if clause[at].text in grammar()["comparison"]:
            return at
        if is_opinion_word(clause[at]) or clause[at].text in ("就", "了", "有", "是", "都", "也", "还"):
            break
    return None


def _look_ahead(clause: Clause, end: int) -> tuple[int, int]:
    """Return the end of a denial after the word, and its number of negators.

    Such a denial must close the clause: 糖心都没有 is one, and 糖心没有让我失望 is not.
    """
    last, negators, denied = end, 0, False
    for at in range(end, len(clause)):
        word = clause[at]
        if _ABSENT.fullmatch(word.text) or word.text in grammar()["scarce"] or word.text == "很少":
            last, negators, denied = at + 1, negators + 1, True
        elif _is_negator(word):
            negators += 1
        elif _is_bridge(word) and word.text != "好":
            last = at + 1 if denied else last
        elif word.tag[0] not in "uy":
            return end, 0
    return (last, negators) if denied else (end, 0)
