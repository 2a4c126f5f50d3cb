"""The workbook's sheets of totals, and of rates by product, store and fault."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from bot.chat.replies.rates import facet_name
from bot.chat.replies.review import praise_name
from bot.chat.replies.voice import Voice
from bot.chat.workbook.sheet import Cell, Sheet
from bot.domain.facets import Facet
from bot.domain.reviews import Fact
from bot.insights.tally import Tally
from lexicons.labels import Attribute, Fault, Sentiment

_NAMED = 3  # faults, for each product or store


def add_figures(book: Any, voice: Voice, facts: Sequence[Fact]) -> None:
    def add(name: str, headers: list[str], widths: Sequence[int], rows: Iterator[list[Cell]]) -> None:
        sheet = Sheet(book, name, headers, widths)
        for row in rows:
            sheet.append(row)

    def headers(key: str) -> list[str]:
        return voice.say(key).split("|")

    judged = [fact for fact in facts if fact.sentiment]
    add(voice.say("workbook.totals"), headers("workbook.totals_headers"), (24, 10, 10), _totals(voice, Tally.of(facts)))
    for facet in (Facet.PRODUCT, Facet.STORE):
        if any(facet in fact.facets for fact in judged):
            name = facet_name(voice, facet)
            widths, rows = (20, 10, 10, 10, 10, 12, 40), _by_facet(voice, judged, facet)
            add(voice.say("workbook.by_facet", facet=name), [name, *headers("workbook.facet_headers")], widths, rows)
    if any(fact.faults for fact in judged):
        add(
            voice.say("workbook.by_fault"),
            headers("workbook.fault_headers"),
            (18, 12, 10, 10, 20, 12),
            _by_fault(voice, judged),
        )


def _totals(voice: Voice, tally: Tally) -> Iterator[list[Cell]]:
    counts = [(voice.name(sentiment), count) for sentiment, count in tally.sentiments.items()]
    for attribute, count in tally.complaints.most_common():
        counts.append((voice.say("list.complaints_about", attribute=voice.name(attribute)), count))
    for attribute, count in tally.praises.most_common():
        counts.append((voice.say("workbook.praised", attribute=praise_name(voice, attribute)), count))
    yield [voice.say("workbook.all"), tally.total]
    for name, count in counts:
        yield [name, count, count / (tally.judged or 1)]


def _by_facet(voice: Voice, judged: Sequence[Fact], facet: str) -> Iterator[list[Cell]]:
    groups = defaultdict(list)
    for fact in judged:
        groups[fact.facets.get(facet) or voice.say("workbook.not_given")].append(fact)
    for name, facts in sorted(groups.items(), key=lambda group: -len(group[1])):
        sentiments, faults = Counter(fact.sentiment for fact in facts), _faults(facts)
        shares = [sentiments[sentiment] / len(facts) for sentiment in Sentiment]
        named = [voice.say("mark.count", name=voice.name(fault), count=n) for fault, n in faults.most_common(_NAMED)]
        yield [
            name,
            len(facts),
            *shares,
            sum(Attribute.SAFETY in fact.complaints for fact in facts),
            voice.series(named),
        ]


def _by_fault(voice: Voice, judged: Sequence[Fact]) -> Iterator[list[Cell]]:
    sizes, products = Counter(fact.product for fact in judged), defaultdict[Fault, Counter[str]](Counter)
    for fact in judged:
        for fault in fact.faults if fact.product else ():
            products[fault][fact.product or ""] += 1
    for fault, count in _faults(judged).most_common():
        most_hit = [cell for name, hit in products[fault].most_common(1) for cell in (name, hit / sizes[name])]
        yield [voice.name(fault), voice.name(fault.attribute), count, count / len(judged), *most_hit]


def _faults(facts: Sequence[Fact]) -> Counter[Fault]:
    return Counter(fault for fact in facts for fault in sorted(fact.faults))
