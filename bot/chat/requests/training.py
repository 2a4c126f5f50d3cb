"""Trains the classifier: python -m bot.chat.requests.training REVIEWS.jsonl...

The reviews are JSON Lines with a `text`. The requests are in examples/, under a line that gives their [intent], with
a line break or " | " between them. There, (a/b/) is a choice of a, b or nothing, and a capital letter is any of the
names under that letter in names.txt.
"""

import json
import math
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

import numpy as np
import rjieba
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from bot.chat.mentions import find_mentions, gaps
from bot.chat.names import ShopNames, plain_text
from bot.chat.requests.classifier import BUCKETS, LONGEST_REQUEST, WEIGHTS, Buckets, Classifier, features, scale
from bot.chat.requests.utterance import Context, Utterance
from bot.domain.facets import Facet
from bot.domain.products import Products
from lexicons.faults import fault_words

EXAMPLES = Path(__file__).with_name("examples")
REVIEW = "review"

_TODAY = date(2026, 12, 31)
_NO_SHOP = ShopNames()
_CHOICE = re.compile(r"\(([^()]*)\)")
_NAME = re.compile(r"(?<![a-z])[A-Z](?![a-z])")
_REQUEST_WORDS = re.compile("[吗呢啥哪帮]|[什怎]么|[好中差]评|评[价论]|投诉|订单|处理|看[看一下]|是不是|有没有")
_OPENINGS = (
    *("帮我", "麻烦", "请", "听客，", "那个", "嗯", "你好，", "对了，", "诶", "我问下", "帮忙", "老板问"),
    *("哎，那个", "早，", "麻烦你", "我想问一下，", "顺便"),
)
_ENDINGS = "吧 呗 啊 呀 哈 ，谢谢 ，急 嘛 哦 ，麻烦了 好吗 ，快点".split()  # noqa: SIM905
_SHARPNESS = 5  # turns the margins between intents into fair probabilities
_BAYES_SHARE, _SMOOTHING = 0.12, 0.3
_EXAMPLE_WEIGHT = 5  # against a real review
_MOST_DRAWS = 40  # of one pattern; a review's are multiplied
_SHORT = 8  # characters
_PRECISION = 0.125  # rounded weights give the same answers, and compress


def read_examples(path: Path) -> Iterator[tuple[str, str]]:
    """Each pattern with its section's name."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("# "):
            yield from ((section, pattern) for pattern in line.split(" | "))


class Examples:
    """Draws sentences from the patterns."""

    def __init__(self, seed: int = 0) -> None:
        self._draw = random.Random(seed)
        self._names: dict[str, list[str]] = {}
        for letter, name in read_examples(EXAMPLES / "names.txt"):
            self._names.setdefault(letter, []).append(name)
        self._names["Z"] = sorted(word for word in fault_words() if not word.isascii())
        paths = sorted(path for path in EXAMPLES.glob("*.txt") if path.name != "names.txt")
        self.patterns = [pattern for path in paths for pattern in read_examples(path)]
        names = self._names
        self.shop = ShopNames(
            {Facet.STORE: names["S"], Facet.COURIER: names["K"], Facet.SKU: names["G"], Facet.PROVINCE: ["广东"]},
            Products(names["P"], {}),
            members=names["M"],
            competitors=names["R"],
        )

    def sentences(self) -> Iterator[tuple[str, str]]:
        """Each intent with a sentence. A pattern with more choices gives more of them."""
        for intent, pattern in self.patterns:
            ways = math.prod(choice.count("/") + 1 for choice in _CHOICE.findall(pattern))
            draws = _MOST_DRAWS if "C" in pattern else min(_MOST_DRAWS, 3 + 3 * math.isqrt(ways))
            draws *= 1 if intent != REVIEW else 10 if re.search("[CZ]", pattern) else 2
            drawn = {self._sentence(pattern) for _ in range(draws)}
            for sentence in sorted(drawn):
                yield intent, sentence
            for sentence in self._draw.choices(sorted(drawn), k=2 if intent != REVIEW else 0):
                yield intent, self._colloquial(sentence)

    def with_names(self, reviews: Sequence[str]) -> list[str]:
        """Some short reviews, each after a period or a name. Real ones seldom have one, and requests mostly do."""
        short = [review for review in reviews if len(review) <= _SHORT]
        openings = self._draw.choices("T T收到， P P P K L G S 买的P".split(), k=len(short) // 8)  # noqa: SIM905
        return [self._sentence(opening) + self._draw.choice(short) for opening in openings]

    def vocabulary(self) -> list[str]:
        """The words that several patterns use. A rarer one may be a condition, such as 老客户."""
        counts: Counter[str] = Counter()
        verbatim = set(read_examples(EXAMPLES / "development.txt"))  # these hold typos, and words searched for
        for intent, pattern in self.patterns:
            if (intent, pattern) not in verbatim and intent not in (REVIEW, "other", "mark"):
                text = plain_text(_NAME.sub(" ", pattern))
                words = {word for gap in gaps(text, find_mentions(text, self.shop, _TODAY)) for word in rjieba.cut(gap)}
                counts.update(dict.fromkeys(words, 3 if _CHOICE.search(pattern) else 1))
        return sorted(word for word, count in counts.items() if count >= 3 and word.isalpha())

    def features(self, text: str) -> Buckets:
        """A text's features. One time in four, they are those in a shop that has none of the names."""
        return features(Utterance.of(text, self.shop if self._draw.random() < 0.75 else _NO_SHOP, _TODAY, Context()))

    def _sentence(self, pattern: str) -> str:
        described = re.sub("C", lambda _: self._draw.choice(self._names["C"]), pattern)
        chosen = _CHOICE.sub(lambda choice: self._draw.choice(choice[1].split("/")), described)
        return _NAME.sub(lambda letter: self._draw.choice(self._names.get(letter[0], [letter[0]])), chosen)

    def _colloquial(self, sentence: str) -> str:
        opening, ending = self._draw.choice(_OPENINGS), self._draw.choice(_ENDINGS)
        return self._draw.choice([opening + sentence, sentence + ending, sentence.replace("，", "")])


