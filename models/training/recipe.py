"""The choices of one training run."""

from dataclasses import dataclass

from models.tokens import WINDOW


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 3
    batch_size: int = 32
    learning_rate: float = 5e-4
    gamma: float = 2.0  # of the focal loss; 0 is plain cross-entropy
    max_tokens: int = WINDOW
    seed: int = 0
