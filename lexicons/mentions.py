"""Finds each word of a text, with the degree and negation that Dict-BERT takes from the words before it."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from lexicons.normalise import normalise
from lexicons.segmenting import Segmenter

DEGREE_WINDOW = 4
NEGATION_WINDOW = 3
_ENDS_A_CLAUSE = re.compile(r"\W+|但|但是|可是|不过|就是|只是|然而|却|而且")


@dataclass(frozen=True, slots=True)
class Mention:
    word: str
    degree: int  # 2 after an adverb of degree, else 1
    negation: int  # -1 after an odd number of negators, else 1


@dataclass(frozen=True, slots=True)
class MentionFinder:
    segmenter: Segmenter
    sentiment_words: Set[str]
    negators: Set[str]
    adverbs: Set[str]

    def mentions(self, text: str) -> Iterator[Mention]:
        before: list[str] = []
        for word in self._words(text):
            if _ENDS_A_CLAUSE.fullmatch(word):
                before = []
            elif word.startswith("["):  # an emoji is a remark of its own: the 不 of 不甜[弱] does not reach it
                before = []
                yield Mention(word, degree=1, negation=1)
            else:
                if not self._is_modifier(word):
                    intensified = any(earlier in self.adverbs for earlier in before[-DEGREE_WINDOW:])
                    negations = sum(earlier in self.negators for earlier in before[-NEGATION_WINDOW:])
                    yield Mention(word, 2 if intensified else 1, (-1) ** negations)
                before.append(word)

    def _words(self, text: str) -> list[str]:
        words: list[str] = []
        for word in self.segmenter.cut(normalise(text).text):
            if words and self._is_plain(words[-1]) and (parts := self._modified(words[-1] + word)):
                words[-1:] = parts  # 不难|吃 is 不|难吃
            elif self._is_plain(word) and (parts := self._modified(word)):
                words += parts  # segmenters take 很甜 and 不新鲜 for single words, which would hide both halves
            else:
                words.append(word)
        return words

    def _is_plain(self, word: str) -> bool:
        return word not in self.sentiment_words and not self._is_modifier(word)

    def _is_modifier(self, word: str) -> bool:
        return word in self.negators or word in self.adverbs

    def _modified(self, text: str) -> list[str]:
        """Split the text into a modifier and a sentiment word, or return nothing if it is not those two."""
        for cut in range(1, len(text)):
            if self._is_modifier(text[:cut]) and text[cut:] in self.sentiment_words:
                return [text[:cut], text[cut:]]
        return []
