"""An encoder that is stored whole, as an ONNX graph, and runs on the CPU."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relatum._core.errors import ModelError, OptionError
from relatum._network.encoder import Encoder, Encoding
from relatum._network.subwords import Window


@dataclass(frozen=True)
class OnnxGraph:
    content: bytes

    def start(self, threads: int, device: str, base: str | None) -> Encoder:
        if device != "cpu" or base is not None:
            raise OptionError("--device and --base are for --model large; this model runs whole, on the CPU")
        return _OnnxEncoder(self.content, threads)


class _OnnxEncoder:
    def __init__(self, graph: bytes, threads: int) -> None:
        # onnxruntime reports to Microsoft unless this is set when it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for Windows, whose older tracing ignores the variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # errors reach the caller as exceptions
        # The graph comes fused. The optimiser would only put SkipLayerNormalization back, which is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Idle threads that spin would take the cores from the NumPy work between windows.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime has no narrower base class
            raise ModelError(
                f"the model's encoder cannot be started: {' '.join(str(error).split())}"
            ) from error

    def __call__(self, windows: Sequence[Window]) -> list[Encoding]:
        # One unpadded window a call: dynamic int8 has one scale per tensor, so batch neighbours
        # and padding would change the result.
        return [self._encode(window) for window in windows]

    def _encode(self, window: Window) -> Encoding:
        (subwords,) = self._session.run(None, {"ids": window.ids[None], "cases": window.cases[None]})
        vectors = subwords[0, window.first_subwords[window.context :]]
        return Encoding(vectors, np.empty((len(vectors), 0, 0), dtype=np.float32))
