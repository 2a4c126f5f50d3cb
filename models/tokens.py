"""Turns a review into windows of BERT tokens that remember where they stood."""

import math
from dataclasses import dataclass
from pathlib import Path

from tokenizers import BertWordPieceTokenizer

from lexicons.normalise import Normalised, normalise

WINDOW = 200  # tokens; almost every review fits one, and training sees few that are longer
_PAUSES = frozenset("。！？；，.!?;,~～")


@dataclass(frozen=True, slots=True)
class Window:
    ids: tuple[int, ...]  # between [CLS] and [SEP], which are included
    spans: tuple[tuple[int, int], ...]  # in the review as given, for each token but those two
    may_exit: bool = False  # the early-exit head may answer for it


class Tokeniser:
    def __init__(self, base: Path) -> None:
        # bert-base-chinese has no capital letters, yet does not lower-case by default.
        self._wordpiece = BertWordPieceTokenizer(str(base / "vocab.txt"), lowercase=True)
        self._first, self._last, self.blank = map(self._wordpiece.token_to_id, ("[CLS]", "[SEP]", "[MASK]"))

    def windows(self, text: str | Normalised, size: int = WINDOW) -> list[Window]:
        normalised = normalise(text) if isinstance(text, str) else text
        encoding = self._wordpiece.encode(normalised.text, add_special_tokens=False)
        ids = encoding.ids
        spans = [normalised.original_span(start, end) for start, end in encoding.offsets]
        windows = []
        start = 0
        while start < len(ids):
            end = len(ids) if len(ids) - start <= size else _window_end(encoding.tokens, start, size)
            windows.append(Window((self._first, *ids[start:end], self._last), tuple(spans[start:end])))
            start = end
        return windows


def _window_end(tokens: list[str], start: int, size: int) -> int:
    """Windows are of about equal length and end with a clause, so that none holds a mere scrap."""
    left = len(tokens) - start
    even = start + left // math.ceil(left / size)
    pauses = [end for end in range(start + size // 4, start + size) if tokens[end - 1] in _PAUSES]
    return min(pauses, key=lambda end: abs(end - even), default=even)
