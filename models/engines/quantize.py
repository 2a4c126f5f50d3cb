"""A linear layer in the graph: in fp32, or as 8-bit products that stay close to it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from models.engines.engine import Floats
from models.engines.graph import Value

# Without VNNI, two products of 8-bit numbers are summed in 16 bits. Larger weights would overflow them, silently.
LARGEST_WEIGHT = 64
_ONE_SIDED_ZERO = 37  # of 255 steps, enough for GELU's lowest value, -0.17, beside a peak of 1


class Scaling(Enum):
    """How a layer's input is fitted to 8 bits. In every case each token has a scale of its own."""

    PLAIN = auto()
    SMOOTHED = auto()  # after a layer norm a few features dwarf the rest (SmoothQuant)
    ONE_SIDED = auto()  # after the activation no value is far below zero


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
    product = inputs.apply("ms.FusedMatMul", weight, transB=1)
    return product + bias if bias.any() else product


def quantized_linear(inputs: Value, weight: Floats, bias: Floats, scaling: Scaling, usual: InputRange) -> Value:
    """No token's result depends on another's: it is scaled alone, and sums of whole numbers are exact."""
    mean = usual.mean
    if scaling is Scaling.SMOOTHED:
        # The input is centred, and half of each feature's size is moved into the weights.
        reach = np.maximum(usual.reach, max(float(np.median(usual.reach)), 1e-6))
        factors = np.sqrt(np.maximum(np.abs(weight).max(0), 1e-6) / reach)
        inputs, weight, bias, mean = (inputs - mean) * factors, weight / factors, bias + weight @ mean, mean * 0
    scales = np.maximum(np.abs(weight).max(1), 1e-12) / LARGEST_WEIGHT
    steps = np.rint(weight / scales[:, None])
    bias = bias + weight @ mean - scales * (steps @ mean)  # so that the errors average zero

    if scaling is Scaling.ONE_SIDED:
        zero, peaks = _ONE_SIDED_ZERO, inputs.apply("ReduceMax", [-1]).apply("Max", 1.0)
    else:
        zero, peaks = 128, inputs.apply("Abs").apply("ReduceMax", [-1]).apply("Max", 1e-6)
    token_scales, zero_point = peaks / (255.0 - zero), np.array(zero, np.uint8)
    flat = token_scales.apply("Reshape", [-1])
    rounded = inputs.apply("QuantizeLinear", flat, inputs.graph.op("Expand", zero_point, flat.apply("Shape")), axis=1)
    weights = steps.astype(np.int8).T
    product = rounded.apply("ms.MatMulIntegerToFloat", weights, 1.0, scales, zero_point, np.zeros((), np.int8))
    return product.apply("Mul", token_scales).apply("Add", bias)
