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
from core.settings_files import SETTINGS_FILE, load_settings
from retrieval.folder import Found

# A worker must not admit other people than `serve` does, nor answer them differently.
SHARED_SETTINGS = {
    *("name", "language", "greeting", "examples", "contact", "min_confidence"),
    *("audience", "restricted", "published", "operators_chat", "console_handoff"),
}
_SETUP = "shared setup"


class Publisher:
    def __init__(self, database: Database, folder: BotFolder, settings: Settings) -> None:
        self._database, self._folder = database, folder
        self._dialogue = folder.dialogue_files()  # as at the start, since that is when `serve` reads them
        self._at_start = self._settings = settings.model_dump(mode="json", include=SHARED_SETTINGS)
        self._stamp = self._stamp_of_settings()

    def publish(self) -> None:
        found = self._folder.knowledge_files(self._settings["restricted"]) | self._dialogue
        # After the walk: a file that it found in a new folder was moved there after the folder was restricted.
        if (stamp := self._stamp_of_settings()) != self._stamp:
            self._settings, self._stamp = self._as_the_indexer_has_them(load_settings(self._folder.path)), stamp
            self.publish()
            return
        shared = _stamps(self._database)
        for path in shared.keys() - found.keys():
            self._replace(path, None)
        for path, file in found.items():
            if shared.get(path) != file.stamp:
                self._replace(path, file)
        current = {"settings": self._settings, "files": {path: file.stamp for path, file in self._dialogue.items()}}
        if setup(self._database) != current:
            with self._database.write() as session:
                session.merge(Mark(name=_SETUP, value=json.dumps(current)))

    def _as_the_indexer_has_them(self, written: Settings) -> Json:
        """Publishing and restricting take effect at once. A new folder is open to nobody until `serve` restarts."""
        added: Json = {name: [] for name in written.restricted if (self._folder.knowledge / name).exists()}
        return self._at_start | {"restricted": added | self._at_start["restricted"], "published": written.published}

    def _stamp_of_settings(self) -> list[str]:
        return [Found.at(path).stamp for path in self._folder.path.glob(SETTINGS_FILE)]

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
    folder.make_folders(["", *restricted])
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
