"""A change that a shop made, noted so that its effect can be judged."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher

from lexicons.labels import Attribute

MAX_MARKS = 200  # for each shop
MAX_NOTE_LENGTH = 60
_MIN_LIKENESS = 0.6

# What a change is probably meant to improve, by the words of its note.
_AIMS = {
    "箱|盒|包装|网套|泡沫|气柱|珍珠棉|冰袋|保温|box|packag": (
        Attribute.DAMAGE,
        Attribute.PACKAGING,
        Attribute.FRESHNESS,
    ),
    "快递|物流|冷链|发货|[中圆申]通|顺丰|韵达|极兔|邮政|courier": (
        Attribute.DELIVERY,
        Attribute.DAMAGE,
        Attribute.FRESHNESS,
    ),
    "秤|[复过足]称|称[重一]|多[装放]|足[斤量]|scale|weigh": (Attribute.WEIGHT,),
    "客服|售后|赔|support": (Attribute.SERVICE,),
    "价|优惠|券|price": (Attribute.PRICE,),
    "详情|主图|图片|文案|listing": (Attribute.DESCRIPTION,),
    "分拣|分选|挑|质检|sort": (Attribute.APPEARANCE, Attribute.FRESHNESS),
    "产地|供应商|果园|货源|品种|采摘|催熟|supplier": (Attribute.TASTE, Attribute.RIPENESS, Attribute.FRESHNESS),
}


@dataclass(frozen=True, slots=True)
class Mark:
    number: int  # what the shop calls it
    day: date  # the first day of the new way
    note: str
    facets: Mapping[str, frozenset[str]]  # the reviews that it concerns; empty for all

    @property
    def aims(self) -> frozenset[Attribute]:
        return frozenset(aim for words, aims in _AIMS.items() if re.search(words, self.note.lower()) for aim in aims)

    def concerns(self, facets: Mapping[str, frozenset[str]]) -> bool:
        """Whether some reviews with these facet values could be among its own."""
        return all(values & facets[facet] for facet, values in self.facets.items() if facet in facets)


def mark_named(words: str, marks: Sequence[Mark]) -> Mark | None:
    """The mark whose note is most like the words; of equals, the latest."""

    def likeness(mark: Mark) -> tuple[float, float, date]:
        matcher = SequenceMatcher(None, words.casefold(), mark.note.casefold(), autojunk=False)
        shared = sum(block.size for block in matcher.get_matching_blocks())
        return shared / min(len(words), len(mark.note)) if shared > 1 else 0.0, matcher.ratio(), mark.day

    best = max(marks, key=likeness, default=None)
    return best if best and likeness(best)[0] >= _MIN_LIKENESS else None
