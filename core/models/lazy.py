"""A model is loaded when it is first used, and whoever must wait for its download is told."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from core.models.budget import Budget
from core.models.cache import Task, converted, model_folder

Loaded = TypeVar("Loaded")

_before_download: ContextVar[Callable[[], None]] = ContextVar("before_download", default=lambda: None)


@contextmanager
def announcing_downloads(announce: Callable[[], None]) -> Iterator[None]:
    token = _before_download.set(announce)
    try:
        yield
    finally:
        _before_download.reset(token)


class Model(ABC, Generic[Loaded]):
    task: ClassVar[Task]

    def __init__(self, name: str, budget: Budget) -> None:
        self.name = name
        self._budget = budget
        self._loading = threading.Lock()
        self._loaded: Loaded | None = None

    @property
    def role(self) -> str:
        return type(self).__name__.lower()

    @property
    def is_fetched(self) -> bool:
        return model_folder(self.name, self.task).exists()

    def fetch(self) -> None:
        converted(self.name, self.task)

    def check(self) -> None:
        """Open it, and let it go."""
        self._open(converted(self.name, self.task))

    def load(self) -> Loaded:
        if self._loaded is None and not self.is_fetched:
            _before_download.get()()
        with self._loading:
            if self._loaded is None:
                self._loaded = self._open(converted(self.name, self.task))
            return self._loaded

    @abstractmethod
    def _open(self, folder: Path) -> Loaded: ...


def onnx_session(graph: Path, threads: int, *, keep_memory: bool = True) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = keep_memory
    # Or one model's idle threads spin on the cores that the next model needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
