import threading
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from core.models.budget import Budget
from core.models.cache import Task, converted

Floats = NDArray[np.float32]

_COLUMNS = {"ids": "ids", "mask": "attention_mask", "types": "type_ids"}


class Network:
    """A transformer on ONNX Runtime, loaded on first use."""

    task: ClassVar[Task]
    max_tokens: ClassVar[int]

    def __init__(self, name: str, budget: Budget) -> None:
        self.name = name
        self._budget = budget
        self._loading = threading.Lock()
        self._loaded: tuple[Tokenizer, Any, list[str]] | None = None

    def load(self) -> tuple[Tokenizer, Any, list[str]]:
        with self._loading:
            if self._loaded is None:
                import onnxruntime

                folder = converted(self.name, self.task)
                tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
                tokenizer.no_padding()
                tokenizer.enable_truncation(self.max_tokens)
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = self._budget.threads
                options.log_severity_level = 3
                # Or one model's idle threads spin on the cores that the next model needs.
                options.add_session_config_entry("session.force_spinning_stop", "1")
                onnxruntime.disable_telemetry_events()
                session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
                self._loaded = tokenizer, session, [expected.name for expected in session.get_inputs()]
            return self._loaded

    def _run(self, text: str, pair: str | None = None) -> tuple[Encoding, Floats]:
        """One input at a time: int8 scales are shared across a batch, so batching would make results vary."""
        encoding = self.load()[0].encode(text, pair)
        return encoding, self._run_batch([encoding])[0]

    def _run_batch(self, encodings: Sequence[Encoding]) -> Floats:
        """Of inputs that are all the same length."""
        _, session, inputs = self.load()
        feed = {name: np.array([getattr(each, _COLUMNS[name]) for each in encodings], np.int64) for name in inputs}
        with self._budget.turn():
            return session.run(None, feed)[0]
