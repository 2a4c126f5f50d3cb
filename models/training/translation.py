"""Back-translation: a review, into another language and back, says the same in other words."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import transformers

from lexicons.files import write_whole
from models.errors import ModelError
from models.networks.hardware import best_device
from models.networks.network import quiet_transformers
from models.results import refusal
from models.training.examples import Example

_BATCH = 16
_LONGEST = 200  # characters; translation models drop whole clauses of a longer text


class _Translator:
    def __init__(self, name: str) -> None:
        quiet_transformers()
        try:
            self._model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(best_device())
            self._tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"Cannot load the translation model {name}: {cause} "
                "Name its folder, or set HF_ENDPOINT to a mirror of the model hub that you can reach."
            ) from error

    def __call__(self, texts: list[str]) -> list[str]:
        inputs = self._tokeniser(texts, padding=True, return_token_type_ids=False, return_tensors="pt")
        longest = min(3 * inputs["input_ids"].shape[1], 2 * _LONGEST)
        ids = self._model.generate(**inputs.to(best_device()), max_new_tokens=longest, num_beams=1, do_sample=False)
        return list(self._tokeniser.batch_decode(ids, skip_special_tokens=True))


def back_translated(
    examples: Sequence[Example], names: tuple[str, str], store: Path, progress: Callable[[int, int], None]
) -> list[Example]:
    """Return the new paraphrases, without opinions since quotes do not survive. `store` keeps finished batches."""
    out, back = map(_Translator, names)
    waiting = sorted(
        (one for one in dict.fromkeys(examples) if len(one.text) <= _LONGEST), key=lambda one: len(one.text)
    )
    paraphrases: dict[str, Example] = {}
    store.mkdir(exist_ok=True)
    for start in range(0, len(waiting), _BATCH):
        batch = waiting[start : start + _BATCH]
        texts = [example.text for example in batch]
        saved = store / hashlib.sha256(repr((names, texts)).encode()).hexdigest()
        if not saved.exists():
            write_whole(saved, partial(Path.write_text, data=json.dumps(back(out(texts))), encoding="utf-8"))
        for example, text in zip(batch, json.loads(saved.read_bytes()), strict=True):
            if text != example.text and not refusal(text):
                paraphrases.setdefault(text, Example(text, example.sentiment))
        progress(start + len(batch), len(waiting))
    return list(paraphrases.values())
