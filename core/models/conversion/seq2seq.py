"""Whisper and T5, which run on CTranslate2."""

from pathlib import Path

from ctranslate2.converters import TransformersConverter


def convert_seq2seq(source: str, folder: Path) -> None:
    TransformersConverter(source).convert(str(folder), quantization="int8", force=True)
