"""The learned part: how likely a text is a request, and which intent it has.

Both are linear models over hashed character n-grams, so the weights hold no text. Names, dates and numbers
are replaced by their kinds first, which lets 上周橙子差评多吗 stand for every period and product.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bot.chat.mentions import Kind
from bot.chat.requests.conditions import is_a_day
from bot.chat.requests.utterance import Utterance, normalize

BUCKETS = 2**18
LONGEST_REQUEST = 70  # characters
WEIGHTS = Path(str(files("bot.chat.requests").joinpath("weights.npz")))

Buckets = NDArray[np.int64]

# Other ways to say a common word, so that what is learned of one holds for all.
_STANDARD = {
    other: word
    for word, *others in map(
        str.split,
        (
            *(
                "什么 啥 啥子 么子 咩 神马",
                "怎么 咋 啷个 咋个 如何",
                "怎么样 咋样 怎样 点样",
                "为什么 为何 点解 为嘛 为毛 为撒",
            ),
            *("看 瞅 瞧 睇 瞄", "没有 木有 没得 冇", "评价 评论 反馈 留言", "客户 顾客 买家 客人 买主", "咱 俺"),
            *("哪 哪儿 哪里", "把 将", "和 跟 与", "帮我 替我 帮忙 给我", "弄 搞", "吗 么 嘛", "下 一下 一哈"),
        ),
    )
    for other in (word, *others)
}
_COLLOQUIAL = re.compile("|".join(sorted(_STANDARD, key=len, reverse=True)))


def features(said: Utterance) -> Buckets:
    """The buckets of a text's n-grams, each once."""
    standard = _COLLOQUIAL.sub(lambda word: _STANDARD[word[0]], said.skeleton)
    shape, written = f"^{standard}$", f"^{normalize(said.text)}$"
    grams = {shape[at : at + n] for n in (1, 2, 3, 4) for at in range(len(shape) - n + 1)}
    grams |= {f"written {written[at : at + n]}" for n in (2, 3) for at in range(len(written) - n + 1)}
    kinds = [letter for letter in shape if letter.isupper()]
    grams |= {f"both {a}{b}" for place, a in enumerate(kinds) for b in kinds[place + 1 :]}
    grams |= {f"with {kind}{character}" for kind in {"N", "M"}.intersection(kinds) for character in shape}
    if any(map(is_a_day, said.mentions)):
        grams |= {f"with a day {character}" for character in shape}
    facets = [mention.facet for mention in said.mentions if mention.kind is Kind.VALUE]
    grams |= {
        f"whole {shape}",
        f"length {min(len(shape) // 4, 10)}",
        f"clauses {min(shape.count(','), 4)}",
        f"two of one facet {len(facets) > len(set(facets))}",
        f"has a number {'N' in kinds}",
    }
    return np.unique([zlib.crc32(gram.encode()) % BUCKETS for gram in grams])


def scale(buckets: Buckets) -> float:
    """Each feature's value, which gives every text's vector the same length."""
    return float(len(buckets) ** -0.5)


@dataclass(frozen=True, slots=True)
class Classifier:
    request_weights: NDArray[np.float16]  # one for each bucket, then the bias
    intent_buckets: NDArray[np.int32]  # the buckets that the examples use, in order
    intent_weights: NDArray[np.float16]  # a row for each of those, then the biases
    intents: NDArray[np.str_]
    vocabulary: NDArray[np.str_]  # the words of the examples, which set no condition

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def request_score(self, buckets: Buckets) -> float:
        """Above zero for most requests, and far below for most reviews."""
        weights = self.request_weights
        return float(weights[buckets].sum(dtype=np.float32) * scale(buckets) + weights[-1])

    def ranked_intents(self, buckets: Buckets) -> list[tuple[str, float]]:
        """Every intent with its probability, the likeliest first."""
        rows = np.intersect1d(self.intent_buckets, buckets, assume_unique=True, return_indices=True)[1]
        scores = self.intent_weights[rows].sum(axis=0, dtype=np.float32) * scale(buckets) + self.intent_weights[-1]
        odds = np.exp(scores - scores.max())
        return sorted(zip(self.intents.tolist(), (odds / odds.sum()).tolist(), strict=True), key=lambda pair: -pair[1])


@cache
def shipped_classifier() -> Classifier:
    return Classifier.load(WEIGHTS)
