"""A linear layer in the graph: in fp32, or as 8-bit products that stay close to it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from models.engines.engine import Floats
from models.engines.graph import Value

# Without VNNI, two products of 8-bit numbers are summed in 16 bits. Larger weights would overflow them, silently.
LARGEST_WEIGHT = 64


class Scaling(Enum):
    """How a layer's input is fitted to 8 bits. The runtime gives all of it one scale."""

    PLAIN = auto()
    SMOOTHED = auto()  # after a layer norm a few features dwarf the rest (SmoothQuant)
    PER_TOKEN = auto()  # after the activation a few tokens dwarf the rest


@dataclass(frozen=True, slots=True)
class InputRange:
    """What a layer was given on the calibration sentences, for each feature."""

    mean: Floats
    reach: Floats  # the greatest distance from the mean

    @classmethod
    def of(cls, tokens: Floats) -> "InputRange":
        mean = tokens.mean(0)
        return cls(mean, np.abs(tokens - mean).max(0))


def exact_linear(inputs: Value, weight: Floats, bias: Floats) -> Value:
    return inputs.apply("ms.FusedMatMul", weight, transB=1) + bias


def quantized_linear(inputs: Value, weight: Floats, bias: Floats, scaling: Scaling, usual: InputRange) -> Value:
    if scaling is Scaling.SMOOTHED:
        # The input is centred, and half of each feature's size is moved into the weights.
        reach = np.maximum(usual.reach, max(float(np.median(usual.reach)), 1e-6))
        factors = np.sqrt(np.maximum(np.abs(weight).max(0), 1e-6) / reach)
        steps, scales = _quantize(weight / factors)
        return _product((inputs - usual.mean) * factors, steps, scales, bias + weight @ usual.mean)
    steps, scales = _quantize(weight)
    bias = bias + weight @ usual.mean - scales * (steps @ usual.mean)  # so that the errors average zero
    if scaling is Scaling.PLAIN:
        return _product(inputs, steps, scales, bias)
    peaks = inputs.apply("ReduceMax", [-1]).apply("Max", 1.0)
    return _product(inputs / peaks, steps, scales) * peaks + bias


def _quantize(weight: Floats) -> tuple[Floats, Floats]:
    """Whole numbers, and a scale for each output."""
    scales = np.maximum(np.abs(weight).max(1), 1e-12) / LARGEST_WEIGHT
    return np.rint(weight / scales[:, None]), scales


def _product(inputs: Value, steps: Floats, scales: Floats, *bias: Floats) -> Value:
    return inputs.apply("ms.DynamicQuantizeMatMul", steps.astype(np.int8).T, scales, np.zeros((), np.int8), *bias)
