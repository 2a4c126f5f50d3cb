"""The ways in which people write labels, and what they mean."""

import json
import re
from collections.abc import Set

from lexicons.labels import Attribute, Fault, Opinion, Polarity, Sentiment
from lexicons.normalise import fold

_SPELLINGS = {
    Sentiment.POSITIVE: "positive pos good 好评 好 正面 正向 正 积极 褒义 满意",
    Sentiment.NEUTRAL: "neutral neu 中评 中 中性 中立 一般",
    Sentiment.NEGATIVE: "negative neg bad 差评 差 负面 负向 负 消极 贬义 不满意",
}
_WORDS = {word: sentiment for sentiment, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = re.compile(r"([+-]?\d{1,3})(?:[.,]0*)?")
_STARS = re.compile(r"[1-5一二三四五] ?(?:颗?星|分|stars?)|[★☆⭐]+")
_MEND = "Write positive, neutral or negative (好评, 中评, 差评)."

Listed = list[dict[str, object]] | None  # a row's opinions; None where nobody labelled them


class BadLabel(Exception):
    """A label that cannot be read. The caller adds the file and the row."""


def spelt(label: str) -> str:
    """A label's one spelling: " Positive" is positive, and a spreadsheet's 1.0 is 1."""
    plain = re.sub("[−－–]", "-", fold(label)).strip().strip("'")
    number = _NUMBER.fullmatch(plain)
    return str(int(number[1])) if number else plain


def is_label(cell: str) -> bool:
    return len(cell) < 20 and spelt(cell) in (*_WORDS, "-1", "0", "1")


def sentiment_of(label: str, in_file: Set[str]) -> Sentiment:
    """The sentiment that a label means. That of 0 depends on the file's other labels, which `in_file` holds."""
    plain = spelt(label)
    if plain in _WORDS:
        return _WORDS[plain]
    if plain in ("1", "-1"):
        return Sentiment.POSITIVE if plain == "1" else Sentiment.NEGATIVE
    if plain == "0":
        if not in_file.isdisjoint(_WORDS):
            raise BadLabel(f"among labels in words, 0 could be negative or neutral. {_MEND}")
        return Sentiment.NEUTRAL if "-1" in in_file else Sentiment.NEGATIVE
    if _NUMBER.fullmatch(plain) or _STARS.fullmatch(plain):
        raise BadLabel(
            f"the label {plain} is ambiguous: data sets number three classes in different orders, and stars are "
            f"not sentiment. {_MEND} Or use 1 and 0 for two classes, or 1, 0 and -1 for three."
        )
    raise BadLabel(f"{label[:30]!r} is not a label. {_MEND}" if plain else f"the label is missing. {_MEND}")


def parse_opinions(listed: object) -> Listed:
    """A row's opinions as objects, from a JSON list or a table's cell that holds one."""
    if isinstance(listed, str):
        try:
            listed = json.loads(listed) if listed.strip() else None
        except (ValueError, RecursionError):
            raise BadLabel("the opinions are not valid JSON.") from None
    if listed is None:
        return None
    if not isinstance(listed, list) or not all(isinstance(fields, dict) for fields in listed):
        raise BadLabel("the opinions must be a list of objects.")
    return listed


def opinions_of(listed: Listed, text: str) -> tuple[Opinion, ...] | None:
    return None if listed is None else tuple(_opinion(fields, text) for fields in listed)


def lists_faults(listed: Listed) -> bool:
    """Whether every complaint has a list of faults, even an empty one."""
    complaints = (fields for fields in listed or () if spelt(str(fields.get("polarity"))) == Polarity.COMPLAINT)
    return listed is not None and all(fields.get("faults") is not None for fields in complaints)


def _opinion(fields: dict[str, object], text: str) -> Opinion:
    named = {name: spelt(str(fields.get(name, ""))) for name in ("attribute", "polarity")}
    for name, choices in (("attribute", list(Attribute)), ("polarity", list(Polarity))):
        if named[name] not in choices:
            raise BadLabel(f"the {name} {named[name][:30]!r} is not one of {', '.join(choices)}.")
    start, end, quote = _offset(fields.get("start")), _offset(fields.get("end")), fields.get("quote")
    if start is None and end is None and isinstance(quote, str):
        if quote not in text:
            raise BadLabel("an opinion's quote is not in the text.")
        start, end = text.index(quote), text.index(quote) + len(quote)
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise BadLabel("an opinion needs a quote, or a start and an end within the text.")
    if quote not in (None, text[start:end]):
        raise BadLabel("an opinion's quote is not the text between its start and end. Give only one of the two.")
    attribute, polarity = Attribute(named["attribute"]), Polarity(named["polarity"])
    return Opinion(attribute, polarity, start, end, _faults(fields.get("faults") or [], attribute, polarity))


def _faults(names: object, attribute: Attribute, polarity: Polarity) -> tuple[Fault, ...]:
    if not isinstance(names, list):
        raise BadLabel("an opinion's faults must be a list of names.")
    if names and polarity is not Polarity.COMPLAINT:
        raise BadLabel("only a complaint can have faults.")
    choices = [fault for fault in Fault if fault.attribute is attribute]
    for name in names:
        if spelt(str(name)) not in choices:
            raise BadLabel(f"the fault {str(name)[:30]!r} is not one of {attribute}'s: {', '.join(choices)}.")
    return tuple(dict.fromkeys(Fault(spelt(str(name))) for name in names))


def _offset(value: object) -> int | None:
    whole = re.fullmatch(r"(\d{1,9})(?:\.0*)?", str(value))
    return int(whole[1]) if whole else None
