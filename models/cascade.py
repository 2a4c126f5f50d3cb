"""Dict-BERT: the network answers, and the dictionary decides where the network is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexicons.dictionary import Scorer, choose
from lexicons.labels import Sentiment
from lexicons.rules import find_opinions
from models.card import Card
from models.decoding import Scored, score
from models.engines.engine import Engine
from models.results import Analysis, Decider
from models.runtime import Runtime
from models.tokens import Tokeniser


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
        return score(texts, self.tokeniser, self.engine)

    def conclude(self, text: str, scored: Scored) -> Analysis:
        probabilities = scored.probabilities(self.card)
        sentiment, decided_by = decide(text, probabilities, self.dictionary, self.card.ratio_threshold)
        opinions = scored.opinions(self.card) if self.card.tags_opinions else find_opinions(text)
        return Analysis(sentiment, probabilities, decided_by, self.name, opinions)


def decide(
    text: str, probabilities: dict[Sentiment, float], dictionary: Scorer, threshold: float
) -> tuple[Sentiment, Decider]:
    first, second, _ = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    unsure = probabilities[first] < threshold * probabilities[second]
    if unsure and (chosen := choose(dictionary.score(text), first, second)):
        return chosen, Decider.DICTIONARY
    return first, Decider.BERT
