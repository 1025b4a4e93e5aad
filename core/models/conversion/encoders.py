"""Models of BERT's kind."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from onnxruntime.transformers.optimizer import optimize_model

from core.models.conversion.graphs import export, quantise


def convert_embedder(source: str, folder: Path) -> None:
    _convert(transformers.AutoModel, source, folder, lambda output: output[0])


def convert_classifier(source: str, folder: Path) -> None:
    _convert(transformers.AutoModelForSequenceClassification, source, folder, lambda output: output[0])


def convert_comparer(source: str, folder: Path) -> None:
    """Only its vocabulary is made small: multilingual DeBERTa loses much of its judgement with eight-bit layers."""
    _convert(transformers.AutoModelForSequenceClassification, source, folder, lambda output: output[0], ["Gather"])


def convert_tagger(source: str, folder: Path) -> None:
    _convert(transformers.AutoModelForTokenClassification, source, folder, lambda output: output[0])


def convert_reader(source: str, folder: Path) -> None:
    _convert(transformers.AutoModelForQuestionAnswering, source, folder, lambda output: torch.stack(output[:2], -1))


def _convert(
    loader: Any, source: str, folder: Path, result: Callable[[Any], Any], quantised: list[str] | None = None
) -> None:
    # ONNX Runtime recognises and fuses only the plain form of attention.
    model = loader.from_pretrained(source, attn_implementation="eager", dtype=torch.float32)

    def forward(ids: Any, mask: Any, types: Any) -> Any:
        segments = {"token_type_ids": types} if getattr(model.config, "type_vocab_size", 0) > 1 else {}
        return result(model(input_ids=ids, attention_mask=mask, **segments))

    ids = torch.full((2, 9), 5)
    mask = torch.ones_like(ids)
    mask[1, 5:] = 0  # or tracing drops the mask, and attention is not fused
    graph = folder / "model.onnx"
    export(model, forward, {"ids": ids, "mask": mask, "types": torch.zeros_like(ids)}, graph)
    optimize_model(str(graph), "bert", opt_level=0).save_model_to_file(str(graph))
    quantise(graph, quantised)
    model.config.to_json_file(folder / "config.json")
