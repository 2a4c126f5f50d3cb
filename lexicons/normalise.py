"""One spelling for the network and the dictionary, with a way back to the buyer's own characters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import emoji
from opencc import OpenCC

from lexicons.shipped import shipped_words

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
# Buyers end a clause with a space or a line break as often as with a comma, and BERT drops both.
_PAUSE = re.compile(f"(?<=[{HAN}])\\s+(?=[{HAN}])")
_BRACKETED = re.compile(r"\[[^\[\]]{1,8}\]")
# bert-base-chinese has no token for these.
_PUNCTUATION = {"“": "「", "”": "」", "‘": "'", "’": "'", "…": "。", "—": "-"}
_SIMPLIFIER = OpenCC("t2s")
# Every emoji holds one of these. Looking for them first spares most reviews the library's slow search.
_IN_EMOJI = frozenset(character for picture in emoji.EMOJI_DATA for character in picture if not character.isascii())


@dataclass(frozen=True, slots=True)
class Normalised:
    text: str
    origins: tuple[tuple[int, int], ...]  # for each character, the stretch of the original it stands for

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]


def has_chinese(text: str) -> bool:
    """WeChat's emoji arrive as codes such as [微笑], which are pictures, not words."""
    words = _BRACKETED.sub(lambda code: "" if fold(code[0]) in shipped_words("emoji") else code[0], text)
    return _HAN_CHARACTER.search(words) is not None


def fold(text: str) -> str:
    """The characters as `normalise` spells them, at a fraction of its cost: emoji and pauses are left alone."""
    return "".join(map(_plain, text))


def normalise(text: str) -> Normalised:
    """Simplified script, lower case, and emoji by name in brackets, as WeChat writes its own."""
    replaced = [(*pause.span(), "，") for pause in _PAUSE.finditer(text)]
    for found in () if _IN_EMOJI.isdisjoint(text) else emoji.emoji_list(text):
        name = emoji.demojize(found["emoji"], delimiters=("[", "]"), language="zh")
        replaced.append((found["match_start"], found["match_end"], name))

    pieces, origins = list(map(_plain, text)), list(pairwise(range(len(text) + 1)))
    for start, end, piece in sorted(replaced, reverse=True):
        pieces[start:end], origins[start:end] = [piece], [(start, end)]
    by_character = [origin for piece, origin in zip(pieces, origins, strict=True) for _ in piece]
    return Normalised("".join(pieces), tuple(by_character))


@cache
def _plain(character: str) -> str:
    if unicodedata.category(character) in ("Cf", "Cs"):
        return ""
    if not character.isalnum():
        return _PUNCTUATION.get(character, character)
    simplified: str = _SIMPLIFIER.convert(unicodedata.normalize("NFKC", character))
    return simplified.lower()
