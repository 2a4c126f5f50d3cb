"""A trained model is a folder: this card, the weights and the dictionary."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, PositiveFloat

from lexicons.files import write_whole
from lexicons.labels import Attribute, Fault, Polarity, Sentiment
from models.errors import ModelError

if TYPE_CHECKING:
    from models.engines.engine import Floats

FORMAT = 2
SHIPPED = Path(__file__).parent / "shipped"
DEFAULT_BASE = "google-bert/bert-base-chinese"

CARD_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
DICTIONARY_FILE = "dictionary.json"
MODEL_FILES = (WEIGHTS_FILE, DICTIONARY_FILE, CARD_FILE)  # a folder is a model once the last is there

# The order of the network's outputs, and so part of the format.
SENTIMENTS = tuple(Sentiment)
TAGS = tuple((attribute, polarity) for polarity in Polarity for attribute in Attribute)
SAFETY_TAG = TAGS.index((Attribute.SAFETY, Polarity.COMPLAINT))
COMPLAINT_TAGS = [tag for tag, (_, polarity) in enumerate(TAGS) if polarity is Polarity.COMPLAINT]

MAX_EXIT_COMPLAINT = -1.0  # a logit, or a chance of 27%


class Shape(BaseModel):
    """All that is needed to build the network before its weights are loaded."""

    model_config = ConfigDict(frozen=True)

    base: str = DEFAULT_BASE
    blocks: int = 10  # the base's lowest; its top blocks serve its pre-training task more than ours
    adapted: int = 7  # the highest of those; a block left as it is trains in half the time
    rank: int = 32
    state_size: int = 200
    steps: int = 3
    attributes: tuple[Attribute, ...] = tuple(Attribute)  # the tagger's outputs: complaints of each, then praise
    faults: tuple[Fault, ...] = ()  # the fault head's outputs, in order; a model without any has no such head
    exit_block: int | None = None  # the early-exit head reads the output of this many blocks
    head_size: int = 384  # of the hidden layer in each of those two heads


class ExitRule(BaseModel):
    """When the early-exit head answers for a window, so that the upper blocks need not run."""

    model_config = ConfigDict(frozen=True)

    min_gate: float  # a logit: the window is positive and holds no complaint
    max_safety: float  # a logit: it holds a safety complaint

    def allows(self, gate: float, presence: "Floats") -> bool:
        """Whether the early-exit head's outputs may stand.

        A complaint that it sees is left to the upper blocks. Only they can tell whether it is denied, or about
        another shop, and only they name faults.
        """
        sees_none = presence[COMPLAINT_TAGS].max() < MAX_EXIT_COMPLAINT and presence[SAFETY_TAG] < self.max_safety
        return bool(gate > self.min_gate and sees_none)


class Card(BaseModel):
    """The contents of model.json: the network's shape and labels, and what was calibrated on dev."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    shape: Shape
    sentiments: tuple[Sentiment, ...] = SENTIMENTS  # those seen in training; no other is ever answered
    tags_opinions: bool = True  # false where training had no opinion labels: rules find them instead
    temperature: PositiveFloat = 1.0
    biases: dict[Sentiment, float] = {}
    ratio_threshold: float = 1.2
    complaint_thresholds: dict[Attribute, float] = {}
    fault_threshold: float = 0.5
    maybe_unsafe_threshold: float | None = None  # the chance of a safety complaint above which a person should look
    exit_rule: ExitRule | None = None  # without one, every window runs through all blocks

    def threshold(self, attribute: Attribute, polarity: Polarity) -> float:
        return self.complaint_thresholds.get(attribute, 0.5) if polarity is Polarity.COMPLAINT else 0.5

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / CARD_FILE).read_bytes())
            if fields["format"] > FORMAT:
                raise ModelError(f"The model in {folder} was made by a newer tingke. Upgrade tingke to use it.")
            _check_labels(fields["shape"], folder)
            return cls.model_validate(fields)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} holds no model made by `tingke train`: cannot read {CARD_FILE}.") from error

    def save(self, folder: Path) -> None:
        fields = self.model_dump_json(indent=2) + "\n"
        write_whole(folder / CARD_FILE, lambda draft: draft.write_text(fields, encoding="utf-8"))


def _check_labels(shape: dict[str, Any], folder: Path) -> None:
    """Refuse a model whose outputs would be read under the wrong names. Format 1 stated none, and had these."""
    attributes = shape.get("attributes", list(Attribute))
    if unknown := sorted({*attributes, *shape.get("faults", ())} - {*Attribute, *Fault}):
        raise ModelError(f"The model in {folder} has labels that this tingke does not know: {', '.join(unknown)}.")
    if attributes != list(Attribute):
        raise ModelError(f"The model in {folder} must list these attributes, in this order: {', '.join(Attribute)}.")
