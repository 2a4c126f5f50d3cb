"""The improved-BERT paper's preparation of a corpus, and the split into training and dev."""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lexicons.normalise import fold
from models.training.examples import Example

_DEV_SHARE, _MAX_DEV_REVIEWS = 0.1, 2_000
# Three times or more, since twice is often a word (谢谢, 一个一个). Digits are left alone: 1000 is not 100.
_REPEAT = re.compile(r"(\D{1,20}?)\1{2,}")


@dataclass(frozen=True, slots=True)
class Preparation:
    is_default: Callable[[str], bool] | None = None  # tells the texts that a platform wrote for the buyer
    compress: bool = False
    deduplicate: bool = False
    translators: tuple[str, str] | None = None  # out of Chinese, and back
    balance: bool = False


def held_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Split into training and dev by each text's hash, so that copies stay together and stay put as a file grows."""
    share = min(_DEV_SHARE, _MAX_DEV_REVIEWS / max(len(examples), 1))
    training: list[Example] = []
    dev: list[Example] = []
    for example in examples:
        place = int.from_bytes(hashlib.sha256(_text_key(example.text).encode()).digest()[:4]) / 2**32
        (dev if place < share else training).append(example)
    return training, dev


def unseen(dev: Sequence[Example], training: Sequence[Example]) -> list[Example]:
    """Return the dev reviews whose text is not in training."""
    seen = {_text_key(example.text) for example in training}
    return [example for example in dev if _text_key(example.text) not in seen]


def _text_key(text: str) -> str:
    """Return a key that is equal for texts that differ only in script, punctuation or mechanical repeats."""
    return _REPEAT.sub(r"\1\1", "".join(filter(str.isalnum, fold(text))))


def compressed(example: Example) -> Example:
    """Cut repeats down to two (好吃好吃好吃 becomes 好吃好吃). A quote in the part that goes moves to what stays."""
    text, opinions = example.text, example.opinions
    for repeat in reversed(list(_REPEAT.finditer(text))):
        unit, cut, end = len(repeat[1]), repeat.start() + 2 * len(repeat[1]), repeat.end()
        text = text[:cut] + text[end:]
        moved = []
        for opinion in opinions or ():
            back = min(end - cut, max(opinion.start - cut + unit, 0) // unit * unit)
            start, stop = opinion.start - back, max(min(opinion.end - back, cut), opinion.end - (end - cut))
            moved.append(replace(opinion, start=start, end=stop))
        opinions = opinions and tuple(moved)
    return replace(example, text=text, opinions=opinions)


def deduplicated(examples: Sequence[Example]) -> list[Example]:
    """Keep the first of equal texts, with its label."""
    first: dict[str, Example] = {}
    for example in examples:
        first.setdefault("".join(fold(example.text).split()), example)
    return list(first.values())


def shortfall(examples: Sequence[Example], seed: int) -> list[Example]:
    """Return the repeats that would make each class as large as the largest, spread evenly over its reviews."""
    counts = Counter(example.sentiment for example in examples)
    rng = random.Random(seed)
    repeats = []
    for sentiment, count in counts.items():
        members = rng.sample([example for example in examples if example.sentiment is sentiment], count)
        repeats += [members[at % count] for at in range(max(counts.values()) - count)]
    return repeats
