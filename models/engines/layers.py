"""The network of `models.networks` as ONNX operators. Nothing is padded, so nothing is masked."""

from collections.abc import Mapping

import numpy as np

from models.card import SENTIMENTS, TAGS, Shape
from models.engines.graph import Value
from models.engines.quantize import InputRange, Scaling, exact_linear, quantized_linear
from models.engines.weights import Weights
from models.errors import ModelError

_TOKENS = [1]  # the axis: every value has the shape (1, tokens, features)
_ACTIVATIONS = {"gelu": "ms.Gelu", "gelu_new": "ms.FastGelu", "gelu_pytorch_tanh": "ms.FastGelu", "relu": "Relu"}


class Layers:
    """With `ranges`, the large linear layers are quantized. Without, all are fp32 and their inputs are noted."""

    def __init__(self, weights: Weights, ranges: Mapping[str, InputRange] | None = None) -> None:
        self.watched: dict[str, Value] = {}
        self._weights, self._config, self._ranges = weights, weights.config, ranges
        if self._config.hidden_act not in _ACTIVATIONS:
            raise ModelError(f"The base model's activation, {self._config.hidden_act}, cannot be run on a CPU.")

    def embeddings(self, ids: Value) -> Value:
        graph, name = ids.graph, "encoder.embeddings"
        words, positions, types = (
            self._weights[f"{name}.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        placed = graph.op("Slice", positions + types[0], [0], ids.apply("Shape", start=1))
        return self._norm(graph.op("Gather", words, ids) + placed, f"{name}.LayerNorm", self._config.layer_norm_eps)

    def block(self, states: Value, lengths: Value, number: int) -> Value:
        """`states` holds windows of these `lengths` end to end. Only attention needs to tell them apart."""
        name, config = f"encoder.encoder.layer.{number}", self._config
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        projected = self._linear(states, *projections, scaling=Scaling.SMOOTHED)
        attended = projected.map_pieces(lengths, self._attention)
        states += self._linear(attended, f"{name}.attention.output.dense", scaling=Scaling.PLAIN)
        states = self._norm(states, f"{name}.attention.output.LayerNorm", config.layer_norm_eps)
        widened = self._linear(states, f"{name}.intermediate.dense", scaling=Scaling.SMOOTHED)
        activated = widened.apply(_ACTIVATIONS[config.hidden_act])
        states += self._linear(activated, f"{name}.output.dense", scaling=Scaling.ONE_SIDED)
        return self._norm(states, f"{name}.output.LayerNorm", config.layer_norm_eps)

    def _attention(self, projected: Value) -> Value:
        parts = projected.split(*[self._config.hidden_size] * 3)
        return projected.graph.op("ms.MultiHeadAttention", *parts, num_heads=self._config.num_attention_heads)

    def top_heads(self, states: Value, shape: Shape) -> dict[str, Value]:
        """The logits, by their names in `Scores`. The layers that give them are small, and stay exact."""
        presence, per_token = self._tagger(states, "tagger")
        sentence = self._norm(self._slstm(states, shape.steps), "norm")
        sentiment = self._linear(sentence.apply("Concat", presence.apply("Sigmoid"), axis=-1), "classifier")
        per_window = {"sentiment": sentiment, "presence": presence}
        if shape.faults:
            hidden = self._linear(states, "fault_head.hidden", scaling=Scaling.SMOOTHED).apply("ms.Gelu")
            per_window["faults"] = self._linear(hidden, "fault_head.output").apply("ReduceLogSumExp", _TOKENS)
        return _squeezed(per_token, per_window)

    def exit_head(self, states: Value) -> dict[str, Value]:
        hidden = self._linear(states, "exit_head.hidden", scaling=Scaling.SMOOTHED).apply("ms.Gelu")
        presence, per_token = self._tagger(hidden, "exit_head.tagger")
        pooled = hidden.apply("ReduceMean", _TOKENS).apply("Concat", hidden.apply("ReduceMax", _TOKENS), axis=-1)
        sentiment, gate = self._linear(pooled, "exit_head.classifier").split(len(SENTIMENTS), 1)
        return _squeezed(per_token, {"sentiment": sentiment, "presence": presence, "gate": gate})

    def _tagger(self, states: Value, name: str) -> tuple[Value, dict[str, Value]]:
        inside, cue, edges = self._linear(states, name).split(len(TAGS), len(TAGS), 2)
        return (inside + cue).apply("ReduceMax", _TOKENS), {"inside": inside, "edges": edges}

    def _slstm(self, states: Value, steps: int) -> Value:
        """Follows `SentenceStateLSTM.forward`, which has the paper's equation numbers."""
        graph, initial = states.graph, self._weights["slstm.initial"][None, None]
        size = initial.size
        from_input = self._linear(states, "slstm.word_from_input", scaling=Scaling.SMOOTHED)
        cells = graph.op("ConstantOfShape", states.apply("Shape", end=2).apply("Concat", [size], axis=0))
        words, sentence, sentence_cell = cells + initial, graph.value(initial), graph.value(np.zeros_like(initial))
        for step in range(1, steps + 1):
            updated = self._update_sentence(words, cells, sentence, sentence_cell, size)
            if step < steps:
                window = graph.op("Concat", *_with_neighbours(words), axis=-1)
                gates = self._linear(window, "slstm.word_from_window", scaling=Scaling.PLAIN, use=step) + from_input
                gates += self._linear(sentence, "slstm.word_from_sentence")
                mixing, output, update = gates.split(5 * size, size, size)
                shares = mixing.apply("Sigmoid").apply("Exp").split(*[size] * 5)
                sources = [update.apply("Tanh"), *_with_neighbours(cells), sentence_cell]
                mixed = [share * source for share, source in zip(shares, sources, strict=True)]
                cells = graph.op("Sum", *mixed) / graph.op("Sum", *shares)
                words = output.apply("Sigmoid") * cells.apply("Tanh")
            sentence, sentence_cell = updated
        return sentence

    def _update_sentence(
        self, words: Value, cells: Value, sentence: Value, sentence_cell: Value, size: int
    ) -> tuple[Value, Value]:
        average = words.apply("ReduceMean", _TOKENS)
        keep, take, output = self._linear(sentence, "slstm.sentence_from_sentence").split(size, size, size)
        keep_by_average, output_by_average = self._linear(average, "slstm.sentence_from_average").split(size, size)
        kept = (keep + keep_by_average).apply("Sigmoid").apply("Exp")
        taken = (take + self._linear(words, "slstm.sentence_from_word")).apply("Sigmoid").apply("Exp")
        total = kept * sentence_cell + (taken * cells).apply("ReduceSum", _TOKENS)
        sentence_cell = total / (kept + taken.apply("ReduceSum", _TOKENS))
        return (output + output_by_average).apply("Sigmoid") * sentence_cell.apply("Tanh"), sentence_cell

    def _linear(self, inputs: Value, *layers: str, scaling: Scaling | None = None, use: int = 0) -> Value:
        """`use` tells apart the places where one layer is applied, since their inputs differ."""
        weight, bias = self._weights.linear(*layers)
        key = f"input of {layers[0]} {use}"
        if scaling and self._ranges:
            return quantized_linear(inputs, weight, bias, scaling, self._ranges[key])
        if scaling:
            self.watched[key] = inputs
        return exact_linear(inputs, weight, bias)

    def _norm(self, inputs: Value, name: str, epsilon: float = 1e-5) -> Value:
        scale, shift = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return inputs.apply("LayerNormalization", scale, shift, epsilon=epsilon)


def _squeezed(per_token: dict[str, Value], per_window: dict[str, Value]) -> dict[str, Value]:
    """Without the axes that have a length of one."""
    squeezed = {name: value.apply("Squeeze", [0]) for name, value in per_token.items()}
    return squeezed | {name: value.apply("Squeeze", [0, 1]) for name, value in per_window.items()}


def _with_neighbours(states: Value) -> tuple[Value, Value, Value]:
    """A negative pad cuts, so each of these shifts the tokens by one and brings in a zero."""
    return states.apply("Pad", [0, 1, 0, 0, -1, 0]), states, states.apply("Pad", [0, -1, 0, 0, 1, 0])
