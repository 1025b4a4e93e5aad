"""Text to speech, by Piper. It is under the GPL, and so an extra."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from core.models.lazy import Model


def can_speak() -> bool:
    return find_spec("piper") is not None


class Speaker(Model[Any]):
    task = "speak"

    def _open(self, folder: Path) -> Any:
        from piper import PiperVoice

        return PiperVoice.load(folder / "voice.onnx")

    def voice_note(self, text: str) -> bytes:
        from core.media.audio import encode_voice_note

        voice = self.load()
        with self._budget.long_turn(self.role):
            sentences = [chunk.audio_float_array for chunk in voice.synthesize(text)]
        return encode_voice_note(np.concatenate(sentences, dtype=np.float32), voice.config.sample_rate)
