"""A linear layer in the graph: in fp32, or as 8-bit products that stay close to it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from models.engines.engine import Floats
from models.engines.graph import Operand, Value

# Without VNNI, two products of 8-bit numbers are summed in 16 bits. Larger weights would overflow them, silently.
LARGEST_WEIGHT = 64
_HEADROOM = 1.1  # over the largest value that calibration saw
_ONE_SIDED_ZERO = 37  # of 255 steps, enough for GELU's lowest value, -0.17, beside a peak of 1


class Scaling(Enum):
    """How a layer's input is fitted to 8 bits."""

    PLAIN = auto()  # each token has a scale of its own
    ONE_SIDED = auto()  # the same, after the activation, where no value is far below zero
    SMOOTHED = auto()  # after a layer norm: tokens are alike and share a fixed scale, but a few features dwarf the rest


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
    """No token's result depends on another's: no scale is taken from several, and sums of whole numbers are exact."""
    if scaling is Scaling.SMOOTHED:
        # The input is centred, and half of each feature's size is moved into the weights.
        reach = np.maximum(usual.reach, max(float(np.median(usual.reach)), 1e-6))
        factors = np.sqrt(np.maximum(np.abs(weight).max(0), 1e-6) / reach)
        scale, zero_point = _HEADROOM * float((reach * factors).max()) / 127, np.array(128, np.uint8)
        rounded = ((inputs - usual.mean) * factors).apply("QuantizeLinear", scale, zero_point)
        return _product(rounded, scale, zero_point, *_quantize(weight / factors), bias + weight @ usual.mean)

    if scaling is Scaling.ONE_SIDED:
        zero, peaks = _ONE_SIDED_ZERO, inputs.apply("ReduceMax", [-1]).apply("Max", 1.0)
    else:
        zero, peaks = 128, inputs.apply("Abs").apply("ReduceMax", [-1]).apply("Max", 1e-6)
    token_scales, zero_point = peaks / (255.0 - zero), np.array(zero, np.uint8)
    flat = token_scales.apply("Reshape", [-1])
    rounded = inputs.apply("QuantizeLinear", flat, inputs.graph.op("Expand", zero_point, flat.apply("Shape")), axis=1)
    steps, scales = _quantize(weight)
    bias = bias + weight @ usual.mean - scales * (steps @ usual.mean)  # so that the errors average zero
    return (_product(rounded, 1.0, zero_point, steps, scales) * token_scales).apply("Add", bias)


def _quantize(weight: Floats) -> tuple[Floats, Floats]:
    """Whole numbers, and a scale for each output."""
    scales = np.maximum(np.abs(weight).max(1), 1e-12) / LARGEST_WEIGHT
    return np.rint(weight / scales[:, None]), scales


def _product(rounded: Value, scale: float, zero_point: Operand, steps: Floats, scales: Floats, *bias: Floats) -> Value:
    weights, no_offset = steps.astype(np.int8).T, np.zeros((), np.int8)
    return rounded.apply("ms.MatMulIntegerToFloat", weights, scale, scales, zero_point, no_offset, *bias)
