"""What was worked out from a long column is kept on disk, so that it is done again only when that column changes."""

import hashlib
import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from core.packed import Texts
from core.text.packs import languages

Made = TypeVar("Made")
_WORTH_KEEPING = 5000  # different texts
_KEPT_UNUSED_SECONDS = 24 * 60 * 60  # another process, or an audience that has not asked yet, may still want it


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    def get(self, make: Callable[..., Made], texts: Texts, *details: Any) -> Made:
        if not self._folder or len(texts) < _WORTH_KEEPING:
            return make(texts, *details)
        digest = hashlib.blake2b(
            repr((version("askwell"), languages(), make.__name__, details)).encode(), digest_size=16
        )
        digest.update(texts.data)
        digest.update(texts.bounds.tobytes())
        file = self._folder / digest.hexdigest()
        with suppress(OSError, EOFError, pickle.UnpicklingError), file.open("rb") as stored:
            file.touch()
            return pickle.load(stored)
        made = make(texts, *details)
        with suppress(OSError):  # a full disk costs only time
            self._folder.mkdir(exist_ok=True)
            with (unfinished := file.with_name(uuid4().hex)).open("wb") as stored:
                pickle.dump(made, stored, pickle.HIGHEST_PROTOCOL)
            unfinished.replace(file)
        return made

    def drop_unused(self) -> None:
        for file in self._folder.glob("*") if self._folder else ():
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_UNUSED_SECONDS:
                    file.unlink()
