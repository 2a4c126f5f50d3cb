"""What a shop sets for its draft replies: the remedies that it offers, and templates in its own words."""

import re
from enum import StrEnum

from lexicons.labels import Attribute, Fault, Sentiment
from lexicons.normalise import fold

MAX_LENGTH = 300
GENERAL = ""  # the topic of the remedy for any goods that arrive spoilt or damaged

Topic = Fault | Attribute | Sentiment
TOPICS: dict[str, Topic] = {topic: topic for kind in (Fault, Attribute, Sentiment) for topic in kind}

_REVIEW_CHANGE = re.compile(
    r"(?:改|删|撤|追加?)[^，。！,.!]{0,4}?(?:[好差中]评|评[价论分]|[五5]星)|(?:[差中]评|评[价论])[^，。！,.!]{0,3}?(?:改(?![进善正])|[删撤])"
    r"|[改删]评|(?:好评|[五5]星|晒图)[^。！.!]{0,6}?(?:返|送|领|红包|有礼|奖|券)"
)
_REWARD = re.compile("返|红包|券|赠|送|奖|有礼|退|赔|补|免单|元|块")


class TextKind(StrEnum):
    REMEDY = "remedy"
    TEMPLATE = "template"


def rewards_a_review(text: str) -> bool:
    """Whether it offers something for a good review, or for changing or deleting one. The platforms forbid that."""
    folded = fold(text)
    return bool(_REVIEW_CHANGE.search(folded) and _REWARD.search(folded))
