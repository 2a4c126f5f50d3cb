"""Where and how an analyser runs."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Runtime:
    device: str  # "cpu", or the card's name
    precision: str  # "int8", "float16" or "float32"
    warning: str = ""  # for the operator: why this is slower than the machine allows

    def __str__(self) -> str:
        return f"{self.device} in {self.precision}"