def read_reviews(paths: Sequence[Path]) -> list[str]:
    """The reviews that are short enough to be judged, and some clauses of all: most typed reviews are short.

    The clauses are each review's first, and any with a word that requests often have.
    """
    texts = {
        json.loads(line)["text"] for path in paths for line in path.read_text(encoding="utf-8").split("\n") if line
    }
    clauses = {
        clause
        for text in texts
        for place, clause in enumerate(re.split("[，。！？,.!?]", text))
        if len(clause) > 1 and (place == 0 or _REQUEST_WORDS.search(clause))
    }
    return sorted(text for text in texts | clauses if len(text) <= LONGEST_REQUEST)


def _matrix(rows: Sequence[Buckets]) -> csr_matrix:
    values = np.concatenate([np.full(len(row), scale(row), np.float32) for row in rows])
    return csr_matrix((values, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), shape=(len(rows), BUCKETS))


def _rounded(weights: NDArray[np.float64]) -> NDArray[np.float16]:
    return (np.round(weights / _PRECISION) * _PRECISION + 0.0).astype(np.float16)


def _request_weights(inputs: csr_matrix, is_request: NDArray[np.bool_], examples: int) -> NDArray[np.float16]:
    """A support vector machine plus naive Bayes, which gives weight to rare wording that the first has no need of.

    The first rows are the examples, and the rest are real reviews.
    """
    weights = np.where(np.arange(len(is_request)) < examples, _EXAMPLE_WEIGHT, 1)
    machine = LinearSVC(C=0.3, dual=False).fit(inputs, is_request, sample_weight=weights)
    requests, reviews = (np.bincount(inputs[rows].indices, minlength=BUCKETS) for rows in (is_request, ~is_request))
    prior = _SMOOTHING / requests.sum()
    log_ratios = np.log(requests / requests.sum() + prior) - np.log(reviews / reviews.sum() + prior)
    return _rounded(np.append(machine.coef_[0] + _BAYES_SHARE * log_ratios, machine.intercept_))


def train(reviews: Sequence[str], examples: Examples) -> Classifier:
    written = list(examples.sentences())
    real = [(REVIEW, text) for text in (*reviews, *examples.with_names(reviews))]
    intents, texts = map(np.array, zip(*written, *real, strict=True))
    inputs, is_request = _matrix([examples.features(text) for text in texts]), intents != REVIEW
    used = np.flatnonzero(np.bincount(inputs[is_request].indices) > 1)
    machine = LinearSVC(random_state=0).fit(inputs[is_request][:, used], intents[is_request])
    return Classifier(
        request_weights=_request_weights(inputs, is_request, len(written)),
        intent_buckets=used.astype(np.int32),
        intent_weights=_rounded(_SHARPNESS * np.vstack([machine.coef_.T, machine.intercept_])),
        intents=machine.classes_,
        vocabulary=np.array(examples.vocabulary()),
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    np.savez_compressed(WEIGHTS, **asdict(train(read_reviews([Path(path) for path in sys.argv[1:]]), Examples())))
    print(f"Wrote {WEIGHTS}: {WEIGHTS.stat().st_size // 1000} kB")
