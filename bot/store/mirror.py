"""knowledge/ reaches workers on other machines through the database."""

import json
import logging
from collections.abc import Collection
from pathlib import Path

from filelock import FileLock
from sqlalchemy import delete
from sqlmodel import col, select

from bot.store.database import Database
from bot.store.tables import Mark, SharedFile
from core import limits
from core.scope import scope_of
from retrieval.folder import files_in

log = logging.getLogger(__name__)

_PUBLISHED = "knowledge published"


def publish(database: Database, folder: Path, restricted: Collection[str]) -> None:
    found, shared = files_in(folder, restricted), _stamps(database)
    for path in shared.keys() - found.keys():
        with database.write() as session:
            session.exec(delete(SharedFile).where(col(SharedFile.path) == path))
    for path, file in found.items():
        if shared.get(path) != file.stamp:
            row = SharedFile(path=path, stamp=file.stamp, scope=file.scope, data=_content(file.location))
            with database.write() as session:
                session.exec(delete(SharedFile).where(col(SharedFile.path) == path))
                session.add(row)
    if not is_published(database):
        with database.write() as session:
            session.merge(Mark(name=_PUBLISHED, value=""))


def is_published(database: Database) -> bool:
    with database.read() as session:
        return session.get(Mark, _PUBLISHED) is not None


def fetch(database: Database, folder: Path, restricted: Collection[str]) -> None:
    """Make the folder what was published. Workers on one machine share it."""
    for name in ("", *restricted):
        (folder / name).mkdir(parents=True, exist_ok=True)
    record, unfinished = folder / ".stamps.json", folder / ".unfinished"
    with FileLock(folder / ".lock"):
        held = json.loads(record.read_bytes()) if record.exists() else {}
        wanted = {path: f"{stamp} {scope_of(path, restricted)}" for path, stamp in _stamps(database).items()}
        if held == wanted:
            return
        for path in files_in(folder, ()).keys() - wanted.keys():
            (folder / path).unlink()
        for path in (path for path, stamp in wanted.items() if held.get(path) != stamp):
            with database.read() as session:
                file = session.get(SharedFile, path)
            if file and file.scope == scope_of(path, restricted):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(file.data)
                unfinished.replace(folder / path)
            elif file:
                (folder / path).unlink(missing_ok=True)
                log.error("%s is left out: this worker and `serve` disagree on whether it is restricted", path)
        unfinished.write_text(json.dumps(wanted), encoding="utf-8")
        unfinished.replace(record)


def _stamps(database: Database) -> dict[str, str]:
    with database.read() as session:
        return dict(session.exec(select(SharedFile.path, SharedFile.stamp)).all())


def _content(path: Path) -> bytes:
    """Empty for a file that `serve` cannot index either, and has reported."""
    try:
        return path.read_bytes() if path.stat().st_size <= limits.FILE_BYTES else b""
    except OSError:
        return b""
