"""Phrases that complaining buyers have begun to use, and that no fault covers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from bot.insights.rates import Rate
from bot.insights.significance import tail
from lexicons.labels import Opinion
from lexicons.normalise import HAN

_LENGTHS = range(2, 9)
_FEWEST_USES = 5
_RECENT_SHARES = (0.05, 0.1, 0.2, 0.35, 0.5)  # of the complaining reviews
_LEAST_FACTOR = 4
_SIGNIFICANCE = 0.02  # for all phrases and all starting points together
_SAME_REVIEWS = 0.5
_MOST_PHRASES = 2
_CLAUSE = re.compile(f"[{HAN}0-9A-Za-z]+")
_WORDS = re.compile(f"[{HAN}]+")
_PARTICLES = "的了是都就也还很太有和啊吧呢"  # a phrase that opens or closes with one reads as a fragment


@dataclass(frozen=True, slots=True)
class Remark:
    """What a complaining review says, apart from its faults."""

    number: int
    at: float
    clauses: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RisingPhrase:
    phrase: str
    since: float  # when the first of the recent reviews used it
    numbers: tuple[int, ...]  # the recent reviews that use it, newest first
    earlier: int  # the reviews that used it before
    clause: str  # around it in the first of `numbers`


def uncovered_clauses(text: str, opinions: Iterable[Opinion]) -> tuple[str, ...]:
    """The clauses that touch no quote of a fault."""
    covered = [opinion for opinion in opinions if opinion.faults]
    clauses = _CLAUSE.finditer(text)
    return tuple(c[0] for c in clauses if not any(o.start < c.end() and c.start() < o.end for o in covered))


def find_rising_phrases(said: Sequence[Remark], names: Collection[str] = ()) -> list[RisingPhrase]:
    """The phrases that the newest remarks use far more than earlier ones did.

    `said` comes newest first. `names` are the shop's products and the like, which rise with their sales.
    """
    # Copies of one text are evidence only once, but the counts that are shown include them.
    remarks = list({remark.clauses: remark for remark in said if remark.clauses}.values())
    remarks.sort(key=lambda remark: -remark.at)
    uses = {phrase: places for phrase, places in _uses(remarks, names).items() if len(places) >= _FEWEST_USES}
    level = _SIGNIFICANCE / max(len(uses) * len(_RECENT_SHARES), 1)
    rising = []
    for (phrase, places), share in product(uses.items(), _RECENT_SHARES):
        size = round(share * len(remarks))
        recent = [place for place in places if place < size]
        now, before = Rate(len(recent), size), Rate(len(places) - len(recent), len(remarks) - size)
        is_large = now.count >= _FEWEST_USES and now.share >= _LEAST_FACTOR * before.share
        if is_large and (chance := tail([(now, before)])) < level:
            rising.append((chance, phrase, recent))

    found: list[RisingPhrase] = []
    for _, phrase, recent in sorted(rising, key=lambda one: (one[0], -len(one[1]))):
        since = remarks[recent[-1]].at
        all_users = [remark for remark in said if any(phrase in clause for clause in remark.clauses)]
        users = [remark for remark in all_users if remark.at >= since]
        numbers = tuple(remark.number for remark in users)
        if all(len({*numbers} & {*other.numbers}) < _SAME_REVIEWS * len(numbers) for other in found):
            clause = next(clause for clause in users[0].clauses if phrase in clause)
            found.append(RisingPhrase(phrase, since, numbers, len(all_users) - len(users), clause))
        if len(found) == _MOST_PHRASES:
            break
    return found


def _uses(remarks: Sequence[Remark], names: Collection[str]) -> dict[str, list[int]]:
    """For each run of characters, the places of the remarks that hold it."""
    named = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)")
    uses = defaultdict(list)
    for place, remark in enumerate(remarks):
        runs = _WORDS.findall(named.sub(" ", " ".join(remark.clauses)))
        phrases = {run[start : start + n] for run in runs for n in _LENGTHS for start in range(len(run) - n + 1)}
        for phrase in sorted(phrases):
            if phrase[0] not in _PARTICLES and phrase[-1] not in _PARTICLES:
                uses[phrase].append(place)
    return uses
