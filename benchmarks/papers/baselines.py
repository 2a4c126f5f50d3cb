"""The rows that are no networks: three classic classifiers on character n-grams, and SnowNLP."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import combinations_with_replacement
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from benchmarks.papers.results import Run
from benchmarks.papers.rows import Model
from benchmarks.papers.splits import Splits
from lexicons.labels import Sentiment
from lexicons.normalise import fold
from models.evaluation.metrics import macro_f1

# For each classifier, the settings that dev chooses among.
CLASSIC: dict[Model, dict[str, Callable[[], Any]]] = {
    Model.BAYES: {f"α {alpha}": partial(MultinomialNB, alpha=alpha) for alpha in (0.003, 0.01, 0.03, 0.1, 0.3, 1)},
    Model.NEIGHBOURS: {
        f"k {k}": partial(KNeighborsClassifier, k, weights="distance", metric="cosine") for k in (1, 5, 11, 21, 41)
    },
    Model.SVM: {f"C {c}": partial(LinearSVC, C=c, random_state=0) for c in (0.1, 0.3, 1, 3, 10)},
}
_BAND_EDGES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)


class Classic:
    def __init__(self, splits: Splits) -> None:
        self._splits = splits
        self._vectoriser = TfidfVectorizer(
            analyzer="char", preprocessor=fold, ngram_range=(1, 3), min_df=2, sublinear_tf=True
        )
        self._features = cache(self._vectoriser.transform)

    def run(self, model: Model) -> Run:
        labels = [str(example.sentiment) for example in self._splits.training]
        fitted = {setting: make().fit(self._training, labels) for setting, make in CLASSIC[model].items()}
        return self._splits.run_best({key: partial(self._classify, one) for key, one in fitted.items()}, macro_f1)

    @cached_property
    def _training(self) -> Any:
        return self._vectoriser.fit_transform([example.text for example in self._splits.training])

    def _classify(self, classifier: Any, texts: list[str]) -> list[Sentiment]:
        return list(map(Sentiment, classifier.predict(self._features(tuple(texts)))))


def snownlp(splits: Splits) -> Run:
    """As it is installed, with no training. It gives only the chance of positive, so a band of that is neutral."""
    from snownlp import sentiment  # type: ignore[import-untyped]

    chance = cache(sentiment.classify)

    def classify(low: float, high: float, texts: list[str]) -> list[Sentiment]:
        by_edges_passed = Sentiment.NEGATIVE, Sentiment.NEUTRAL, Sentiment.POSITIVE
        return [by_edges_passed[(chance(text) > low) + (chance(text) > high)] for text in texts]

    bands = combinations_with_replacement(_BAND_EDGES, 2)
    return splits.run_best({f"{low} to {high}": partial(classify, low, high) for low, high in bands}, macro_f1)
