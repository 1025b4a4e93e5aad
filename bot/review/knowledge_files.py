"""Changing knowledge/ on an operator's behalf, without ever leaving it."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from core.errors import AskwellError

_UNSAFE = re.compile(r"^[.~]|[\x00-\x1f\\:]|[~ ]$")


def inside(folder: Path, path: str) -> Path:
    """A link may itself be replaced or deleted, but is never followed out of the folder."""
    parts = path.split("/")
    if any(not part or _UNSAFE.search(part) or len(part.encode()) > 240 for part in parts):
        raise AskwellError(f"{path!r} cannot be a file's name here.")
    location = folder.joinpath(*parts)
    if not location.parent.resolve().is_relative_to(folder.resolve()):
        raise AskwellError(f"{path} is behind a link that leads out of knowledge/.")
    return location


def write(location: Path, content: BinaryIO) -> None:
    """The indexer never sees half a file."""
    unfinished = location.with_name(f".{uuid4().hex}")
    try:
        location.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                shutil.copyfileobj(content, file)
            unfinished.replace(location)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise AskwellError(f"{location.name} cannot be saved: {error.strerror}.") from None


@contextmanager
def scratch_copy(name: str, content: BinaryIO) -> Iterator[Path]:
    """For a reader, which wants a path. The content can be read again afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        write(copy := inside(Path(folder), name), content)
        content.seek(0)
        yield copy


def move_to_top(folder: Path, files: Sequence[Path]) -> str:
    """A file with its annotation. Returns the first one's new path."""
    for file in files:
        if file.is_symlink():
            raise AskwellError(f"{file.name} is a link, and is seen by those who see the file that it leads to.")
        if inside(folder, file.name).exists():
            raise AskwellError(f"There is already a {file.name} at the top of the knowledge. Replace that one instead.")
    for file in files:
        file.rename(folder / file.name)
    return files[0].name


def remove(folder: Path, path: str) -> None:
    try:
        inside(folder, path).unlink()
    except OSError as error:
        raise AskwellError(f"{path} cannot be deleted: {error.strerror}.") from None
