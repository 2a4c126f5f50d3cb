"""A labelled review."""

from dataclasses import dataclass

from lexicons.labels import Opinion, Sentiment


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    sentiment: Sentiment
    opinions: tuple[Opinion, ...] | None = None  # None where nobody labelled them; empty where there are none
    faults_labelled: bool = False  # a complaint that lists no fault then has none
