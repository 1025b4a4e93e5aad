from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from core.models.lazy import Model, onnx_session

Floats = NDArray[np.float32]

_COLUMNS = {"ids": "ids", "mask": "attention_mask", "types": "type_ids"}


class Network(Model[tuple[Tokenizer, Any, list[str]]]):
    """A text encoder on ONNX Runtime."""

    max_tokens: ClassVar[int]

    def _open(self, folder: Path) -> tuple[Tokenizer, Any, list[str]]:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens)
        session = onnx_session(folder / "model.onnx", self._budget.threads)
        return tokenizer, session, [expected.name for expected in session.get_inputs()]

    def _run(self, text: str, pair: str | None = None) -> tuple[Encoding, Floats]:
        """One input at a time: int8 scales are shared across a batch, so batching would make results vary."""
        encoding = self.load()[0].encode(text, pair)
        return encoding, self._run_batch([encoding])[0]

    def _run_batch(self, encodings: Sequence[Encoding]) -> Floats:
        """Of inputs that are all the same length."""
        _, session, inputs = self.load()
        feed = {name: np.array([getattr(each, _COLUMNS[name]) for each in encodings], np.int64) for name in inputs}
        with self._budget.turn(self.role):
            return session.run(None, feed)[0]
