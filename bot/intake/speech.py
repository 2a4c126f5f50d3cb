"""Tells what a buyer writes from a nickname, an app's notice or the seller's reply, by the words alone.

Each test is wrong for a few texts in a hundred, so callers judge a whole column or page and not one text.
"""

import re
from functools import cache

import rjieba

from lexicons.cues import cues
from lexicons.wordlists import WordLists

SPEECH = re.compile("[，。！？!?~～…]|[很太不挺还没真好差了]")
SELLER = re.compile(r"^(?:亲[亲爱，,~～ ]|尊敬的|您好)|感谢[您亲]|[给为]您|您的(?:支持|反馈|评价|认可|光临)")

_COLLOQUIAL = re.compile("[很太不挺还没真差了吧啊呀哦啦嗯]|一般|可以")
_TO_THE_READER = re.compile("您|请(?!问|大家)|如有")
_PROGRESS = re.compile("已(?!经)|正在|预计|将[在于]|成功")
_EMPHATIC = re.compile("[很太挺真]|非常|不错")
_PART_OF_A_SENTENCE = re.compile("[，。！？,!?…好就都也买购货]|收到|东西|宝贝|京东")
_LONGEST_NICKNAME = 10  # characters; twice as many in Latin letters


def is_speech(text: str) -> bool:
    """Whether a text has the punctuation or the small words of something that a person says."""
    return SPEECH.search(re.sub("[好差]评(?=.)", "", text)) is not None


def is_opinion(text: str) -> bool:
    """Whether a text judges something, as a review does. An app's notice reports progress, or addresses its reader."""
    if _TO_THE_READER.search(text) or (_PROGRESS.search(text) and not _EMPHATIC.search(text)):
        return False
    return _COLLOQUIAL.search(text) is not None or any(
        word in _opinion_words() or tag == "a" for word, tag in rjieba.tag(text)
    )


def is_nickname(text: str) -> bool:
    """Whether a text is short, and has none of the words that a clause of a review would have."""
    if len(text) > _LONGEST_NICKNAME * (2 if text.isascii() else 1):
        return False
    if _COLLOQUIAL.search(text) or _PART_OF_A_SENTENCE.search(text):
        return False
    return _review_words().isdisjoint(rjieba.cut(text))


@cache
def _opinion_words() -> frozenset[str]:
    lists = WordLists.shipped()
    return lists.positive | lists.negative | lists.degree | lists.negators


@cache
def _review_words() -> frozenset[str]:
    return _opinion_words().union(WordLists.shipped().produce, cues())
