"""Word lists: the project's own, and a user's files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from charset_normalizer import from_bytes

from lexicons.errors import LexiconError
from lexicons.normalise import HAN, normalise
from lexicons.shipped import shipped_words

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]
_MAX_FILE_BYTES = 5_000_000  # bytes; all of HowNet is under 100 KB
_HOWNET_TITLE = re.compile(r"[中英]文\S+词语\s+\d+")
_HOWNET_SECTION = re.compile(r"\d+\.\s*[“{]")
_GAP = re.compile(r"\w\s*(\.\.\.|…+)\s*\w")  # 对 ... 满意 is a pattern, and its 对 no word of praise
_WORD = re.compile(f"\\[[{HAN}a-z]+\\]|[{HAN}a-z0-9]+")


class _Kind(Enum):
    """What a file lists, with the words in its name that say so."""

    POSITIVE = "正面|正向|褒义|积极|好评|(?<![a-z])pos(itive)?(?![a-z])"
    NEGATIVE = "负面|负向|贬义|消极|差评|(?<![a-z])neg(ative)?(?![a-z])"
    NEGATORS = "否定|negator|negation"
    DEGREE = "程度|degree"
    PRODUCE = "商品名|术语|produce|(?<![a-z])terms"
    UNUSED = "主张"  # HowNet's verbs of opinion (认为, 觉得) take no side


@dataclass(frozen=True, slots=True)
class WordLists:
    positive: frozenset[str] = frozenset()
    negative: frozenset[str] = frozenset()
    negators: frozenset[str] = frozenset()
    degree: frozenset[str] = frozenset()
    produce: frozenset[str] = frozenset()

    @classmethod
    def shipped(cls) -> "WordLists":
        return cls(*map(shipped_words, ("positive", "negative", "negators", "degree", "produce")))

    def merged(self, other: "WordLists") -> "WordLists":
        """Add another set of lists, which can change a word's side but not its kind.

        The kind stays because HowNet lists 好 and 坏 as adverbs of degree, and 真 as praise.
        """
        sideless = self.negators | self.degree | self.produce
        taken = sideless | self.positive | self.negative
        return WordLists(
            positive=(self.positive - other.negative) | (other.positive - sideless),
            negative=(self.negative - other.positive) | (other.negative - sideless),
            negators=self.negators | (other.negators - taken),
            degree=self.degree | (other.degree - taken),
            produce=self.produce | other.produce,
        )


def read_lists(paths: Iterable[Path]) -> WordLists:
    """Read files, and the .txt files of folders. A word that they put on both sides is on neither."""
    words: dict[_Kind, frozenset[str]] = dict.fromkeys(_Kind, frozenset())
    for path in paths:
        for file in _files(path):
            lines = _lines(file)
            words[_kind(file, lines)] |= _words(file, lines)
    return WordLists(
        positive=words[_Kind.POSITIVE] - words[_Kind.NEGATIVE],
        negative=words[_Kind.NEGATIVE] - words[_Kind.POSITIVE],
        negators=words[_Kind.NEGATORS],
        degree=words[_Kind.DEGREE],
        produce=words[_Kind.PRODUCE],
    )


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    lists = sorted(file for file in path.rglob("[!.]*.[tT][xX][tT]") if not _is_skipped(file))
    if not lists:
        raise LexiconError(f"{path} holds no .txt file of Chinese words.")
    return lists


def _is_skipped(file: Path) -> bool:
    """Whether the file is a read-me, a licence or one of HowNet's English lists."""
    return re.search("英文|readme|licen[cs]e|说明", file.stem.lower()) is not None


def _lines(file: Path) -> list[str]:
    try:
        if file.stat().st_size > _MAX_FILE_BYTES:
            raise LexiconError(f"{file} is over {_MAX_FILE_BYTES // 1_000_000} MB, too large for a word list.")
        # A list of rare words looks like noise to the detector, hence the threshold.
        decoded = from_bytes(file.read_bytes(), cp_isolation=_ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise LexiconError(f"{file} cannot be read: {error.strerror}.") from error
    if decoded is None:
        raise LexiconError(f"{file} is not text in UTF-8, GB18030 or UTF-16.")
    return [line.strip() for line in str(decoded).splitlines() if line.strip()]


def _kind(file: Path, lines: list[str]) -> _Kind:
    # HowNet's title comes first, because unzipping often garbles its files' names.
    name = lines[0] if lines and _HOWNET_TITLE.match(lines[0]) else normalise(file.stem).text
    kinds = [kind for kind in _Kind if re.search(kind.value, name)]
    if len(kinds) != 1:
        raise LexiconError(
            f"Cannot tell what {file} lists: its name must hold exactly one of "
            "positive (正面), negative (负面), negators (否定), degree (程度) and produce (商品名)."
        )
    return kinds[0]


def _words(file: Path, lines: list[str]) -> frozenset[str]:
    uncommented = (line.partition("#")[0] for line in lines)
    entries = (
        line
        for line in uncommented
        if not (_HOWNET_TITLE.match(line) or _HOWNET_SECTION.match(line) or _GAP.search(line))
    )
    words = frozenset(word for line in entries for word in _WORD.findall(normalise(line).text) if not word.isascii())
    if not words:
        raise LexiconError(f"{file} holds no Chinese word.")
    return words
