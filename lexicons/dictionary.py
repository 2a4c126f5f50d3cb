"""Dict-BERT's adaptive dictionary: score = Σ weight × degree × negation."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lexicons.errors import LexiconError
from lexicons.files import write_whole
from lexicons.labels import Sentiment
from lexicons.mentions import MentionFinder
from lexicons.mining import mine_sides
from lexicons.segmenting import SegmenterName, load_segmenter
from lexicons.wordlists import WordLists

FORMAT = 1
NEUTRAL_BAND = 1.0  # the weight of one common word, which alone does not overrule neutral
_TIE = 1e-6


@dataclass(frozen=True, slots=True)
class Dictionary:
    """The contents of dictionary.json."""

    weights: Mapping[str, float]  # above zero for praise, below for a complaint
    negators: frozenset[str]
    degree: frozenset[str]
    produce: frozenset[str]

    @classmethod
    def build(
        cls,
        labelled: Iterable[tuple[str, Sentiment]],
        lists: WordLists,
        segmenter_name: SegmenterName = SegmenterName.RJIEBA,
        pkuseg_model: Path | None = None,
        *,
        mine: bool = True,
    ) -> "Dictionary":
        """Build a dictionary in which a word weighs sigmoid(its count in the reviews).

        `mine` adds the words that the reviews show to be positive or negative.
        """
        sides = dict.fromkeys(lists.positive - lists.negative, 1) | dict.fromkeys(lists.negative - lists.positive, -1)
        sides = {word: side for word, side in sides.items() if word not in lists.negators and word not in lists.degree}
        finder = cls(sides, lists.negators, lists.degree, lists.produce).mention_finder(segmenter_name, pkuseg_model)
        reviews = [(list(finder.mentions(text)), sentiment) for text, sentiment in labelled]
        if mine:
            sides |= {word: side for word, side in mine_sides(reviews).items() if word not in lists.produce}
        counts = Counter(mention.word for mentions, _ in reviews for mention in mentions)
        weights = {word: round(side / (1 + math.exp(-counts[word])), 3) for word, side in sorted(sides.items())}
        return cls(weights, lists.negators, lists.degree, lists.produce)

    def mention_finder(self, segmenter_name: SegmenterName, pkuseg_model: Path | None) -> MentionFinder:
        words = [*self.weights, *self.negators, *self.degree, *self.produce]
        segmenter = load_segmenter(segmenter_name, words, pkuseg_model)
        return MentionFinder(segmenter, self.weights.keys(), self.negators, self.degree)

    def save(self, path: Path) -> None:
        content = {
            "format": FORMAT,
            "weights": dict(self.weights),
            "negators": sorted(self.negators),
            "degree": sorted(self.degree),
            "produce": sorted(self.produce),
        }
        text = json.dumps(content, ensure_ascii=False, indent=0) + "\n"
        try:
            write_whole(path, lambda draft: draft.write_text(text, encoding="utf-8"))
        except OSError as error:
            raise LexiconError(f"{path} cannot be written: {error.strerror}.") from error

    @classmethod
    def load(cls, path: Path) -> "Dictionary":
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                raise LexiconError(f"{path} was made by a newer tingke. Upgrade, or build it again with this one.")
            weights = {word: float(weight) for word, weight in content["weights"].items()}
            return cls(weights, *(frozenset(content[name]) for name in ("negators", "degree", "produce")))
        except OSError as error:
            raise LexiconError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LexiconError(f"{path} is not a dictionary that tingke made, or is damaged.") from error


@dataclass(frozen=True, slots=True)
class Hit:
    """A dictionary word in a text, with the factors of its score."""

    word: str
    weight: float
    degree: int
    negation: int

    @property
    def value(self) -> float:
        return self.weight * self.degree * self.negation


class Scorer:
    """Scores texts by a dictionary."""

    def __init__(self, dictionary: Dictionary, segmenter_name: SegmenterName, pkuseg_model: Path | None = None) -> None:
        self._weights = dictionary.weights
        self._finder = dictionary.mention_finder(segmenter_name, pkuseg_model)
        self.segmenter = self._finder.segmenter

    def explain(self, text: str) -> list[Hit]:
        return [
            Hit(mention.word, self._weights[mention.word], mention.degree, mention.negation)
            for mention in self._finder.mentions(text)
            if mention.word in self._weights
        ]

    def score(self, text: str) -> float:
        return math.fsum(hit.value for hit in self.explain(text))


def choose(score: float, first: Sentiment, second: Sentiment) -> Sentiment | None:
    """Return the one of the network's two likeliest classes that the score favours, or None on a tie."""
    if abs(score) < _TIE:
        return None
    side = Sentiment.POSITIVE if score > 0 else Sentiment.NEGATIVE
    if Sentiment.NEUTRAL not in (first, second):
        return side
    return side if side in (first, second) and abs(score) > NEUTRAL_BAND else Sentiment.NEUTRAL
