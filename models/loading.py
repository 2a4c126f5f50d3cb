"""Builds the cascade from a model's folder."""

import ctypes
import logging
import os
import platform
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexicons.segmenting import SegmenterName
from models.card import DICTIONARY_FILE, MODEL_FILES, SHIPPED, WEIGHTS_FILE, Card
from models.errors import ModelError
from models.fingerprints import analyser_code, digest, sample_of_base

if TYPE_CHECKING:
    from models.cascade import Cascade

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelSource:
    """Where the analyser's parts are. Naming them loads nothing."""

    folder: Path = SHIPPED
    base_folder: Path | None = None
    segmenter: SegmenterName = SegmenterName.RJIEBA
    pkuseg_folder: Path | None = None
    threads: int | None = None

    def load(self, *, exact: bool = False) -> "Cascade":
        """Load the analyser. `exact` runs all blocks in torch at fp32, which the fast engines are measured against."""
        from lexicons.dictionary import Dictionary, Scorer
        from models.base import locate_base
        from models.cascade import Cascade
        from models.engines.choose import exact_engine, fastest_engine
        from models.tokens import Tokeniser

        card = Card.load(self.folder)
        base = locate_base(card.shape.base, self.base_folder)
        network = digest(sample_of_base(base), card.shape.model_dump_json(), self._read(WEIGHTS_FILE))
        model = digest(*map(self._read, MODEL_FILES))
        threads = self.threads or usable_cores()
        engine = exact_engine(self.folder, base) if exact else fastest_engine(self.folder, base, network, threads)
        _return_freed_memory()
        dictionary = Scorer(Dictionary.load(self.folder / DICTIONARY_FILE), self.segmenter, self.pkuseg_folder)
        _return_freed_memory()
        settings = (engine.runtime.device, engine.runtime.precision, exact, self.segmenter, self.pkuseg_folder)
        fingerprint = digest(model, network, repr(settings), analyser_code())
        cascade = Cascade(f"dict-bert-{model[:8]}", fingerprint, card, Tokeniser(base), engine, dictionary)
        cascade.analyse(["先热一下身"])  # the first run is slow
        log.info("Loaded %s on %s.", cascade.name, cascade.runtime)
        return cascade

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise ModelError(f"The model in {self.folder} is not whole: cannot read {name}.") from error


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _return_freed_memory() -> None:
    """Hand freed memory back to the system. Compiling, and parsing pkuseg's model, leave much that glibc would keep."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
