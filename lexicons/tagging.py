"""Cuts a review into clauses of words, each with its part of speech and its place in the buyer's own text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from lexicons.cues import BESIDE_A_NOUN, NOUNS, STANDING_ALONE, cues, cues_of, grammar
from lexicons.normalise import normalise
from lexicons.segmenting import jieba_with_words
from lexicons.wordlists import WordLists

# A colon binds a label to its value (味道：很好), and a point its digits. An emoji's code is a break.
_STRETCH = re.compile(r"\[[^\[\]，]{1,12}\]|((?:[^\W_]|[:：%*]|(?<=\d)\.(?=\d))+)")
_UNTAGGED = "l"  # an added word has no tag; this is the one for set phrases
_LONGEST_CLAUSE = 60  # words; bounds the work on a text with no punctuation


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # normalised
    tag: str  # as rjieba gives them: n noun, a adjective, d adverb, m numeral, u particle, y modal particle, …
    origins: tuple[tuple[int, int], ...]  # for each character, its place in the text as given

    @property
    def start(self) -> int:
        return self.origins[0][0]

    @property
    def end(self) -> int:
        return self.origins[-1][1]

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("n")

    def piece(self, start: int, end: int) -> "Word":
        text = self.text[start:end]
        return Word(text, _known().get(text) or self.tag, self.origins[start:end])


Clause = tuple[Word, ...]


def clauses(text: str) -> list[Clause]:
    normalised = normalise(text)
    found: list[list[Word]] = []
    for stretch in _STRETCH.finditer(normalised.text):
        if stretch[1]:
            found.append([])
            for word in _words(stretch[1], normalised.origins[stretch.start() : stretch.end()]):
                if word.text in grammar()["turn"] or len(found[-1]) == _LONGEST_CLAUSE:
                    found.append([])
                found[-1].append(word)
    return [tuple(clause) for clause in found if clause]


def _words(text: str, origins: tuple[tuple[int, int], ...]) -> Iterator[Word]:
    parts: list[tuple[str, str]] = []
    for token, tag in _tagger()(text):
        for part in _known_parts(token) or [token]:
            if parts and len(part) == 1 and parts[-1][0] + part in cues():  # 不好|用 is 不|好用
                part = parts.pop()[0] + part
            parts.append((part, tag))
    at = 0
    for part, tag in parts:
        yield Word(part, _known().get(part) or tag or _UNTAGGED, origins[at : at + len(part)])
        at += len(part)


def _known_parts(token: str) -> list[str]:
    """Split a token into listed words, or return nothing. rjieba takes 很甜 and 价格便宜 for single words."""
    if token in _known():
        return [token]
    if len(token) <= 6:
        for cut in range(len(token) - 1, 0, -1):
            if token[:cut] in _known() and (rest := _known_parts(token[cut:])):
                return [token[:cut], *rest]
    return []


@cache
def _known() -> dict[str, str]:
    """Return our words, tagged where rjieba errs (新鲜 is a place name to it). An empty tag keeps rjieba's."""
    lists = WordLists.shipped()
    return (
        dict.fromkeys(frozenset().union(*grammar().values(), cues(), lists.positive, lists.negative), "")
        | dict.fromkeys(["了", "的", "得"], "u")
        | dict.fromkeys(["吃", "喝", "用"], "v")
        | {word: "a" for word in cues() if cues_of(word, *STANDING_ALONE, *BESIDE_A_NOUN)}
        | dict.fromkeys([*lists.produce, *(word for word in cues() if cues_of(word, *NOUNS))], "n")
        | dict.fromkeys(lists.negators | lists.degree, "d")
    )


@cache
def _tagger() -> Callable[[str], list[tuple[str, str]]]:
    jieba = jieba_with_words(_known())
    return lambda text: jieba.tag(text, hmm=False)
