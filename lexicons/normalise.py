"""One spelling for the network and the dictionary, with a way back to the buyer's own characters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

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
    replaced = {pause.start(): (pause.end(), "，") for pause in _PAUSE.finditer(text)}
    for found in emoji.emoji_list(text):
        name = emoji.demojize(found["emoji"], delimiters=("[", "]"), language="zh")
        replaced[found["match_start"]] = found["match_end"], name

    pieces: list[str] = []
    origins: list[tuple[int, int]] = []
    start = 0
    while start < len(text):
        end, piece = replaced.get(start) or (start + 1, _plain(text[start]))
        pieces.append(piece)
        origins += [(start, end)] * len(piece)
        start = end
    return Normalised("".join(pieces), tuple(origins))


@cache
def _plain(character: str) -> str:
    if unicodedata.category(character) in ("Cf", "Cs"):
        return ""
    if not character.isalnum():
        return _PUNCTUATION.get(character, character)
    simplified: str = _SIMPLIFIER.convert(unicodedata.normalize("NFKC", character))
    return simplified.lower()
