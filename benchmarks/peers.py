"""What one would run without tingke: the whole base with a three-way head. Untrained, it costs the same."""

import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import onnxruntime
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

from models.networks.hardware import best_device
from models.networks.network import quiet_transformers

Classify = Callable[[list[str]], object]

_INPUTS = ["input_ids", "attention_mask"]


def stock_pipeline(base: Path) -> dict[str, Classify]:
    device = best_device()
    classifier, tokenizer = _plain_bert(base, "sdpa")
    pipeline = transformers.pipeline("text-classification", classifier, tokenizer=tokenizer, device=device)
    card = torch.cuda.get_device_name() if device.type == "cuda" else "the CPU"
    return {f"stock pipeline on {card}, batches of 32": partial(pipeline, batch_size=32, truncation=True)}


def onnx_int8(base: Path, threads: int) -> dict[str, Classify]:
    """Set up in the usual way; with less padding and no core waiting for another; and without a slow fusion too."""
    classifier, tokenizer = _plain_bert(base, "eager")
    graph = _compiled(classifier)

    def sorted_batches(size: int, side_by_side: int, *disabled: str) -> Classify:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads // side_by_side
        session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=set(disabled)
        )

        def classify(texts: list[str]) -> object:
            texts = sorted(texts, key=len, reverse=True)
            batches = [
                tokenizer(texts[start : start + size], padding=True, truncation=True, return_tensors="np")
                for start in range(0, len(texts), size)
            ]
            with ThreadPoolExecutor(side_by_side) as cores:
                return list(cores.map(lambda batch: session.run(None, {key: batch[key] for key in _INPUTS}), batches))

        return classify

    return {
        "plain BERT, int8, sorted batches of 32": sorted_batches(32, 1),
        "plain BERT, int8, sorted batches of 4, one for each core": sorted_batches(4, threads),
        "plain BERT, int8, the same without SkipLayerNormalization": sorted_batches(4, threads, "SkipLayerNormFusion"),
    }


def _plain_bert(base: Path, attention: str) -> tuple[transformers.PreTrainedModel, transformers.BertTokenizer]:
    quiet_transformers()
    classifier = transformers.BertForSequenceClassification.from_pretrained(
        base, num_labels=3, attn_implementation=attention
    )
    return classifier.eval(), transformers.BertTokenizer.from_pretrained(base, do_lower_case=True, model_max_length=512)


def _compiled(classifier: transformers.PreTrainedModel) -> bytes:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact, rounded = Path(scratch, "float32.onnx"), Path(scratch, "int8.onnx")
        padded = torch.tensor([[1, 1, 1], [1, 1, 0]])  # or the trace would leave the mask out
        axes = {name: {0: "reviews", 1: "tokens"} for name in _INPUTS}
        torch.onnx.export(
            classifier, (padded, padded.clone()), exact, input_names=_INPUTS, dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(exact, rounded, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        return rounded.read_bytes()
