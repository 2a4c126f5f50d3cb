"""The lines that a batch's answer and a summary share."""

from bot.chat.replies.review import praise_name, short_name
from bot.chat.replies.voice import Voice
from bot.insights.findings import Complaint, Findings
from bot.insights.tally import Tally
from bot.insights.trends import FEWEST_FOR_A_TREND
from lexicons.labels import Sentiment

_LONGEST_QUOTE = 20
_PRAISES = 2


def shares(voice: Voice, tally: Tally) -> str:
    """A handful of reviews is counted, since 33% of three says more than is known."""
    if tally.judged < FEWEST_FOR_A_TREND:
        parts = [voice.say("mark.count", name=voice.name(name), count=tally.sentiments[name]) for name in Sentiment]
    else:
        parts = [f"{voice.name(name)} {share}%" for name, share in tally.percentages().items()]
    return " · ".join(parts)


def unsafe(voice: Voice, findings: Findings) -> str | None:
    if findings.unsafe is None:
        return None
    example = findings.unsafe.example
    quote = voice.quote(example.quote, _LONGEST_QUOTE)
    return voice.say("summary.unsafe", count=findings.unsafe.count, quote=quote, number=example.number)


def complaint(voice: Voice, place: int, found: Complaint, change: int = 0) -> str:
    count = voice.say("mark.count", name=voice.name(found.attribute), count=found.count)
    parts = (
        f"{place}. {count} {arrow(change)}".rstrip(),
        _product(voice, found),
        voice.quote(found.example.quote, _LONGEST_QUOTE),
    )
    line = f"{' · '.join(filter(None, parts))} → {voice.say(f'owner.{found.attribute}')}"
    return line.replace(" 「", "「").replace("」 ", "」")  # these brackets bring their own space


def praised(voice: Voice, tally: Tally) -> str | None:
    leading = tally.praises.most_common(_PRAISES)
    praises = [voice.say("mark.count", name=praise_name(voice, attribute), count=n) for attribute, n in leading]
    return voice.say("summary.praised", praises=voice.series(praises)) if praises else None


def arrow(change: int) -> str:
    return f"{'↑' if change > 0 else '↓'}{abs(change)}" if change else ""


def _product(voice: Voice, found: Complaint) -> str | None:
    if found.product is None:
        return None
    name, count = found.product
    is_most = 2 * count > found.count
    if name is None:
        return voice.say("summary.mostly_no_product") if is_most else None
    return voice.say("summary.mostly" if is_most else "summary.most_hit", product=short_name(name), count=count)
