"""Decides whether a typed text is a request or a review."""

import math
import re
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from functools import cached_property

from bot.chat.mentions import Kind
from bot.chat.names import ShopNames
from bot.chat.requests.classifier import LONGEST_REQUEST, Buckets, features, shipped_classifier
from bot.chat.requests.forms import intent_by_form, is_a_bare_review, is_only_a_condition
from bot.chat.requests.utterance import Context, Utterance
from lexicons.dangers import asserts_danger
from lexicons.labels import Attribute
from lexicons.normalise import has_chinese

# Request scores, chosen on the dev splits.
ASK_ABOVE, REQUEST_ABOVE = -0.75, 0.1
_LOOK_CLOSER_ABOVE, _PLAINLY_ABOVE = -2.5, 1.2
_NO_HINT_ABOVE = 1.0  # under it, the answer says how to count the text as a review after all
_CLAUSE_ABOVE, _LONE_CLAUSE_ABOVE = 0.5, 1.5  # the second, where the whole text is nothing like a request
_LOOKUP_MARGIN = 0.5  # how much less a sure lookup needs
SURE_INTENT, _VERY_SURE_INTENT = 0.6, 0.8  # probabilities

# These only read. Unlike a list, a summary or a cause, none is what a buyer's complaint resembles.
_LOOKUPS = ("compare", "trend", "search", "export", "report", "todo", "suspect", "help")

_LONGEST_FOLLOW_UP, _LONGEST_HELD = 12, 300  # characters
_NO_NAMES = ShopNames()
# A request about a danger has one of these, and a buyer's outcry has none.
_ASKING = re.compile(
    "[吗呢谁啥咋N]|(?<!天)哪|[么没不的吧]$|几.?$|怎么|为什么|有[没无冇]|多少|[多是]不[多是]|(?<!一)看|"
    "[查找搜列导记算词率比]|评[价论]|反馈|原因|[趋走]势|待办|之类|类似"
)


class Decision(Enum):
    REVIEW = auto()
    UNSURE = auto()
    REQUEST = auto()


@dataclass(frozen=True)
class Classification:
    """What the fixed forms and the classifiers make of an utterance. Each part is computed once, when first needed."""

    said: Utterance

    @cached_property
    def score(self) -> float:
        """Above zero for most requests, and far below for most reviews."""
        if len(self.said.text) > LONGEST_REQUEST or is_a_bare_review(self.said):
            return -math.inf
        return math.inf if self._intent_by_form else shipped_classifier().request_score(self._features)

    @cached_property
    def intents(self) -> list[tuple[str, float]]:
        """Each intent with its probability, the likeliest first."""
        if intent := self._intent_by_form or ("follow_up" if is_only_a_condition(self.said) else None):
            return [(intent, 1.0)]
        return shipped_classifier().ranked_intents(self._features)

    @cached_property
    def decision(self) -> Decision:
        if self.score > _PLAINLY_ABOVE or not self._states_a_danger:
            if self.score > REQUEST_ABOVE or (self.score > ASK_ABOVE and self._is_surely_a_follow_up):
                return Decision.REQUEST
            if self.score > REQUEST_ABOVE - _LOOKUP_MARGIN and self._is_surely_a_lookup:
                return Decision.REQUEST
            if self.score > ASK_ABOVE and has_chinese(self.said.text):
                return Decision.UNSURE
        needed = _CLAUSE_ABOVE if self.score > _LOOK_CLOSER_ABOVE else _LONE_CLAUSE_ABOVE
        return Decision.UNSURE if self.clause_score > needed else Decision.REVIEW

    @cached_property
    def clause_score(self) -> float:
        """The best score of the parts that could ask by themselves: the first clause, the last, and what ends it.

        A question can be mostly the description of a fault, which as a whole reads as a review.
        """
        said = self.said
        clauses = re.findall(r"\w+", said.text)
        after_the_faults = [said.text[fault.end :] for fault in said.all(Kind.FAULT)[-1:]]
        parts = {*clauses[:1], *clauses[-1:], *after_the_faults} - {said.text}
        asking = (Utterance.of(part, said.names, said.today, Context()) for part in parts if _ASKING.search(part))
        return max((Classification(part).score for part in asking), default=-math.inf)

    @property
    def is_plainly_a_request(self) -> bool:
        return self.score > _PLAINLY_ABOVE or (self._may_follow_up and self.intents[0][0] in ("follow_up", "why"))

    @property
    def may_be_a_review(self) -> bool:
        return not self.is_plainly_a_request and self.score <= _NO_HINT_ABOVE

    @property
    def has_a_sure_intent(self) -> bool:
        return self.intents[0][1] > SURE_INTENT

    @cached_property
    def names_a_danger(self) -> bool:
        faults = (fault for mention in self.said.all(Kind.FAULT) for fault in mention.faults)
        return asserts_danger(self.said.text) or any(fault.attribute is Attribute.SAFETY for fault in faults)

    @property
    def _states_a_danger(self) -> bool:
        """An alert must not wait for someone to answer the bot's question."""
        return not _ASKING.search(self.said.skeleton) and self.names_a_danger

    @property
    def _may_follow_up(self) -> bool:
        return bool(self.said.context.question) and len(self.said.text) <= _LONGEST_FOLLOW_UP

    @property
    def _is_surely_a_follow_up(self) -> bool:
        if not (self._may_follow_up and self.has_a_sure_intent):
            return False
        return self.intents[0][0] == "follow_up" or (self.intents[0][0] == "why" and not self.said.mentions)

    @property
    def _is_surely_a_lookup(self) -> bool:
        intent, probability = self.intents[0]
        return intent in _LOOKUPS and probability > _VERY_SURE_INTENT

    @cached_property
    def _intent_by_form(self) -> str | None:
        return intent_by_form(self.said)

    @cached_property
    def _features(self) -> Buckets:
        return features(self.said)


def may_be_a_request(text: str, today: date) -> bool:
    """A first look, without the shop's names, that lets most reviews pass."""
    text = text.strip()
    if len(text) > _LONGEST_HELD or text.count("\n") > 1 or not re.search(r"[^\W_]", re.sub(r"\[\w+]", "", text)):
        return False
    classified = Classification(Utterance.of(text, _NO_NAMES, today, Context()))
    return classified.score > _LOOK_CLOSER_ABOVE or classified.clause_score > _CLAUSE_ABOVE
