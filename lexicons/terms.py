"""Applies the terms that a shop has taught to the model's result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lexicons.cues import Role, cues_of, grammar
from lexicons.dangers import names_danger
from lexicons.labels import SERIOUS, Attribute, Fault, Opinion, Polarity, Sentiment
from lexicons.modifiers import is_opinion_word, polarity_score, this_purchase, with_modifiers
from lexicons.normalise import fold
from lexicons.shipped import shipped_words
from lexicons.tagging import Clause, Word, clauses

_SENTIMENT = {Polarity.PRAISE: Sentiment.POSITIVE, Polarity.COMPLAINT: Sentiment.NEGATIVE}
_OPPOSITE = {Polarity.PRAISE: Polarity.COMPLAINT, Polarity.COMPLAINT: Polarity.PRAISE}


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    attribute: Attribute
    polarity: Polarity
    fault: Fault | None = None  # of a complaint about that attribute


def apply_terms(
    text: str, sentiment: Sentiment, opinions: Sequence[Opinion], terms: Iterable[Term]
) -> tuple[Sentiment, tuple[Opinion, ...]]:
    """Return the sentiment and opinions once the terms are applied.

    A term gives its opinion, or the opposite where it is denied. It changes only a sentiment that rested on it.
    """
    folded = fold(text)
    present = {word: term for term in terms if (word := fold(term.word).strip()) and word in folded}
    review = clauses(text) if present else []
    taught = [opinion for clause in review for opinion in _taught(this_purchase(clause), present)]
    if not taught:
        return sentiment, tuple(opinions)

    rest = [tuple(word for word in clause if not _overlaps(word.start, word.end, taught)) for clause in review]
    replaced = [opinion for opinion in opinions if _rests_on(opinion, taught, rest)]
    kept = [opinion for opinion in opinions if opinion not in replaced]
    merged: dict[tuple[Attribute, Polarity], Opinion] = {}
    for opinion in (*taught, *kept):
        first = merged.setdefault((opinion.attribute, opinion.polarity), opinion)
        faults = tuple(dict.fromkeys(first.faults + opinion.faults))
        merged[opinion.attribute, opinion.polarity] = replace(first, faults=faults)
    in_order = tuple(sorted(merged.values(), key=lambda opinion: opinion.start))
    return _verdict(sentiment, taught, replaced, kept, rest), in_order


def _taught(clause: Clause, terms: dict[str, Term]) -> Iterator[Opinion]:
    text = "".join(word.text for word in clause)
    taken: set[int] = set()
    places: list[tuple[int, str]] = []
    for word in sorted(terms, key=len, reverse=True):
        for start in range(len(text)):
            place = range(start, start + len(word))
            if text.startswith(word, start) and taken.isdisjoint(place):
                taken.update(place)
                places.append((start, word))
    for start, word in sorted(places):
        if opinion := _opinion(clause, start, start + len(word), terms[word]):
            yield opinion


def _opinion(clause: Clause, start: int, end: int, term: Term) -> Opinion | None:
    """Return the opinion that the term gives at these characters of the clause, if any."""
    before, own, after = _split(clause, start, end)
    wished_for = any(word.text in grammar()["wish"] and word.text != "再" for word in before)
    if not own or wished_for:
        return None
    words = before + own + after
    modified = with_modifiers(words, len(before), len(before) + len(own))
    first, last, negated = modified.start, modified.end, modified.negated
    if "".join(word.text for word in before).endswith("说好的") and after and after[-1].text == "呢":
        first, last, negated = 0, len(words), True
    polarity = _OPPOSITE[term.polarity] if negated else term.polarity
    faults = (term.fault,) if term.fault and polarity is Polarity.COMPLAINT else ()
    return Opinion(term.attribute, polarity, words[first].start, words[last - 1].end, faults)


def _split(clause: Clause, start: int, end: int) -> tuple[Clause, Clause, Clause]:
    """Return the words before, of and after a term. All are empty if it is only part of another word."""
    before, own, after = [], [], []
    at = 0
    for word in clause:
        length = len(word.text)
        left, right = (min(max(edge - at, 0), length) for edge in (start, end))
        at += length
        if 0 < right - left < length:
            if right == length and right - left == end - start > 1:  # 冰糖心 is a kind of 糖心
                left = 0
            elif end - start == 1 or word.text in shipped_words("produce") or (left and word.is_noun):
                return (), (), ()  # 面 in 里面, 空心 in 空心菜, 果冻 in 苹果冻了
        before += [word.piece(0, left)] if left else []
        own += [word.piece(left, right)] if left < right else []
        after += [word.piece(right, length)] if right < length else []
    return tuple(before), tuple(own), tuple(after)


def _overlaps(start: int, end: int, opinions: Iterable[Opinion]) -> bool:
    return any(start < opinion.end and opinion.start < end for opinion in opinions)


def _rests_on(opinion: Opinion, taught: list[Opinion], rest: list[Clause]) -> bool:
    """Whether a term is all that the model's opinion has behind it.

    It is not if the quote judges by another word (烂了的糖心苹果), names a danger, or goes on to say something of
    the term (糖心都变褐了).
    """
    terms = [term for term in taught if _overlaps(term.start, term.end, [opinion])]
    others = [word for clause in rest for word in clause if _overlaps(word.start, word.end, [opinion])]
    if not terms or names_danger("".join(word.text for word in others)):
        return False
    return not any(_judges(word) or (word.start >= terms[0].end and _is_content_word(word)) for word in others)


def _judges(word: Word) -> bool:
    is_cue = bool(cues_of(word.text, Role.PRAISE, Role.COMPLAINT))
    return is_cue or (is_opinion_word(word) and word.text not in grammar()["bridge"])


def _is_content_word(word: Word) -> bool:
    """Whether it is more than an adverb, a particle, a pronoun, a linking word or a name of goods."""
    is_light = word.text in shipped_words("produce") or word.text in grammar()["bridge"]
    return word.tag[0] not in "cdefpruxy" and not is_light


def _verdict(
    sentiment: Sentiment, taught: list[Opinion], replaced: list[Opinion], kept: list[Opinion], rest: list[Clause]
) -> Sentiment:
    if any(opinion.attribute in SERIOUS and opinion.polarity == Polarity.COMPLAINT for opinion in kept):
        return sentiment
    sides = {_SENTIMENT[opinion.polarity] for opinion in taught}
    side = sides.pop() if len(sides) == 1 else Sentiment.NEUTRAL
    if sentiment == Sentiment.NEUTRAL:
        lukewarm = any(cues_of(word.text, Role.LUKEWARM, Role.FAIR) for clause in rest for word in clause)
        opposed = any(_SENTIMENT[opinion.polarity] != side for opinion in kept)
        return sentiment if lukewarm or opposed or (kept and not replaced) else side

    upholding = [opinion for opinion in kept if _SENTIMENT[opinion.polarity] == sentiment]
    rested_on_it = any(_SENTIMENT[opinion.polarity] == sentiment for opinion in replaced)
    # Words of the buyer's own beyond any opinion (差评, 很满意) stand.
    unquoted = [tuple(word for word in clause if not _overlaps(word.start, word.end, kept)) for clause in rest]
    outspoken = polarity_score(unquoted) * (1 if sentiment == Sentiment.POSITIVE else -1) > 0
    if side == sentiment or outspoken or not rested_on_it:
        return sentiment
    return Sentiment.NEUTRAL if upholding else side
