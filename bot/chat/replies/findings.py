"""The lines that a batch's answer and a summary share."""

from bot.chat.replies.rates import percents
from bot.chat.replies.review import praise_name, short_name
from bot.chat.replies.voice import Voice, lines, numbered
from bot.insights.findings import Findings, Heading
from bot.insights.rates import FEWEST_FOR_SHARES
from bot.insights.significance import Difference, Outcome
from bot.insights.tally import Tally
from lexicons.labels import Fault, Sentiment

_LONGEST_QUOTE = 20
_PRAISES = 2
_FAULTS = 2
_DOUBTS = 5
_ARROWS = {Outcome.HIGHER: "↑", Outcome.LOWER: "↓"}


def shares(voice: Voice, tally: Tally) -> str:
    """The share of each sentiment. A handful of reviews is counted, since 33% of three says more than is known."""
    if tally.judged < FEWEST_FOR_SHARES:
        parts = [voice.say("mark.count", name=voice.name(name), count=tally.sentiments[name]) for name in Sentiment]
    else:
        parts = [f"{voice.name(name)} {share}%" for name, share in tally.percentages().items()]
    return " · ".join(parts)


def unsafe(voice: Voice, findings: Findings) -> str:
    """The gravest safety complaint, and the reviews that may hold one."""
    found, doubts, gravest = findings.unsafe, findings.maybe_unsafe, None
    if found and found.example:
        is_from_use = found.faults == ((Fault.SKIN_REACTION, found.count),)
        about = voice.say("review.product_safety") if is_from_use else voice.name(found.attribute)
        quote = voice.quote(found.example.quote, _LONGEST_QUOTE)
        gravest = voice.say(
            "summary.unsafe", count=_count(voice, found, about), quote=quote, number=found.example.number
        )
    numbers = numbered(doubts[:_DOUBTS]) + "…" * (len(doubts) > _DOUBTS)
    return lines(gravest, voice.say("summary.maybe_unsafe", count=len(doubts), numbers=numbers) if doubts else None)


def complaint(
    voice: Voice, place: int, found: Heading, change: Difference | None = None, cause: tuple[str, str] | None = None
) -> str:
    """One leading complaint. `cause` says where it gathers and who can fix that, in place of the product."""
    count = _count(voice, found, voice.name(found.attribute)) + (f" · {compared(voice, change)}" if change else "")
    where, who = cause or (_product(voice, found), voice.say(f"owner.{found.attribute}"))
    quote = voice.quote(found.example.quote, _LONGEST_QUOTE) if found.example else ""
    details = f"{' · '.join(filter(None, (where, quote)))} → {who}"
    text = f"{place}. {count}\n    {details}"
    return text.replace("· 「", "·「").replace("」 ", "」").replace("） ", "）")  # these brackets bring their own space


def compared(voice: Voice, change: Difference) -> str:
    """A rate against the one before: 占 12%，之前 5% ↑"""
    share, before = percents(change.rate, change.reference)
    return voice.say("summary.rate", share=share, before=before, arrow=arrow(change))


def arrow(change: Difference) -> str:
    return _ARROWS.get(change.outcome, "")


def praised(voice: Voice, tally: Tally, most: int = _PRAISES) -> str | None:
    leading = tally.praises.most_common(most)
    praises = [voice.say("mark.count", name=praise_name(voice, attribute), count=n) for attribute, n in leading]
    return voice.say("summary.praised", praises=voice.series(praises)) if praises else None


def _count(voice: Voice, found: Heading, name: str) -> str:
    """新鲜度 18 条（腐烂坏果 14、发霉 2）, or 分量 5 条（不足秤） where all have that one fault."""
    is_one = [count for _, count in found.faults] == [found.count]
    faults = voice.series([voice.name(fault) + ("" if is_one else f" {n}") for fault, n in found.faults[:_FAULTS]])
    count = voice.say("mark.count", name=name, count=found.count)
    return voice.say("summary.with_faults", count=count, faults=faults) if faults else count


def _product(voice: Voice, found: Heading) -> str | None:
    if found.product is None:
        return None
    name, count = found.product
    is_most = 2 * count > found.count
    if name is None:
        return voice.say("summary.mostly_no_product") if is_most else None
    return voice.say("summary.mostly" if is_most else "summary.most_hit", product=short_name(name), count=count)
