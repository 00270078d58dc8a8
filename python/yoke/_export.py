"""A policy's equations for another library's tensors, and an ONNX graph of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arrays import Floats


class Layers:
    """A policy's weights as dense matrices, which all multiply from the right."""

    def __init__(self, fields: Mapping[str, Any], states: int) -> None:
        self.inputs: int = fields["inputs"]
        self.outputs: int = fields["outputs"]
        self.states = states
        self.depth = len(fields.get("layers", []))
        self.units: int = fields["layers"][-1] if self.depth else fields["hidden"]
        self.cell: str = fields["cell"] if self.units else "linear"
        names = ["mean", "scale", "readout_bias", "output_centre", "output_range"]
        names += [f"{part}_{k + 1}" for k in range(self.depth) for part in ("bias", "weights")]
        names += ["bias", "input_weights", "recurrent_weights"] if states else []
        self.weights: dict[str, Floats] = {
            name: np.array(fields[name], np.float32) for name in names if name in fields
        }
        self.weights["readout"] = np.array(fields["readout"], np.float32).T.copy()
        if self.cell == "sparse":
            sources, values = np.array(fields["sources"], int), np.array(fields["weights"])
            links = np.zeros((self.inputs + self.units, self.units), np.float32)
            used = sources >= 0
            np.add.at(links, (sources[used], np.nonzero(used)[1]), values[used])
            self.weights["input_weights"] = links[: self.inputs]
            self.weights["recurrent_weights"] = links[self.inputs :]

    def step(self, ops: Any, w: Mapping[str, Any], observation: Any, state: Any) -> tuple[Any, Any]:
        """Returns the action and the next state. `ops` has four of PyTorch's functions."""
        x = h = (observation - w["mean"]) * w["scale"]
        for k in range(1, self.depth + 1):
            h = ops.tanh(h @ w[f"weights_{k}"] + w[f"bias_{k}"])
        if self.states:
            h, state = self.recur(ops, w, x, state)
        features = x if self.cell == "linear" else ops.cat([x, h], -1)
        action = ops.clip(features @ w["readout"] + w["readout_bias"], -1.0, 1.0)
        if "output_range" in w:
            action = action * w["output_range"] + w["output_centre"]
        return action, state

    def recur(self, ops: Any, w: Mapping[str, Any], x: Any, state: Any) -> tuple[Any, Any]:
        def part(values: Any, number: int) -> Any:
            return values[..., number * self.units : (number + 1) * self.units]

        h = part(state, 0)
        driven, fed_back = x @ w["input_weights"] + w["bias"], h @ w["recurrent_weights"]
        total = driven + fed_back
        if self.cell == "lstm":
            admit, keep, show = (ops.sigmoid(part(total, gate)) for gate in (0, 1, 3))
            memory = keep * part(state, 1) + admit * ops.tanh(part(total, 2))
            h = show * ops.tanh(memory)
            return h, ops.cat([h, memory], -1)
        if self.cell == "gru":
            reset, update = (ops.sigmoid(part(total, gate)) for gate in (0, 1))
            fresh = ops.tanh(part(driven, 2) + reset * part(fed_back, 2))
            h = fresh + update * (h - fresh)
        else:
            h = ops.tanh(total)
        return h, h


class Graph:
    """Records the operations on its tensors as ONNX's nodes."""

    def __init__(self, onnx: Any) -> None:
        self.onnx = onnx
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, values: Any, name: str = "") -> "Tensor":
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(values), name))
        return Tensor(self, name)

    def node(self, kind: str, *inputs: "Tensor", name: str = "", **attributes: int) -> "Tensor":
        name = name or f"{kind.lower()}_{len(self.nodes)}"
        names = [tensor.name for tensor in inputs]
        self.nodes.append(self.onnx.helper.make_node(kind, names, [name], **attributes))
        return Tensor(self, name)

    def tanh(self, x: "Tensor") -> "Tensor":
        return self.node("Tanh", x)

    def sigmoid(self, x: "Tensor") -> "Tensor":
        return self.node("Sigmoid", x)

    def cat(self, parts: Sequence["Tensor"], axis: int) -> "Tensor":
        return self.node("Concat", *parts, axis=axis)

    def clip(self, x: "Tensor", low: float, high: float) -> "Tensor":
        return self.node("Clip", x, *(self.constant(np.float32(end)) for end in (low, high)))


class Tensor:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    def __add__(self, other: "Tensor") -> "Tensor":
        return self.graph.node("Add", self, other)

    def __sub__(self, other: "Tensor") -> "Tensor":
        return self.graph.node("Sub", self, other)

    def __mul__(self, other: "Tensor") -> "Tensor":
        return self.graph.node("Mul", self, other)

    def __matmul__(self, other: "Tensor") -> "Tensor":
        return self.graph.node("MatMul", self, other)

    def __getitem__(self, index: tuple[Any, slice]) -> "Tensor":
        start_stop_axis = ([index[1].start], [index[1].stop], [-1])
        return self.graph.node("Slice", self, *map(self.graph.constant, start_stop_axis))


def onnx_model(layers: Layers) -> Any:
    import onnx

    graph = Graph(onnx)
    weights = {name: graph.constant(values, name) for name, values in layers.weights.items()}
    action, state = layers.step(
        graph, weights, Tensor(graph, "observation"), Tensor(graph, "state")
    )
    graph.node("Identity", action, name="action")
    ports = [{"observation": layers.inputs}, {"action": layers.outputs}]
    if layers.states:
        graph.node("Identity", state, name="next_state")
        ports[0]["state"] = ports[1]["next_state"] = layers.states
    helper = onnx.helper
    inputs, outputs = (
        [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", width])
            for name, width in side.items()
        ]
        for side in ports
    )
    # An old version of the format, which every runtime of recent years reads.
    return helper.make_model(
        helper.make_graph(graph.nodes, "policy", inputs, outputs, graph.constants),
        producer_name="yoke",
        ir_version=7,
        opset_imports=[helper.make_opsetid("", 13)],
    )
