"""What OCR finds in a picture. These cross Redis as JSON, and importing them loads no model."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, slots=True)
class Page:
    width: int
    height: int
    lines: tuple[Line, ...]


class PictureFault(StrEnum):
    CORRUPT = "corrupt"
    TOO_MANY_PIXELS = "too_many_pixels"


class BadPicture(Exception):
    def __init__(self, fault: PictureFault) -> None:
        super().__init__(fault)
        self.fault = fault
