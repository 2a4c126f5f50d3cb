"""From the network's logits for a review's windows to its probabilities and opinions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexicons.labels import SERIOUS, Opinion, Polarity, Sentiment
from models.card import SENTIMENTS, TAGS, Card
from models.engines.engine import Engine, Floats, Scores
from models.quotes import best_quote
from models.tokens import Tokeniser, Window

_SERIOUS_TAGS = [TAGS.index((attribute, Polarity.COMPLAINT)) for attribute in SERIOUS]
_NEUTRAL, _NEGATIVE = SENTIMENTS.index(Sentiment.NEUTRAL), SENTIMENTS.index(Sentiment.NEGATIVE)


@dataclass(frozen=True, slots=True)
class Scored:
    """One review, as the network saw it."""

    windows: Sequence[Window]
    scores: Sequence[Scores]

    def sentiment_logits(self) -> Floats:
        """A window that tells of a serious fault decides. Otherwise each counts as far as it leans."""
        logits = np.stack([scores.sentiment for scores in self.scores])
        serious = np.array([scores.presence[_SERIOUS_TAGS].max() > 0 for scores in self.scores])
        damning = serious & (logits.argmax(1) == _NEGATIVE)
        logits = logits[damning] if damning.any() else logits
        leaning = np.array([1.001 - softmax(row)[_NEUTRAL] for row in logits])
        return np.asarray(np.average(logits, axis=0, weights=leaning), dtype=np.float32)

    def probabilities(self, card: Card) -> dict[Sentiment, float]:
        biases = [card.biases.get(name, 0.0) if name in card.sentiments else -np.inf for name in SENTIMENTS]
        shares = softmax(self.sentiment_logits() / card.temperature + np.array(biases, dtype=np.float32))
        return {name: round(float(share), 4) for name, share in zip(SENTIMENTS, shares, strict=True)}

    def presence(self) -> Floats:
        """For each window and tag, the chance that the window holds that opinion."""
        logits = np.stack([scores.presence for scores in self.scores])
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)

    def opinions(self, card: Card) -> tuple[Opinion, ...]:
        presence = self.presence()
        opinions = []
        for tag, (chance, surest) in enumerate(zip(presence.max(0), presence.argmax(0), strict=True)):
            if chance > card.threshold(*TAGS[tag]):
                scores, spans = self.scores[surest], self.windows[surest].spans
                first, last = best_quote(scores.inside[1:-1, tag], scores.edges[1:-1])
                opinions.append(Opinion(*TAGS[tag], spans[first][0], spans[last][1]))
        return tuple(sorted(opinions, key=lambda opinion: opinion.start))


def score(texts: Sequence[str], tokeniser: Tokeniser, engine: Engine) -> list[Scored]:
    by_review = [tokeniser.windows(text) for text in texts]
    scores = iter(engine.run([window for windows in by_review for window in windows]))
    return [Scored(windows, [next(scores) for _ in windows]) for windows in by_review]


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max())
    return np.asarray(raised / raised.sum(), dtype=np.float32)
