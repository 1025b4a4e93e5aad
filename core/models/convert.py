"""Run as a child process: fetch one model, and save it as an int8 ONNX graph beside its tokenizer."""

import logging
import sys
import warnings
from pathlib import Path
from typing import Any

from huggingface_hub import list_repo_files, snapshot_download
from rich.console import Console
from rich.progress import track


def fetch(name: str) -> str:
    if Path(name).is_dir():
        return name
    weights = "model.safetensors" if "model.safetensors" in list_repo_files(name) else "pytorch_model.bin"
    return snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.model", weights])


def export(source: str, task: str, folder: Path) -> None:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    loader = {
        "embed": transformers.AutoModel,
        "read": transformers.AutoModelForQuestionAnswering,
        "rank": transformers.AutoModelForSequenceClassification,
    }[task]
    # ONNX Runtime recognises and fuses only the plain form of attention.
    model = loader.from_pretrained(source, attn_implementation="eager")

    class Graph(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: Any, mask: Any, types: Any) -> Any:
            segments = {"token_type_ids": types} if getattr(model.config, "type_vocab_size", 0) > 1 else {}
            output = self.model(input_ids=ids, attention_mask=mask, **segments)
            return torch.stack([output.start_logits, output.end_logits], -1) if task == "read" else output[0]

    ids = torch.full((2, 9), 5)
    mask = torch.ones_like(ids)
    mask[1, 5:] = 0  # or tracing drops the mask, and attention is not fused
    names = ["ids", "mask", "types"]
    torch.onnx.export(
        Graph().eval(),
        (ids, mask, torch.zeros_like(ids)),
        str(folder / "model.onnx"),
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))


def fuse(graph: str) -> None:
    from onnxruntime.transformers.optimizer import optimize_model

    optimize_model(graph, "bert", opt_level=0).save_model_to_file(graph)


def quantise(graph: str) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    # Seven-bit weights: with eight, sums overflow on processors without VNNI.
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(graph, graph, per_channel=True, reduce_range=True, extra_options=options)


def main(name: str, task: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(f"Fetching {name} (once)", file=sys.stderr)
    source, graph = fetch(name), str(folder / "model.onnx")
    stages = [lambda: export(source, task, folder), lambda: fuse(graph), lambda: quantise(graph)]
    for stage in track(stages, "Converting", console=Console(stderr=True)):
        stage()


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # the parent says what to do; a library's traceback would bury that
        sys.exit(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}")
