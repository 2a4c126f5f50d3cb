"""Chinese numerals, as far as dates, times and pages need them."""

import re

_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")


def with_digits(words: str) -> str:
    """二〇二五年三月十八日 is 2025年3月18日."""
    return re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), words.translate(_DIGITS))
