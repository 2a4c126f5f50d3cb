"""A forwarded conversation, read as reviews."""

from collections.abc import Sequence
from itertools import groupby
from zoneinfo import ZoneInfo

from bot.intake.reading import Draft, Reading, RecordLine


def read_record(lines: Sequence[RecordLine], zone: ZoneInfo, *, merchant: str) -> Reading:
    turns = groupby((line for line in lines if line.text), key=lambda line: line.speaker)
    drafts = [Draft("\n".join(line.text or "" for line in turn)) for speaker, turn in turns if speaker != merchant]
    return Reading(tuple(drafts), skipped=sum(line.text is None for line in lines))
