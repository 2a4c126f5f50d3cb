"""Cuts text into words, keeping the words of a list whole."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from lexicons.errors import LexiconError

# Both segmenters would take an emoji's code apart, and pkuseg drops white space.
_UNCUT = re.compile(r"(\[[^\[\]\s，]{1,12}\]|\s+)")


class SegmenterName(StrEnum):
    RJIEBA = "rjieba"
    PKUSEG = "pkuseg"


@dataclass(frozen=True, slots=True)
class Segmenter:
    _cut_stretch: Callable[[str], list[str]]

    def cut(self, text: str) -> list[str]:
        """Return the words, punctuation and spaces of the text. Joined, they are the text."""
        return _cut_between(_UNCUT, self._cut_stretch, text)


def load_segmenter(name: SegmenterName, words: Iterable[str], pkuseg_model: Path | None = None) -> Segmenter:
    if name == SegmenterName.RJIEBA:
        # Its guesses at unknown words glue an adverb to what follows (太厚, 都化).
        return Segmenter(partial(jieba_with_words(words).cut, hmm=False))
    # pkuseg's own user_dict, given 质量 and 质量问题, cuts 质量问 out of 质量问了, so we find the listed words for it.
    listed = re.compile(f"({'|'.join(map(re.escape, _longest_first(words))) or '(?!)'})")
    return Segmenter(partial(_cut_between, listed, _pkuseg(pkuseg_model)))


def _cut_between(whole: re.Pattern[str], cut: Callable[[str], list[str]], text: str) -> list[str]:
    pieces = enumerate(whole.split(text))
    return [word for index, piece in pieces if piece for word in ([piece] if index % 2 else cut(piece))]


def jieba_with_words(words: Iterable[str]) -> Any:
    """Return a segmenter that keeps these words whole."""
    from rjieba import Jieba

    jieba = Jieba()
    # Each word gets a frequency that just beats its parts, so the parts must be in first.
    for word in reversed(_longest_first(words)):
        jieba.add_word(word, None, None)
    return jieba


def _longest_first(words: Iterable[str]) -> list[str]:
    # A listed single character must not cut up the words that hold it, as 生 would 花生.
    return sorted({word for word in words if len(word) > 1}, key=lambda word: (-len(word), word))


def _pkuseg(folder: Path | None) -> Callable[[str], list[str]]:
    from spacy_pkuseg import pkuseg

    try:
        cut: Callable[[str], list[str]] = pkuseg(str(folder.absolute()) if folder else "spacy_ontonotes").cut
    except Exception as error:  # it lets through whatever requests, zipfile, msgpack and numpy raise
        problem = f"{folder} holds no usable pkuseg model" if folder else "pkuseg's model could not be downloaded"
        raise LexiconError(
            f"{problem}: set TINGKE_PKUSEG_MODEL to a folder with features.msgpack and weights.npz, "
            "or TINGKE_SEGMENTER to rjieba."
        ) from error
    return cut
