"""How large a run is: as the papers had it, or small enough for two processor cores."""

from dataclasses import dataclass

from benchmarks.papers.rows import DICT_BERT, IMPROVED_BERT
from models.card import Shape
from models.training.recipe import Recipe


@dataclass(frozen=True, slots=True)
class Size:
    shape: Shape
    recipe: Recipe
    whole: bool = False  # every weight learns, and no two rows share an encoder


_FEW_BLOCKS, _ALL_BLOCKS = Shape(blocks=9, adapted=3), Shape(blocks=12)

SMALL = {
    DICT_BERT: Size(_FEW_BLOCKS, Recipe(epochs=2, batch_size=16, learning_rate=8e-4, max_tokens=128)),
    IMPROVED_BERT: Size(_FEW_BLOCKS, Recipe(epochs=1, batch_size=16, learning_rate=8e-4, max_tokens=64)),
}
# max_tokens leaves out [CLS] and [SEP]. Our copy of Dict-BERT lacks its learning rate; this is BERT's usual one.
PAPER = {
    DICT_BERT: Size(_ALL_BLOCKS, Recipe(epochs=5, batch_size=16, learning_rate=2e-5, max_tokens=254), whole=True),
    IMPROVED_BERT: Size(_ALL_BLOCKS, Recipe(epochs=30, batch_size=64, learning_rate=1e-4, max_tokens=126), whole=True),
}
HEAD_RECIPE = Recipe(epochs=2, batch_size=32, learning_rate=1e-3)  # on a shared encoder's states
TEXTCNN_RECIPE = Recipe(epochs=6, batch_size=32, learning_rate=2e-3)
