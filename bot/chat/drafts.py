"""Writes a draft reply to a buyer from templates: those in draft_phrases.toml, and the shop's own.

A draft is in Chinese whatever the bot's language, because the buyer wrote in Chinese.
"""

import re
import tomllib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from bot.actions.drafting import DraftRequest
from bot.domain.goods import goods_in
from bot.domain.reply_texts import GENERAL
from bot.domain.reviews import Review
from bot.domain.todos import Tier
from bot.insights.problems import Complaint, attribute_of, named_complaints
from lexicons.labels import Attribute, Fault, Polarity, Sentiment

_MOST_IN_FULL = 2  # further complaints are named in one sentence
_LONGEST_PRODUCT = 6
_PRODUCT = re.compile(r"[{｛](?:商品|product)[}｝]")
_SPOILT = frozenset(  # what the shop's general remedy is for
    {Attribute.FRESHNESS, Fault.ROTTEN, Fault.MOULDY, Fault.WILTED, Fault.SPROUTED, Fault.TURNED}
    | {Attribute.DAMAGE, Fault.BRUISED, Fault.BROKEN, Fault.LEAKED, Fault.TEMPERATURE}
)
_GOODS_AT_FAULT = _SPOILT | {Fault.NEVER_RIPENS, Fault.UNDERWEIGHT, Fault.MISSING, Fault.WRONG_ITEM, Fault.NOT_RECEIVED}
_IGNORED = frozenset({Fault.NO_REPLY, Fault.UNRESOLVED})  # such a buyer is not sent to customer service again


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    is_about_safety: bool
    wants_remedy: bool  # the goods came spoilt, damaged, short, wrong or not at all


@cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(files("bot.chat").joinpath("draft_phrases.toml").read_text(encoding="utf-8"))


def write_draft(request: DraftRequest, version: int = 1) -> Draft:
    """Writes a draft. Its wording varies with the review's number, and every sentence changes with the version."""
    complaints = named_complaints(request.verdict)
    unsafe = [complaint for complaint in complaints if attribute_of(complaint) is Attribute.SAFETY]
    writer = _Writer(request, version)
    sentences = writer.about_safety(unsafe, complaints) if unsafe else writer.about(complaints)
    text = _PRODUCT.sub(lambda _: _product_name(request.review), "".join(map(_ended, sentences)))
    return Draft(text, bool(unsafe), not unsafe and not _GOODS_AT_FAULT.isdisjoint(complaints))


@dataclass(frozen=True, slots=True)
class _Writer:
    request: DraftRequest
    version: int

    def about(self, complaints: Sequence[Complaint]) -> list[str]:
        """A draft's sentences. The shop's own templates open it, and ours answer whatever they leave out."""
        verdict, templates = self.request.verdict, self.request.templates
        own = _texts_for(complaints, templates)
        if not own and verdict.sentiment in templates:
            own = [templates[verdict.sentiment]]
        others = [complaint for complaint in complaints if not _texts_for([complaint], templates)]
        remedies = _texts_for(complaints, self.request.remedies, general=True)
        body = [
            *(self._answer(complaint) for complaint in others[:_MOST_IN_FULL]),
            *self._naming("also", others[_MOST_IN_FULL:]),
            *([self._pick("phrase", "care")] if verdict.maybe_unsafe else []),
            *self._offer(remedies),
        ]
        if own:
            return [*own, *body]
        opening = closing = self._tone(complaints)
        if opening == "positive":
            praised = sorted(verdict.attributes(Polarity.PRAISE))[:_MOST_IN_FULL]
            body = [*(self._pick("praise", attribute) for attribute in praised), *body]
        elif not _IGNORED.isdisjoint(complaints):
            closing = "ignored"
        elif opening != "threat" and (remedies or not _GOODS_AT_FAULT.isdisjoint(complaints)):
            closing = "owed"
        return [self._pick("opening", opening), *body, self._pick("closing", closing)]

    def about_safety(self, unsafe: Sequence[Complaint], complaints: Sequence[Complaint]) -> list[str]:
        """A safety draft's sentences. It only names other complaints: owning up to mould would admit a cause."""
        own = _texts_for(unsafe, self.request.templates)
        first, *further = unsafe
        others = [*further, *(complaint for complaint in complaints if complaint not in unsafe)]
        rest = [*self._naming("also_check", others), *self._offer(_texts_for(unsafe, self.request.remedies))]
        if own:
            return [*own, *rest]
        return [self._pick("opening", "safety"), self._answer(first), *rest, self._pick("closing", "safety")]

    def _tone(self, complaints: Sequence[Complaint]) -> str:
        sentiment = self.request.verdict.sentiment
        if Tier.of(self.request.review.priority) is Tier.THREAT:
            return "threat"
        if sentiment is Sentiment.POSITIVE:
            return "mixed" if complaints else "positive"
        return sentiment if complaints else "vague"

    def _answer(self, complaint: Complaint) -> str:
        goods = goods_in(self.request.review.product or self.request.review.text)

        can_ripen = complaint is Fault.UNRIPE and self.request.verdict.faults.isdisjoint(_GOODS_AT_FAULT)
        if can_ripen and goods and goods.kind in phrases()["ripens_after_picking"]:
            return self._pick("phrase", "let_it_ripen")
        return self._pick("answer", complaint)

    def _naming(self, phrase: str, complaints: Sequence[Complaint]) -> list[str]:
        topics = "、".join(phrases()["topic"][complaint] for complaint in complaints)
        return [self._pick("phrase", phrase).replace("{topics}", topics)] if complaints else []

    def _offer(self, remedies: Sequence[str]) -> list[str]:
        offered = "；".join(remedy.rstrip("。.；;") for remedy in remedies)
        return [self._pick("phrase", "remedy").replace("{remedies}", offered)] if remedies else []

    def _pick(self, section: str, key: str) -> str:
        choices: list[str] = phrases()[section][key]
        start = zlib.crc32(f"{self.request.review.number} {section} {key}".encode()) >> 8
        return choices[(start + self.version) % len(choices)]


def _texts_for(complaints: Iterable[Complaint], by_topic: Mapping[str, str], *, general: bool = False) -> list[str]:
    """The shop's most specific text for each complaint, each text once."""
    found = (
        by_topic.get(complaint)
        or by_topic.get(attribute_of(complaint))
        or (by_topic.get(GENERAL) if general and complaint in _SPOILT else None)
        for complaint in complaints
    )
    return list(dict.fromkeys(filter(None, found)))


def _product_name(review: Review) -> str:
    """A short name for the product, since a listing's title would sound like a machine."""
    if review.product and len(review.product) <= _LONGEST_PRODUCT:
        return review.product
    goods = goods_in(review.product) if review.product else None
    return goods.variety if goods else str(phrases()["unnamed_product"])


def _ended(sentence: str) -> str:
    return f"{sentence}。" if sentence[-1].isalnum() or sentence[-1] in "}｝" else sentence
