"""The encoder as an int8 ONNX graph, and back again.

The graph is laid out here instead of traced. That way it uses onnxruntime's fused operators, and its
weights keep their PyTorch names, so training can start again from a shipped model.
"""

import json
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import BertConfig, BertModel

from relatum._core.arrays import Floats, Ints
from relatum._training.bert.quantise import quantise_rows

_FUSED = "com.microsoft"
_MATRIX_LIMIT = 63
"""Seven bits. With eight, sums of products saturate on x86 processors that lack VNNI."""
_WORDS = "embeddings.word_embeddings.weight"
_ARCHITECTURE = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
)


def export_graph(bert: BertModel, cases: torch.Tensor) -> bytes:
    """A graph from `ids` and `cases`, both (1, subwords), to (1, subwords, width) vectors."""
    config = bert.config
    if config.hidden_act != "gelu":
        raise ValueError(f"cannot export an encoder with the activation {config.hidden_act!r}")
    weights = {name: value.cpu().numpy() for name, value in bert.state_dict().items()}
    graph = _Graph(weights | {"cases": cases.detach().cpu().numpy()}, config.layer_norm_eps)
    hidden = graph.embeddings()
    head_size = config.hidden_size // config.num_attention_heads
    for layer in range(config.num_hidden_layers):
        hidden = graph.layer(f"encoder.layer.{layer}", hidden, head_size)
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "encoder",
            [
                helper.make_tensor_value_info(name, TensorProto.INT64, [1, "subwords"])
                for name in ("ids", "cases")
            ],
            [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, "subwords", config.hidden_size])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    helper.set_model_props(model, {"bert": json.dumps({key: getattr(config, key) for key in _ARCHITECTURE})})
    return bytes(model.SerializeToString())


def import_graph(graph: bytes) -> tuple[BertModel, torch.Tensor]:
    """The encoder that was exported, and its embeddings of letter case."""
    model = onnx.load_from_string(graph)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}

    def restored(name: str) -> torch.Tensor:
        values = stored[f"bert.{name}"] * stored.get(f"scales.{name}", np.float32(1))
        return torch.tensor(values.T if f"scales.{name}" in stored and name != _WORDS else values)

    config = BertConfig(**json.loads(model.metadata_props[0].value))
    bert = BertModel(config, add_pooling_layer=False)
    # A pruned layer is narrower than its configuration says.
    for name, module in list(bert.named_modules()):
        if isinstance(module, torch.nn.Linear):
            bert.set_submodule(name, torch.nn.Linear(*stored[f"bert.{name}.weight"].shape))
    bert.load_state_dict({name: restored(name) for name in bert.state_dict()})
    return bert, restored("cases")


class _Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: Mapping[str, Floats], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        integers, scales = quantise_rows(self._weights[_WORDS], limit=127)
        rows = self._node("Gather", self._constant(f"bert.{_WORDS}", integers), "ids")
        row_scales = self._node("Gather", self._constant(f"scales.{_WORDS}", scales[:, None]), "ids")
        zero = self._constant("zero", np.array([0]))
        positions = self._weight("embeddings.position_embeddings.weight")
        total = self._node("Mul", self._node("Cast", rows, to=TensorProto.FLOAT), row_scales)
        for term in (
            self._node("Gather", self._weight("cases"), "cases"),
            self._node("Gather", self._weight("embeddings.token_type_embeddings.weight"), zero),
            self._node("Slice", positions, zero, self._node("Shape", "ids", start=1)),
        ):
            total = self._node("Add", total, term)
        return self._normalised("embeddings", total)

    def layer(self, name: str, hidden: str, head_size: int) -> str:
        heads = len(self._weights[f"{name}.attention.self.query.bias"]) // head_size
        projections = (
            self._linear(f"{name}.attention.self.{part}", hidden) for part in ("query", "key", "value")
        )
        attended = self._node("MultiHeadAttention", *projections, domain=_FUSED, num_heads=heads)
        hidden = self._residual(f"{name}.attention.output", attended, hidden)
        # The tanh form is within 0.0005 of the exact one, far below the noise of int8.
        expanded = self._node("FastGelu", self._linear(f"{name}.intermediate.dense", hidden), domain=_FUSED)
        return self._residual(f"{name}.output", expanded, hidden)

    def _residual(self, name: str, update: str, hidden: str) -> str:
        # On a CPU these two nodes take a fifth of the time of the fused SkipLayerNormalization.
        return self._normalised(name, self._node("Add", self._linear(f"{name}.dense", update), hidden))

    def _linear(self, name: str, inputs: str) -> str:
        integers, scales = quantise_rows(self._weights[f"{name}.weight"], _MATRIX_LIMIT)
        matrix = (
            self._constant(f"bert.{name}.weight", integers.T),
            self._constant(f"scales.{name}.weight", scales),
        )
        return self._node(
            "DynamicQuantizeMatMul", inputs, *matrix, "", self._weight(f"{name}.bias"), domain=_FUSED
        )

    def _normalised(self, name: str, inputs: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", inputs, scale, bias, epsilon=self._epsilon)

    def _weight(self, name: str) -> str:
        return self._constant(f"bert.{name}", self._weights[name])

    def _constant(self, name: str, values: Floats | Ints) -> str:
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def _node(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        output = f"{operator}_{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [output], domain=domain)
        node.attribute.extend(helper.make_attribute(*attribute) for attribute in attributes.items())
        self.nodes.append(node)
        return output
