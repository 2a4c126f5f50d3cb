"""A run's answers, and the folder that keeps them, so that no run is made twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from pydantic import BaseModel, ConfigDict

from lexicons.files import write_whole
from lexicons.labels import Sentiment
from models.errors import ModelError
from models.evaluation.metrics import accuracy

Metric = Callable[[Sequence[Sentiment], Sequence[Sentiment]], float]


class Answers(BaseModel):
    model_config = ConfigDict(frozen=True)

    labels: list[Sentiment]
    said: list[Sentiment]
    probabilities: list[dict[Sentiment, float]] = []  # a network's

    def score(self, metric: Metric) -> float:
        return metric(self.labels, self.said)


class Run(BaseModel):
    model_config = ConfigDict(frozen=True)

    dev: Answers
    test: Answers
    unseen: list[bool]  # for each test review: training did not hold its text
    chosen: str = ""  # the setting that dev chose


@dataclass(frozen=True, slots=True)
class Results:
    """The runs of one paper with one number of training reviews."""

    folder: Path

    def ensure(self, row: str, seed: int, make: Callable[[], Run]) -> Run:
        path = self.folder / f"{row}.{seed}.json"
        if not path.exists():
            started = monotonic()
            run = make()
            _keep(path, run.model_dump_json())
            print(
                f"{row}, seed {seed}: {monotonic() - started:.0f} s, dev accuracy {run.dev.score(accuracy):.3f}",
                flush=True,
            )
        return Run.model_validate_json(path.read_bytes())

    def runs(self, row: str) -> list[Run]:
        """One for each seed that has finished."""
        paths = (path for path in self.folder.glob("*.json") if path.stem.rpartition(".")[0] == row)
        return [Run.model_validate_json(path.read_bytes()) for path in sorted(paths)]

    def insist_on(self, name: str, settings: object) -> None:
        """Rows made with other settings would pass for this run's."""
        path = self.folder / f"{name}.txt"
        if not path.exists():
            _keep(path, repr(settings))
        if (earlier := path.read_text(encoding="utf-8")) != repr(settings):
            raise ModelError(f"{self.folder} holds runs made with another {name}: {earlier}. Choose another --work.")


def _keep(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, lambda draft: draft.write_text(text, encoding="utf-8"))
