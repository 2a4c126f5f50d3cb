"""Dict-BERT's reading of a text: each word, with the degree and negation of the words before it."""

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
class Reader:
    segmenter: Segmenter
    sentiment_words: Set[str]
    negators: Set[str]
    adverbs: Set[str]

    def mentions(self, text: str) -> Iterator[Mention]:
        before: list[str] = []
        for word in self._words(text):
            if _ENDS_A_CLAUSE.fullmatch(word):
                before = []
                continue
            if word not in self.negators and word not in self.adverbs:
                intensified = any(earlier in self.adverbs for earlier in before[-DEGREE_WINDOW:])
                negations = sum(earlier in self.negators for earlier in before[-NEGATION_WINDOW:])
                yield Mention(word, 2 if intensified else 1, (-1) ** negations)
            before.append(word)

    def _words(self, text: str) -> Iterator[str]:
        for word in self.segmenter.cut(normalise(text).text):
            yield from self._parts(word)

    def _parts(self, word: str) -> list[str]:
        """Segmenters take 很甜 and 不新鲜 for single words, which would hide both halves."""
        if word not in self.sentiment_words and word not in self.negators and word not in self.adverbs:
            for cut in range(1, len(word)):
                modifier, rest = word[:cut], word[cut:]
                if rest in self.sentiment_words and (modifier in self.negators or modifier in self.adverbs):
                    return [modifier, rest]
        return [word]
