"""From a torch function to an int8 ONNX graph."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic


def export(model: Any, forward: Callable[..., Any], inputs: dict[str, Any], path: Path, opset: int = 17) -> None:
    """The first two axes of each whole-number or three-dimensional input may vary."""

    class Graph(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *values: Any) -> Any:
            return forward(*values)

    torch.onnx.export(
        Graph().eval(),
        tuple(inputs.values()),
        str(path),
        input_names=list(inputs),
        output_names=["output"],
        dynamic_axes={
            name: {0: "batch", 1: "length" if value.dim() == 2 else f"{name}_length"}
            for name, value in inputs.items()
            if value.dim() < 4
        },
        opset_version=opset,
        dynamo=False,
    )


def quantise(path: Path, operators: list[str] | None = None) -> None:
    # Seven-bit weights: with eight, sums overflow on processors without VNNI.
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(path, path, operators, per_channel=True, reduce_range=True, extra_options=options)
