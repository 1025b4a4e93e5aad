from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from core.models.cache import model_folder
from core.models.lazy import Model, onnx_session

Floats = NDArray[np.float32]

_COLUMNS = {"ids": "ids", "mask": "attention_mask", "types": "type_ids"}


class Network(Model[tuple[Tokenizer, Any, list[str]]]):
    """A text encoder on ONNX Runtime."""

    max_tokens: ClassVar[int]
    _narrow: Any = None  # a session's threads are fixed, so a crowd needs a second one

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
        narrow = self._budget.is_crowded
        session = self._narrow_session() if narrow else session
        with self._budget.turn(self.role, narrow=narrow):
            return session.run(None, feed)[0]

    def _narrow_session(self) -> Any:
        with self._loading:
            self._narrow = self._narrow or onnx_session(model_folder(self.name, self.task) / "model.onnx", 1)
        return self._narrow
