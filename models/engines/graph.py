"""A small builder of ONNX graphs, in which a network reads like ordinary arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_MICROSOFT = "com.microsoft"  # ONNX Runtime's own operators
_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
_PAGE = 4_096

_type_of = helper.np_dtype_to_tensor_dtype


@dataclass(frozen=True, slots=True)
class Value:
    """A tensor that the graph will compute."""

    graph: "Graph"
    name: str

    def __add__(self, other: "Operand") -> "Value":
        return self.graph.op("Add", self, other)

    def __sub__(self, other: "Operand") -> "Value":
        return self.graph.op("Sub", self, other)

    def __mul__(self, other: "Operand") -> "Value":
        return self.graph.op("Mul", self, other)

    def __truediv__(self, other: "Operand") -> "Value":
        return self.graph.op("Div", self, other)

    def apply(self, operator: str, *operands: "Operand", **attributes: Any) -> "Value":
        return self.graph.op(operator, self, *operands, **attributes)

    def split(self, *sizes: int) -> list["Value"]:
        """Along the last axis."""
        return self.graph.ops(len(sizes), "Split", self, list(sizes), axis=-1)

    def map_pieces(self, lengths: "Value", function: Callable[["Value"], "Value"]) -> "Value":
        """Cut the second axis into pieces of these lengths, apply `function` to each, and join the results."""
        body = Graph(self.graph.constants, prefix=f"{self.name}_")
        body.output(
            {f"{self.name}_result": function(body.input(f"{self.name}_piece", np.float32, 1, "length", "width"))}
        )
        results = self.apply("SplitToSequence", lengths, axis=1).apply("SequenceMap", body=body.proto)
        return results.apply("ConcatFromSequence", axis=1)


Operand = Value | NDArray[Any] | float | list[int]


class Graph:
    """Large constants go to a file as they come, so that a whole network is never held in memory."""

    def __init__(self, constants: BinaryIO, prefix: str = "") -> None:
        """`prefix` keeps the names in a graph within another apart from those outside."""
        self.proto = onnx.GraphProto(name="tingke")
        self.constants = constants
        self._prefix = prefix

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> Value:
        self.proto.input.append(helper.make_tensor_value_info(name, _type_of(np.dtype(dtype)), shape))
        return Value(self, name)

    def output(self, values: Mapping[str, Value]) -> None:
        for name, value in values.items():
            self.proto.node.append(helper.make_node("Identity", [value.name], [name]))
            self.proto.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        return self.ops(1, operator, *operands, **attributes)[0]

    def ops(self, count: int, operator: str, *operands: Operand, **attributes: Any) -> list[Value]:
        """An operator with `count` results. `ms.` before its name takes it from ONNX Runtime's own."""
        inputs = [self.value(operand).name for operand in operands]
        outputs = [f"{self._prefix}{operator}_{len(self.proto.node)}_{place}" for place in range(count)]
        domain = _MICROSOFT if operator.startswith("ms.") else ""
        node = helper.make_node(operator.removeprefix("ms."), inputs, outputs, outputs[0], domain=domain, **attributes)
        self.proto.node.append(node)
        return [Value(self, name) for name in outputs]

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        dtype = np.float32 if isinstance(operand, float) else np.int64 if isinstance(operand, list) else None
        array, name = np.asarray(operand, dtype), f"{self._prefix}constant_{len(self.proto.initializer)}"
        small = array.nbytes < 16 * _PAGE
        self.proto.initializer.append(numpy_helper.from_array(array, name) if small else self._write(array, name))
        return Value(self, name)

    def _write(self, array: NDArray[Any], name: str) -> onnx.TensorProto:
        offset = self.constants.seek(-self.constants.tell() % _PAGE, 1)  # aligned, so that it can be mapped
        self.constants.write(np.ascontiguousarray(array).data)
        tensor = onnx.TensorProto(
            name=name, dims=array.shape, data_type=_type_of(array.dtype), data_location=onnx.TensorProto.EXTERNAL
        )
        place = {"location": Path(self.constants.name).name, "offset": offset, "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        return tensor


@contextmanager
def writing_graph(path: Path) -> Iterator[Graph]:
    with path.with_suffix(".data").open("wb") as constants:
        yield (graph := Graph(constants))
    path.write_bytes(helper.make_model(graph.proto, opset_imports=_OPSETS, ir_version=9).SerializeToString())
