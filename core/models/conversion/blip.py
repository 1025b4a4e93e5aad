"""BLIP as three graphs, so that a photo is encoded once for all the questions about it."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers

from core.models.conversion.graphs import export, quantise

_OPSET = 20  # the first with GELU as one operator


class _Attention(torch.autograd.Function):  # type: ignore[misc]
    """Exported as ONNX Runtime's fused operator. Tracing needs only the result's shape."""

    @staticmethod
    def forward(_context: Any, query: Any, _key: Any, _value: Any, _heads: int, _causal: int) -> Any:
        return query.clone()

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int, causal: int) -> Any:
        fused = graph.op(
            "com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads, unidirectional_i=causal
        )
        return fused.setType(query.type())


def convert_blip(source: str, folder: Path) -> None:
    model = transformers.BlipForQuestionAnswering.from_pretrained(source).eval()
    vision, text = model.config.vision_config, model.config.text_config
    encoder, decoder = model.text_encoder, model.text_decoder
    ids, pixels = torch.full((1, 7), 5), torch.zeros(1, 3, vision.image_size, vision.image_size)
    graphs: dict[str, Any] = {
        "photo": (model.vision_model, lambda pixels: _see(model.vision_model, pixels), {"pixels": pixels}),
        "question": (
            encoder,
            lambda ids, photo: _read(encoder, ids, photo, causal=False),
            {"ids": ids, "photo": torch.zeros(1, 11, vision.hidden_size)},
        ),
        "answer": (
            decoder,
            lambda ids, question: decoder.cls(_read(decoder.bert, ids, question, causal=True)[:, -1]),
            {"ids": ids, "question": torch.zeros(1, 11, text.hidden_size)},
        ),
    }
    for name, (part, forward, inputs) in graphs.items():
        export(part, forward, inputs, folder / f"{name}.onnx", _OPSET)
        quantise(folder / f"{name}.onnx", ["MatMul", "Gather"])
    images = json.loads((Path(source) / "preprocessor_config.json").read_text(encoding="utf-8"))
    facts = {"size": vision.image_size, "mean": images["image_mean"], "deviation": images["image_std"]}
    facts |= {"first_token": text.bos_token_id, "last_token": text.sep_token_id}
    (folder / "facts.json").write_text(json.dumps(facts), encoding="utf-8")


def _see(model: Any, pixels: Any) -> Any:
    states = model.embeddings(pixels)
    for layer in model.encoder.layers:
        attention = layer.self_attn
        query, key, value = attention.qkv(layer.layer_norm1(states)).split(attention.embed_dim, -1)
        states = states + attention.projection(_Attention.apply(query, key, value, attention.num_heads, 0))
        states = states + layer.mlp(layer.layer_norm2(states))
    return model.post_layernorm(states)


def _read(model: Any, ids: Any, context: Any, *, causal: bool) -> Any:
    states = model.embeddings(ids)
    for layer in model.encoder.layer:
        states = _attend(layer.attention, states, states, causal)
        states = _attend(layer.crossattention, states, context, False)
        states = layer.output(layer.intermediate(states), states)
    return states


def _attend(block: Any, states: Any, context: Any, causal: bool) -> Any:
    inner = block.self
    projected = inner.query(states), inner.key(context), inner.value(context)
    return block.output(_Attention.apply(*projected, inner.num_attention_heads, int(causal)), states)
