"""What every engine does."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from models.runtime import Runtime
from models.tokens import Window

Floats = NDArray[np.float32]


class Scores(NamedTuple):
    """The network's logits for one window, as models.networks.network.Outputs describes them."""

    sentiment: Floats
    presence: Floats
    inside: Floats
    edges: Floats
    faults: Floats  # empty where the model has no fault head, or the window took the early exit


class Engine(Protocol):
    @property
    def runtime(self) -> Runtime: ...

    def run(self, windows: Sequence[Window]) -> list[Scores]: ...
