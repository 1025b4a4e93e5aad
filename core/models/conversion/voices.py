"""Piper's voices are ONNX graphs already."""

import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download

from core.models.cache import revision

_COLLECTION = "rhasspy/piper-voices"


def fetch_voice(name: str, folder: Path) -> None:
    """`name` is a file, or one of the collection's, such as en_US-ljspeech-medium."""
    for suffix in ("", ".json"):
        if Path(name).is_file():
            source = name + suffix
        else:
            locale, speaker, quality = name.split("-")
            path = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx{suffix}"
            source = hf_hub_download(_COLLECTION, path, revision=revision(_COLLECTION))
        shutil.copyfile(source, folder / f"voice.onnx{suffix}")
