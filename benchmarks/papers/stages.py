"""What each stage runs. A run whose answers are in the work folder is skipped."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.papers.dictionaries import HowNet, Lexicon
from benchmarks.papers.results import Metric, Results
from benchmarks.papers.rows import CASCADED, HEADS, RATIOS, Model, Words, cascade_row, dictionary_row, trained_row
from benchmarks.papers.sizes import Size
from benchmarks.papers.splits import Splits, read_splits
from models.base import locate_base
from models.evaluation.metrics import accuracy, macro_f1

if TYPE_CHECKING:
    from benchmarks.papers.neural import Networks


@dataclass(frozen=True)
class Experiment:
    data: Path
    reviews: int
    size: Size
    results: Results
    balanced: bool = False

    def dictionary(self, seed: int, hownet: HowNet) -> None:
        for words in Words:
            lexicon = Lexicon(words, hownet, self._splits(seed, draw=seed), self.results, draw=seed)
            for factors in product((False, True), repeat=2):
                self.results.ensure(dictionary_row(words, *factors), seed, partial(lexicon.alone, *factors))

    def cascade(self, seed: int, hownet: HowNet) -> None:
        splits = self._splits(seed)
        lexicons = {words: Lexicon(words, hownet, splits, self.results) for words in CASCADED}
        for lexicon in lexicons.values():
            lexicon.scorer.score("")  # a fault in the word lists should not wait for the training to end
        networks = self._networks(accuracy)
        self.results.insist_on("size", self.size)
        bert = self.results.ensure(Model.BERT, seed, partial(networks.tuned, Model.BERT, splits, seed))
        for (words, lexicon), ratio in product(lexicons.items(), (*RATIOS, None)):
            self.results.ensure(cascade_row(words, ratio), seed, partial(lexicon.behind, bert, ratio))

    def baselines(self, seed: int) -> None:
        from benchmarks.papers.baselines import CLASSIC, Classic, snownlp

        classic = Classic(self._splits(seed, draw=seed))
        for model in CLASSIC:
            self.results.ensure(trained_row(model, self.balanced), seed, partial(classic.run, model))
        self.results.ensure(Model.SNOWNLP, 0, partial(snownlp, self._splits(0)))

    def textcnn(self, seed: int) -> None:
        make = partial(self._three_way.textcnn, self._splits(seed, draw=seed), seed)
        self.results.ensure(trained_row(Model.TEXTCNN, self.balanced), seed, make)

    def heads(self, seed: int) -> None:
        """Balanced data is tried with the two ends of the paper's table only."""
        networks = self._three_way
        self.results.insist_on("size", self.size)
        if not self.size.whole:
            networks.share_encoder(read_splits(self.data, self.reviews, 0))
        learn = networks.tuned if self.size.whole else networks.on_shared_encoder
        for model in (Model.BERT, Model.SLSTM) if self.balanced else HEADS:
            self.results.ensure(
                trained_row(model, self.balanced), seed, partial(learn, model, self._splits(seed), seed)
            )

    def _splits(self, seed: int, draw: int = 0) -> Splits:
        splits = read_splits(self.data, self.reviews, draw)
        return splits.balanced(seed) if self.balanced else splits

    @cached_property
    def _three_way(self) -> "Networks":
        return self._networks(macro_f1)

    def _networks(self, metric: Metric) -> "Networks":
        from benchmarks.papers.neural import Networks  # torch takes seconds to import
        from models.networks.hardware import keep_freed_memory

        locate_base(self.size.shape.base)  # a mistyped name must not claim the work folder
        self.results.insist_on("input", (self.size.shape.base, self.size.recipe.max_tokens))
        keep_freed_memory()
        return Networks(self.size, self.results, metric)
