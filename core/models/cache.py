"""Converted models, kept once for all of a user's bots."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from filelock import FileLock
from platformdirs import user_cache_path

import data
from core.errors import AskwellError

Task = Literal["embed", "read", "rank", "compare", "tag", "look", "hear", "write", "speak"]

_CONVERSION = 1  # raise it when a converter's output changes


def cache_folder() -> Path:
    return Path(os.environ.get("ASKWELL_CACHE") or user_cache_path("askwell"))


@cache
def revision(name: str) -> str | None:
    """Pinned for the default models, so that a change on the hub cannot undo the calibration."""
    return tomllib.loads((data.FOLDER / "model_revisions.toml").read_text(encoding="utf-8")).get(name)


def model_folder(name: str, task: Task) -> Path:
    digest = hashlib.sha256(f"{name} {task} {_CONVERSION}{revision(name) or ''}".encode()).hexdigest()[:10]
    return cache_folder() / "models" / f"{Path(name).name}-{digest}"


def converted(name: str, task: Task) -> Path:
    """The folder that holds `name` (a hub name or a folder) ready to run; fetched and converted on first use."""
    folder = model_folder(name, task)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _convert(name, task, folder)
    return folder


def _convert(name: str, task: Task, folder: Path) -> None:
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    # A child process, so that torch's gigabyte is given back. Standard output belongs to `ask --jsonl`.
    command = [sys.executable, "-P", "-m", "core.models.conversion", name, task, str(unfinished)]
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, check=False).returncode:
        shutil.rmtree(unfinished)
        raise AskwellError(f"The model {name} could not be prepared. Check its name and the connection, and try again.")
    unfinished.rename(folder)
