"""The bot's files, and who may see them, reach workers on other machines through the database."""

import json
from collections.abc import Collection
from pathlib import Path

from filelock import FileLock
from sqlalchemy import delete
from sqlmodel import col, select

from bot.folder import BotFolder
from bot.store.database import Database
from bot.store.schema import Json, Mark, SharedFile
from core import limits
from core.scope import scope_of
from core.settings import Settings
from retrieval.folder import Found

# A worker must not admit other people than `serve` does, nor answer them differently.
SHARED_SETTINGS = {
    *"name language greeting examples contact min_confidence audience restricted operators_chat console_handoff".split()
}
_SETUP = "shared setup"


class Publisher:
    def __init__(self, database: Database, folder: BotFolder, settings: Settings) -> None:
        self._database, self._folder, self._restricted = database, folder, settings.restricted
        self._dialogue = folder.dialogue_files()  # as at the start, since that is when `serve` reads them
        stamps = {path: file.stamp for path, file in self._dialogue.items()}
        self._setup = {"settings": settings.model_dump(mode="json", include=SHARED_SETTINGS), "files": stamps}

    def publish(self) -> None:
        found, shared = self._folder.knowledge_files(self._restricted) | self._dialogue, _stamps(self._database)
        for path in shared.keys() - found.keys():
            self._replace(path, None)
        for path, file in found.items():
            if shared.get(path) != file.stamp:
                self._replace(path, file)
        if setup(self._database) != self._setup:
            with self._database.write() as session:
                session.merge(Mark(name=_SETUP, value=json.dumps(self._setup)))

    def _replace(self, path: str, file: Found | None) -> None:
        row = file and SharedFile(path=path, stamp=file.stamp, scope=file.scope, data=_content(file.location))
        with self._database.write() as session:
            session.exec(delete(SharedFile).where(col(SharedFile.path) == path))
            session.add_all([row] if row else [])


def setup(database: Database) -> Json | None:
    """What a worker reads once, and must start afresh for if it changes."""
    with database.read() as session:
        return json.loads(mark.value) if (mark := session.get(Mark, _SETUP)) else None


def fetch(database: Database, folder: BotFolder, restricted: Collection[str]) -> None:
    """Make the folder what was published. Workers on one machine share it."""
    for name in ("", *restricted):
        (folder.knowledge / name).mkdir(parents=True, exist_ok=True)
    record, unfinished = folder.state() / "stamps.json", folder.state() / "unfinished"
    with FileLock(folder.state() / "mirror.lock"):
        held = json.loads(record.read_bytes()) if record.exists() else {}
        wanted = _stamps(database, restricted)
        if held == wanted:
            return
        for path in (folder.knowledge_files() | folder.dialogue_files()).keys() - wanted.keys():
            (folder.path / path).unlink()
        for path in (path for path, stamp in wanted.items() if held.get(path) != stamp):
            with database.read() as session:
                file = session.get(SharedFile, path)
            if file and file.stamp == wanted[path]:
                (folder.path / path).parent.mkdir(parents=True, exist_ok=True)
                unfinished.write_bytes(file.data)
                unfinished.replace(folder.path / path)
        unfinished.write_text(json.dumps(wanted), encoding="utf-8")
        unfinished.replace(record)


def _stamps(database: Database, restricted: Collection[str] | None = None) -> dict[str, str]:
    """With `restricted`, only of the files whose scope it explains. The others wait for the settings to arrive."""
    with database.read() as session:
        rows = session.exec(select(SharedFile.path, SharedFile.stamp, SharedFile.scope)).all()
    return {
        path: stamp
        for path, stamp, scope in rows
        if restricted is None
        or not path.startswith("knowledge/")
        or scope == scope_of(path.removeprefix("knowledge/"), restricted)
    }


def _content(path: Path) -> bytes:
    """Empty for a file that `serve` cannot index either, and has reported."""
    try:
        return path.read_bytes() if path.stat().st_size <= limits.FILE_BYTES else b""
    except OSError:
        return b""
