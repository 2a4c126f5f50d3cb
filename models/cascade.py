"""Dict-BERT: the network answers, and the dictionary decides where the network is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexicons.dangers import asserts_danger, names_danger
from lexicons.dictionary import Scorer, choose
from lexicons.glossary import in_plain_words
from lexicons.labels import Sentiment
from lexicons.normalise import normalise
from lexicons.rules import find_opinions
from models.card import SAFETY_TAG, TAGS, Card
from models.decoding import Scored, score
from models.engines.engine import Engine
from models.quotes import with_informative_quote
from models.results import Analysis, Decider
from models.runtime import Runtime
from models.tokens import Tokeniser, Window

_FAINT_SUSPICION = 0.005  # a satisfied buyer mostly names a danger to rule it out, so there the network must agree


@dataclass(frozen=True, slots=True)
class Cascade:
    name: str
    fingerprint: str  # of all that shapes an answer
    card: Card
    tokeniser: Tokeniser
    engine: Engine
    dictionary: Scorer

    @property
    def runtime(self) -> Runtime:
        return self.engine.runtime

    def analyse(self, texts: Sequence[str]) -> list[Analysis]:
        """Texts that models.results.refusal objects to must be left out."""
        return list(map(self.conclude, texts, self.score(texts)))

    def score(self, texts: Sequence[str]) -> list[Scored]:
        scored = zip(texts, score(texts, self.windows, self.engine), strict=True)
        return [review.corroborated(self.card, asserts_danger(text)) for text, review in scored]

    def windows(self, text: str) -> list[Window]:
        """Tokenise a review as the network is given it: in plain words, and marked if it may take the early exit."""
        windows = self.tokeniser.windows(in_plain_words(normalise(text), self.dictionary.segmenter))
        return windows if len(windows) != 1 or names_danger(text) else [replace(windows[0], may_exit=True)]

    def conclude(self, text: str, scored: Scored) -> Analysis:
        probabilities = scored.probabilities(self.card)
        sentiment, decided_by = decide(text, probabilities, self.dictionary, self.card.ratio_threshold)
        found = scored.opinions(self.card) if self.card.tags_opinions else find_opinions(text)
        opinions = tuple(with_informative_quote(text, opinion) for opinion in found)
        alerts = any((one.attribute, one.polarity) == TAGS[SAFETY_TAG] for one in opinions)
        maybe_unsafe = not alerts and self._may_be_unsafe(text, scored, sentiment)
        return Analysis(sentiment, probabilities, decided_by, self.name, opinions, maybe_unsafe)

    def _may_be_unsafe(self, text: str, scored: Scored, sentiment: Sentiment) -> bool:
        """The network half suspects a danger, or the dictionary knows a word for one that the network may not."""
        chance, threshold = scored.safety_chance(), self.card.maybe_unsafe_threshold
        if threshold is not None and chance > threshold:
            return True
        return (sentiment is not Sentiment.POSITIVE or chance > _FAINT_SUSPICION) and asserts_danger(text)


def decide(
    text: str, probabilities: dict[Sentiment, float], dictionary: Scorer, threshold: float
) -> tuple[Sentiment, Decider]:
    """Return the likeliest class, or the dictionary's choice of the two likeliest where they are close."""
    first, second, _ = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    unsure = probabilities[first] < threshold * probabilities[second]
    if unsure and (chosen := choose(dictionary.score(text), first, second)):
        return chosen, Decider.DICTIONARY
    return first, Decider.BERT
