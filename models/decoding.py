"""From the network's logits for a review's windows to its probabilities and opinions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexicons.labels import SERIOUS, Fault, Opinion, Polarity, Sentiment
from models.card import SAFETY_TAG, SENTIMENTS, TAGS, Card
from models.engines.engine import Engine, Floats, Scores
from models.quotes import best_quote
from models.tokens import Window

_SERIOUS_TAGS = [TAGS.index((attribute, Polarity.COMPLAINT)) for attribute in sorted(SERIOUS)]
_LONG_PRAISE = 40  # characters before the fault
_DAMNING = 0.9  # below this, it is a small reservation after praise that the buyer meant
_FAULTS_SAY = 0.25  # the fault head's share in a complaint's logit; the two heads err on different reviews
_DANGER_BONUS = 2.0  # a logit
_PAUSES = "。！？；，!?;,\n "
_NEUTRAL, _NEGATIVE = SENTIMENTS.index(Sentiment.NEUTRAL), SENTIMENTS.index(Sentiment.NEGATIVE)


@dataclass(frozen=True)
class Scored:
    """One review, as the network saw it.

    One core does this for every review, however fast the network is, so it makes few calls to numpy.
    """

    windows: Sequence[Window]
    scores: Sequence[Scores]
    second_look: Scores | None = None  # at the text from an overlooked fault onwards

    def corroborated(self, card: Card, asserts_danger: bool) -> Self:
        """Let each complaint's likeliest fault, and a word of danger, speak for or against the complaint."""
        tags, is_of_tag = _faults_by_tag(card.shape.faults)

        def adjusted(scores: Scores) -> Scores:
            if not scores.faults.size:
                return scores
            presence = scores.presence.copy()
            presence[tags] += _FAULTS_SAY * (np.where(is_of_tag, scores.faults, -np.inf).max(1) - presence[tags])
            presence[SAFETY_TAG] += _DANGER_BONUS * asserts_danger
            return scores._replace(presence=presence)

        return replace(self, scores=list(map(adjusted, self.scores)))

    def sentiment_logits(self) -> Floats:
        """Combine the windows. One that tells of a serious fault decides; otherwise each counts as far as it leans."""
        if self.second_look and softmax(self.second_look.sentiment)[_NEGATIVE] > _DAMNING:
            return self.second_look.sentiment
        if len(self.scores) == 1:
            return self.scores[0].sentiment
        logits = np.stack([scores.sentiment for scores in self.scores])
        serious = np.array([scores.presence[_SERIOUS_TAGS].max() > 0 for scores in self.scores])
        damning = serious & (logits.argmax(1) == _NEGATIVE)
        logits = logits[damning] if damning.any() else logits
        leaning = np.array([1.001 - softmax(row)[_NEUTRAL] for row in logits])
        return np.asarray(np.average(logits, axis=0, weights=leaning), dtype=np.float32)

    def probabilities(self, card: Card) -> dict[Sentiment, float]:
        biases = [card.biases.get(name, 0.0) if name in card.sentiments else -np.inf for name in SENTIMENTS]
        shares = softmax(self.sentiment_logits() / card.temperature + np.array(biases, dtype=np.float32))
        return {name: round(share, 4) for name, share in zip(SENTIMENTS, shares.tolist(), strict=True)}

    @cached_property
    def presence(self) -> Floats:
        """For each window and tag, the chance that the window holds that opinion."""
        return _sigmoid(np.array([scores.presence for scores in self.scores]))

    def safety_chance(self) -> float:
        return float(self.presence[:, SAFETY_TAG].max())

    def fault_chances(self, card: Card, tag: int) -> dict[Fault, float]:
        """Return the chance of each fault of a complaint, from the windows that hold the complaint."""
        attribute, polarity = TAGS[tag]
        if polarity is not Polarity.COMPLAINT:
            return {}
        presence, threshold = self.presence[:, tag].tolist(), card.threshold(attribute, polarity)
        holding = (one.faults for one, chance in zip(self.scores, presence, strict=True) if chance > threshold)
        if not (logits := [faults for faults in holding if faults.size]):
            return {}
        chances = zip(card.shape.faults, (max(presence) * _sigmoid(reduce(np.maximum, logits))).tolist(), strict=True)
        return {fault: chance for fault, chance in chances if fault.attribute is attribute}

    def opinions(self, card: Card) -> tuple[Opinion, ...]:
        opinions = []
        for tag, chance in enumerate(self.presence.max(0).tolist()):
            if chance > card.threshold(*TAGS[tag]):
                chances = self.fault_chances(card, tag)
                faults = tuple(fault for fault in chances if chances[fault] > card.fault_threshold)
                opinions.append(Opinion(*TAGS[tag], *self._quote(tag), faults))
        return tuple(sorted(opinions, key=lambda opinion: opinion.start))

    def overlooked_fault(self) -> int | None:
        """Return the offset of a serious fault, if the review is not judged negative in spite of it."""
        if self.sentiment_logits().argmax() == _NEGATIVE:
            return None
        serious = self.presence.max(0)[_SERIOUS_TAGS]
        return self._quote(_SERIOUS_TAGS[serious.argmax()])[0] if serious.max() > 0.5 else None

    def _quote(self, tag: int) -> tuple[int, int]:
        """Quote an opinion from the window that is surest of it."""
        window = int(self.presence[:, tag].argmax())
        scores, spans = self.scores[window], self.windows[window].spans
        first, last = best_quote(scores.inside[1:-1, tag], scores.edges[1:-1])
        return spans[first][0], spans[last][1]


def score(texts: Sequence[str], split: Callable[[str], list[Window]], engine: Engine) -> list[Scored]:
    """Run the network on each text's windows, and once more on a late fault that it may have overlooked."""
    by_review = list(map(split, texts))
    scores = iter(engine.run([window for windows in by_review for window in windows]))
    scored = [Scored(windows, [next(scores) for _ in windows]) for windows in by_review]

    tails = {place: tail for place, text in enumerate(texts) if (tail := _from_late_fault(text, scored[place]))}
    looks = engine.run([replace(split(tail)[0], may_exit=False) for tail in tails.values()]) if tails else []
    for place, look in zip(tails, looks, strict=True):
        scored[place] = replace(scored[place], second_look=look)
    return scored


def _from_late_fault(text: str, scored: Scored) -> str | None:
    """Return the text from a serious fault onwards, if it comes after long praise or in a follow-up.

    Earlier praise drowns such a fault. The rest of the text is kept, so the buyer's last word on it still counts.
    """
    fault = scored.overlooked_fault()
    if not fault:
        return None
    clause = max(text.rfind(pause, 0, fault) for pause in _PAUSES) + 1
    line = text.rfind("\n", 0, fault) + 1  # a follow-up is joined to its review on a new line
    start = clause if clause >= _LONG_PRAISE else line
    return text[start:] if start else None


@cache
def _faults_by_tag(faults: tuple[Fault, ...]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The tags that have faults, and for each a row that marks its own."""
    tag_of = np.array([TAGS.index((fault.attribute, Polarity.COMPLAINT)) for fault in faults], dtype=np.intp)
    tags = np.unique(tag_of)
    return tags, tags[:, None] == tag_of


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max())
    return np.asarray(raised / raised.sum(), dtype=np.float32)
