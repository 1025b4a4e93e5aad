"""A backup is a ZIP file of the bot's folder, with its database as SQLite, so that later releases migrate it."""

import filecmp
import tempfile
import zipfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from filelock import FileLock, Timeout

from bot.cli.opening import locate, tell
from bot.folder import BotFolder
from bot.review import knowledge_files
from bot.store.copying import copy, is_unused
from bot.store.database import OUTAGES, Database, cause
from core.errors import AskwellError
from core.settings import Settings
from core.settings_files import SETTINGS_FILE, load_settings

_DATABASE = "askwell.db"


def back_up(given: Path | None, target: Path) -> None:
    folder, settings = locate(given)
    if not (folder.is_a_bot or (folder.path / ".askwell").exists()):
        raise AskwellError(f"There is no bot in {folder.path}.")
    if not target.parent.is_dir():
        raise AskwellError(f"There is no folder {target.parent}.")
    if target.resolve().is_relative_to(folder.knowledge.resolve()):
        raise AskwellError("A backup holds users' conversations, so it cannot go into knowledge/.")
    if target.exists() and not _is_backup(target):
        raise AskwellError(f"{target} exists, and is not a backup. Name another file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".askwell-") as scratch:
            with closing(Database(Path(scratch, _DATABASE))) as snapshot:
                copy(Database(folder.database(settings)), snapshot)
            unfinished = Path(scratch, "backup.zip")
            unfinished.touch(0o600)
            with zipfile.ZipFile(
                unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.write(Path(scratch, _DATABASE), _DATABASE)
                for name, location in _own_files(folder, settings.restricted).items():
                    archive.write(location, name)
            unfinished.replace(target)
    except (OSError, *OUTAGES) as error:
        raise AskwellError(f"The backup failed: {cause(error)}") from None
    tell(f"Saved {target}. Secrets in .env are not in it.")


def restore_from(given: Path | None, source: Path, replace: bool) -> None:
    if not _is_backup(source):
        raise AskwellError(f"{source} is cut short, or is not a backup made by `askwell backup`.")
    if given:
        given.mkdir(parents=True, exist_ok=True)
    folder, settings = locate(given)
    if folder.is_demo:
        raise AskwellError("Name the folder to restore into with --bot.")
    try:
        with tempfile.TemporaryDirectory(dir=folder.state()) as scratch, zipfile.ZipFile(source) as archive:
            archive.extractall(scratch)
            _restore(BotFolder(Path(scratch)), folder, settings, replace)
    except (OSError, zipfile.BadZipFile, *OUTAGES) as error:
        raise AskwellError(f"The restore failed: {cause(error)}") from None
    tell(f"Restored into {folder.path}. A running bot has the data and the knowledge; restart it for the rest.")


def _restore(saved: BotFolder, folder: BotFolder, settings: Settings, replace: bool) -> None:
    restricted = load_settings(saved.path).restricted
    if restricted.keys() != settings.restricted.keys() and (_is_running(folder) or folder.knowledge_files()):
        raise AskwellError(
            "The backup restricts other folders than this bot does, so a mix of the two could open private files. "
            "Restore into a new folder."
        )
    database = Database(folder.database(settings))
    changed = {name: path for name, path in _own_files(saved).items() if not _is_same(path, folder.path / name)}
    lost = [name for name in changed if (folder.path / name).exists()] + (
        [] if is_unused(database) else ["its database"]
    )
    if lost and not replace:
        raise AskwellError(f"This would overwrite {', '.join(lost[-5:])}. Add --replace to do so.")
    with closing(Database(saved.path / _DATABASE)) as snapshot:
        copy(snapshot, database)
    for name, path in changed.items():
        with path.open("rb") as content:
            knowledge_files.write(folder.path / name, content)
    for name in restricted:  # an empty one is not in the archive
        (folder.knowledge / name).mkdir(parents=True, exist_ok=True)


def _own_files(folder: BotFolder, restricted: Collection[str] = ()) -> dict[str, Path]:
    files = {
        name: file.location for name, file in (folder.knowledge_files(restricted) | folder.dialogue_files()).items()
    }
    return files | {path.name: path for path in folder.path.glob(SETTINGS_FILE)}


def _is_same(first: Path, second: Path) -> bool:
    return second.is_file() and filecmp.cmp(first, second, shallow=False)


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, _DATABASE).is_file()


def _is_running(folder: BotFolder) -> bool:
    try:
        with FileLock(folder.service_lock()).acquire(blocking=False):
            return False
    except Timeout:
        return True
