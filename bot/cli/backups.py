"""A backup is a ZIP file of the bot's folder, with its database as SQLite, so that later releases migrate it."""

import shutil
import zipfile
from contextlib import closing
from pathlib import Path

from bot.cli.opening import locate, tell
from bot.store.copying import copy
from bot.store.database import OUTAGES, Database, cause
from bot.store.scratch import appearing_whole, scratch_database
from core.errors import AskwellError
from core.settings_files import SETTINGS_FILE, rewritten_settings, written_settings

DATABASE = "askwell.db"


def back_up(given: Path | None, target: Path) -> None:
    folder, settings = locate(given)
    if not (folder.is_a_bot or (folder.path / ".askwell").exists()):
        raise AskwellError(f"There is no bot in {folder.path}.")
    if not target.parent.is_dir():
        raise AskwellError(f"There is no folder {target.parent}.")
    if target.resolve().is_relative_to(folder.knowledge.resolve()):
        raise AskwellError("A backup holds users' conversations, so it cannot go into knowledge/.")
    if target.exists() and not is_backup(target):
        raise AskwellError(f"{target} exists, and is not a backup. Name another file.")
    files = folder.own_files(settings.restricted)
    try:
        with (
            appearing_whole(target) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            with closing(Database(folder.database(settings))) as live, scratch_database(target.parent) as (saved, data):
                copy(live, saved)
                with archive.open(DATABASE, "w", force_zip64=True) as member:
                    shutil.copyfileobj(data, member)
            # Variables stay out of a backup, and a folder that only they restrict would be restored open.
            if settings.restricted != written_settings(folder.path).restricted:
                archive.writestr(SETTINGS_FILE, rewritten_settings(folder.path, {"restricted": settings.restricted}))
                files.pop(SETTINGS_FILE, None)
            for name, location in files.items():
                archive.write(location, name)
    except (OSError, *OUTAGES) as error:
        raise AskwellError(f"The backup failed: {cause(error)}") from None
    tell(f"Saved {target}. Secrets in .env are not in it.")


def is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, DATABASE).is_file()
