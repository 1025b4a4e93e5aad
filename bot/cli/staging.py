"""A restore is all or nothing. Its files wait in a folder, and the database's transaction decides their fate.

If the process is killed, the next command finds the folder, and either puts the files in place or drops them.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock
from sqlmodel import Session

from bot.folder import BotFolder
from bot.review import knowledge_files
from bot.store.database import Database
from bot.store.schema import Mark
from core.errors import AskwellError
from core.settings_files import SETTINGS_FILE, load_settings, written_settings

_MARK, _ID = "restore", "id"


@contextmanager
def staging(folder: BotFolder) -> Iterator[BotFolder]:
    """What is in it at the end replaces the bot's files, if `commit` was part of a transaction that succeeded."""
    with _lock(folder):
        staged = _staged(folder)
        staged.path.mkdir()
        try:
            yield staged
        finally:
            _settle(folder)


def commit(session: Session, staged: BotFolder) -> None:
    restore = uuid4().hex
    (staged.path / _ID).write_text(restore, encoding="utf-8")
    session.merge(Mark(name=_MARK, value=restore))
    session.flush()


def refuse_if_unwritable(location: Path) -> None:
    """Found out beforehand, since there is no way back from the commit."""
    parent = next(parent for parent in location.parents if parent.exists())
    if location.is_dir() or not (parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)):
        raise AskwellError(f"{location} cannot be written, so nothing was restored.")


def settle_killed_restore(folder: BotFolder) -> None:
    """It waits for a restore that is still running."""
    if _staged(folder).path.exists():
        with _lock(folder):
            _settle(folder)


def _settle(folder: BotFolder) -> None:
    staged = _staged(folder)
    if _is_committed(folder, staged):
        # Restricted folders are known as such before any file is in them.
        folder.make_folders([*written_settings(staged.path).restricted, *written_settings(folder.path).restricted])
        for name, path in sorted(staged.own_files().items(), key=lambda file: file[0] != SETTINGS_FILE):
            with path.open("rb") as content:
                knowledge_files.write(folder.path / name, content)
        (staged.path / _ID).unlink()
    shutil.rmtree(staged.path, ignore_errors=True)


def _is_committed(folder: BotFolder, staged: BotFolder) -> bool:
    if not (staged.path / _ID).exists():
        return False
    with closing(Database(folder.database(load_settings(folder.path)))) as database, database.read() as session:
        mark = session.get(Mark, _MARK)
    return bool(mark and mark.value == (staged.path / _ID).read_text(encoding="utf-8"))


def _staged(folder: BotFolder) -> BotFolder:
    return BotFolder(folder.path / ".askwell" / "restore")


def _lock(folder: BotFolder) -> FileLock:
    return FileLock(folder.state() / "restore.lock")
