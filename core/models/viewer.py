"""Questions about what a photo shows, by BLIP."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tokenizers import Tokenizer

from core.models.lazy import Model, onnx_session
from core.models.network import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_QUESTION, _LONGEST_ANSWER = 40, 8


@dataclass(frozen=True)
class Sighting:
    answer: str
    chance: float  # the model's, of this very wording


@dataclass(frozen=True)
class _Blip:
    tokenizer: Tokenizer
    photo: Any
    question: Any
    answer: Any
    facts: dict[str, Any]


class Viewer(Model[_Blip]):
    task = "look"

    def _open(self, folder: Path) -> _Blip:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.enable_truncation(_LONGEST_QUESTION)
        photo, question, answer = (
            onnx_session(folder / f"{part}.onnx", self._budget.threads) for part in ("photo", "question", "answer")
        )
        return _Blip(tokenizer, photo, question, answer, json.loads((folder / "facts.json").read_bytes()))

    def features(self, image: "Image") -> Floats:
        blip = self.load()
        size, mean, deviation = (blip.facts[name] for name in ("size", "mean", "deviation"))
        pixels = (np.asarray(image.resize((size, size), reducing_gap=3)) / 255 - mean) / deviation
        with self._budget.long_turn(self.role):
            return blip.photo.run(None, {"pixels": pixels.transpose(2, 0, 1)[None].astype(np.float32)})[0]

    def ask(self, features: Floats, question: str) -> Sighting:
        blip = self.load()
        tokens, chance = [blip.facts["first_token"]], 1.0
        with self._budget.long_turn(self.role):
            ids = np.array([blip.tokenizer.encode(question).ids])
            understood = blip.question.run(None, {"ids": ids, "photo": features})[0]
            while len(tokens) <= _LONGEST_ANSWER and tokens[-1] != blip.facts["last_token"]:
                logits = blip.answer.run(None, {"ids": np.array([tokens]), "question": understood})[0][0]
                tokens.append(int(logits.argmax()))
                chance /= float(np.exp(logits - logits.max()).sum())
        return Sighting(blip.tokenizer.decode(tokens[1:]).replace(" : ", ":").replace(" - ", "-"), chance)
