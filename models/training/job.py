"""The inputs of one `tingke train` run, and the interface for its progress."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from models.card import Shape
from models.training.examples import Example
from models.training.preparation import Preparation
from models.training.recipe import Recipe


@dataclass(frozen=True, slots=True)
class Job:
    examples: Sequence[Example]
    folder: Path
    dev: Sequence[Example] | None = None
    start: Shape | Path = field(default_factory=Shape)  # a new network, or the folder of a model to go on from
    recipe: Recipe = field(default_factory=Recipe)
    preparation: Preparation = field(default_factory=Preparation)
    overwrite: bool = False


class ProgressReporter(Protocol):
    def note(self, line: str) -> None: ...

    def advance(self, stage: str, done: int, total: int, loss: float | None = None) -> None: ...
