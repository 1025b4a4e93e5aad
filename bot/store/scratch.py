"""Files that have no name while they hold users' data, so that a killed process leaves nothing of them."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from bot.store.database import Database

_JOURNAL_FLAGS, _NO_WRITE_AHEAD_LOG = 18, b"\1\1"  # in SQLite's header. A write-ahead log is found by the file's name


@contextmanager
def scratch_database(folder: Path, content: IO[bytes] | None = None) -> Iterator[tuple[Database, IO[bytes]]]:
    """The database, and its file to read from once nothing more is written."""
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=".askwell-")
    try:
        with open(descriptor, "r+b", buffering=0) as file, closing(sqlite3.connect(name)) as connection:  # noqa: PTH123
            with suppress(PermissionError):  # Windows deletes no open file
                Path(name).unlink()
            if content:
                shutil.copyfileobj(content, file)
                file.seek(_JOURNAL_FLAGS)
                file.write(_NO_WRITE_AHEAD_LOG)
                file.seek(0)
            with closing(Database(connection)) as database:
                yield database, file
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def appearing_whole(target: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It takes the target's place once it is written and on the disk."""
    unfinished = target.with_name(f".{target.name}.unfinished")
    unfinished.unlink(missing_ok=True)
    try:
        descriptor = os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    except (AttributeError, OSError):  # only Linux can give a nameless file a name, and not on every file system
        descriptor = None
    try:
        with open(descriptor, "w+b") if descriptor else tempfile.TemporaryFile(dir=target.parent) as file:  # noqa: PTH123
            yield file
            file.flush()
            if descriptor:
                os.fsync(descriptor)
                os.link(f"/proc/self/fd/{descriptor}", unfinished, src_dir_fd=descriptor)  # linkat, which follows it
            else:
                _copy(file, unfinished)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _copy(file: IO[bytes], target: Path) -> None:
    target.touch(0o600)
    file.seek(0)
    with target.open("wb") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        os.fsync(copy.fileno())
