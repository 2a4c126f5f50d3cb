"""A column of ratings, on whatever scale, as one to five stars."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.domain.numerals import with_digits
from bot.intake.boilerplate import stars_of

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_OUT_OF = r"(?:/|out of|最多|满分|共) ?(5|10|50|100)(?:\.0)?(?!\d)"
# One number among words: 评分：4, sml-str40, 4.0 颗星，最多 5 颗星, width:80%.
_RATING = re.compile(rf"[^\d-]*(?:(?<=[a-z])-\D*)?({_NUMBER})(%)?\D*?(?:{_OUT_OF}\D*)?", re.IGNORECASE)
_SCALE_IN_HEADER = re.compile(r"(?:满分|/|[01][-~])(5|10|100)(?!\d)|(5|10|100)分制")
# Each scale, and the step between its values.
_SCALES = {5: 0, 10: 0, 50: 5, 100: 0, 500: 50}


class _Rating(NamedTuple):
    value: float
    scale: int | None  # where the cell names it


def is_rating(cell: str) -> bool:
    return _rating(cell) is not None


def as_stars(cells: Sequence[str], header: str) -> list[int | None]:
    """The stars of each cell. The scale is the smallest that holds nearly all of the column."""
    named = _SCALE_IN_HEADER.search(with_digits(header.replace("百分制", "100分制")))
    counts = Counter(rating.value for rating in map(_rating, cells) if rating and not rating.scale)

    def holds(scale: int) -> bool:
        step = _SCALES[scale]
        fitting = (n for value, n in counts.items() if scale / 10 <= value <= scale and not (step and value % step))
        return sum(fitting) >= 0.95 * counts.total()

    scale = int(named[1] or named[2]) if named else next(filter(holds, _SCALES), None)

    def stars(rating: _Rating | None) -> int | None:
        out_of = rating and (rating.scale or scale)
        return max(1, int(rating.value * 5 / out_of + 0.5)) if rating and out_of and rating.value <= out_of else None

    known = {cell: stars(_rating(cell)) for cell in set(cells)}
    return [known[cell] for cell in cells]


@lru_cache(maxsize=1024)
def _rating(cell: str) -> _Rating | None:
    if not 0 < len(cell) <= 60:
        return None
    text = unicodedata.normalize("NFKC", cell)
    if drawn := re.search("[★⭐🌟][★⭐🌟☆\ufe0f]*", text):
        return _Rating(stars, 5) if (stars := stars_of(drawn[0])) else None
    text = re.sub("[一二两三四五](?=颗?星|分)", lambda word: with_digits(word[0].replace("两", "二")), text)
    found = _RATING.fullmatch(text)
    if found is None or (value := float(found[1].replace(",", "."))) < 1:  # a platform writes 0 for no rating
        return None
    return _Rating(value, 100 if found[2] else int(found[3]) if found[3] else None)
