"""The choices of one training run."""

from dataclasses import dataclass

GENTLE_RATE = 1e-4  # for a model that starts from another, and should not forget it


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 3
    batch_size: int = 16
    learning_rate: float = 4e-4
    gamma: float = 2.0  # of the focal loss; 0 is plain cross-entropy
    max_tokens: int = 160
    seed: int = 0
    dropout: float = 0.1  # the share of tokens, and of the encoder's units, that each step hides
