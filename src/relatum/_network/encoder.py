"""Running the encoder."""

from collections.abc import Callable

from relatum._core.arrays import Floats
from relatum._network.subwords import Window

Encoder = Callable[[Window], Floats]
"""From a window to a (words, width) array."""


class OnnxEncoder:
    def __init__(self, graph: bytes, threads: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # errors reach the caller as exceptions
        # The graph comes fused. The optimiser would only put SkipLayerNormalization back, which is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Idle threads that spin would take the cores from the NumPy work between windows.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def __call__(self, window: Window) -> Floats:
        # One unpadded window a call: dynamic int8 has one scale per tensor, so batch neighbours
        # and padding would change the result.
        (pieces,) = self._session.run(None, {"ids": window.ids[None], "cases": window.cases[None]})
        vectors: Floats = pieces[0, window.first_pieces]
        return vectors
