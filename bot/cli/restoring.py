"""Putting a backup back. It shows nobody anything that has been erased, revoked or restricted since."""

import filecmp
import zipfile
import zlib
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from filelock import FileLock, Timeout
from sqlmodel import Session

from bot.channels.printing import printable
from bot.cli import staging
from bot.cli.backups import DATABASE, is_backup
from bot.cli.opening import locate, tell
from bot.folder import BotFolder
from bot.store.copying import copy, is_unused
from bot.store.database import OUTAGES, Database, cause
from bot.store.scratch import scratch_database
from bot.store.surviving import carry_over
from core.errors import AskwellError
from core.scope import EVERYONE, enclosing
from core.settings import Settings
from core.settings_files import SETTINGS_FILE, rewritten_settings, written_settings
from retrieval.folder import scan

_PRIVACY_SETTINGS = ("audience", "restricted", "published", "operators_chat", "keep_turns_days", "keep_media_days")
_NAMES_LISTED = 5


def restore_from(given: Path | None, source: Path, replace: bool) -> None:
    if not is_backup(source):
        raise AskwellError(f"{source} is cut short, or is not a backup made by `askwell backup`.")
    if given:
        given.mkdir(parents=True, exist_ok=True)
    folder, settings = locate(given)
    if folder.is_demo:
        raise AskwellError("Name the folder to restore into with --bot.")
    try:
        with zipfile.ZipFile(source) as archive, closing(Database(folder.database(settings))) as database:
            report = _restore(archive, folder, settings, database, replace)
    except (OSError, zipfile.BadZipFile, zlib.error, *OUTAGES) as error:
        raise AskwellError(f"The restore failed: {cause(error)}") from None
    tell(f"Restored into {folder.path}. A running bot has the data and the knowledge; restart it for the rest.")
    for line in report:
        tell(printable(line))


def _restore(
    archive: zipfile.ZipFile, folder: BotFolder, settings: Settings, database: Database, replace: bool
) -> list[str]:
    """Returns what the operator should know of it."""
    with staging.staging(folder) as staged:
        archive.extractall(staged.path, [name for name in archive.namelist() if name != DATABASE])
        is_in_use = not is_unused(database) or bool(folder.knowledge_files()) or _is_running(folder)
        report = _keep_settings(staged, folder) if is_in_use else []
        restricted = {*settings.restricted, *written_settings(staged.path).restricted}
        staged.make_folders(restricted)
        report += _keep_restricted_files(staged, folder, settings.restricted, restricted)
        changed = _drop_unchanged(staged, folder)
        replaced = [name for name in changed if (folder.path / name).exists()]
        lost = replaced if is_unused(database) else ["its database", *replaced]
        if lost and not replace:
            raise AskwellError(f"This would overwrite {_listed(lost)}. Add --replace to do so.")
        for name in changed:
            staging.refuse_if_unwritable(folder.path / name)
        files = staged.knowledge_files(restricted)
        returning = [name for name in files if files[name].scope == EVERYONE and not (folder.path / name).exists()]
        if is_in_use and returning:
            report.append(f"Brought back, and open to everyone who may use the bot: {', '.join(returning)}.")
        if replaced:
            report.append(f"Replaced with the backup's version: {', '.join(replaced)}.")

        with archive.open(DATABASE) as content, scratch_database(folder.state(), content) as (saved, _):

            def prepare(live: Session) -> None:
                staging.commit(live, staged)  # a write, so that nobody is erased between here and the copy
                with saved.write() as session:
                    report.extend(carry_over(live, session))

            copy(saved, database, prepare)
    return report


def _keep_settings(staged: BotFolder, folder: BotFolder) -> list[str]:
    if not ((folder.path / SETTINGS_FILE).exists() and (staged.path / SETTINGS_FILE).exists()):
        return []
    saved, live = (written_settings(one.path).model_dump(include={*_PRIVACY_SETTINGS}) for one in (staged, folder))
    # Its files come back, and those who could see them then may have left.
    closed: dict[str, list[str]] = {name: [] for name in saved["restricted"] if name not in live["restricted"]}
    live["restricted"] |= closed
    # The version that was published may have had the private columns taken out.
    older = [
        path
        for path, file in scan(staged.knowledge, ()).items()
        if not enclosing(path, saved["published"]) and not _is_same(file.location, folder.knowledge / path)
    ]
    unvetted = [name for name in live["published"] if any(enclosing(path, [name]) for path in older)]
    live["published"] = [name for name in live["published"] if name not in unvetted]
    report = [f"The backup's knowledge/{name} is not the one that you published." for name in unvetted]
    if not (kept := {name: live[name] for name in _PRIVACY_SETTINGS if live[name] != saved[name]}):
        return report
    (staged.path / SETTINGS_FILE).write_text(rewritten_settings(staged.path, kept), encoding="utf-8")
    report += [
        f"Only the backup restricts knowledge/{name}. Say in {SETTINGS_FILE} who sees it now." for name in closed
    ]
    return [f"Kept the present settings for {', '.join(kept)}.", *report]


def _keep_restricted_files(
    staged: BotFolder, folder: BotFolder, restricted_now: Collection[str], restricted: Collection[str]
) -> list[str]:
    """A file that has been moved into a restricted folder is known by its name or its content."""
    present = [name for name in restricted_now if folder.place_of(name).exists()]
    saved, report = staged.knowledge_files(restricted), []
    changed = {
        name: file
        for name, file in folder.knowledge_files(present).items()
        if not _is_same(file.location, staged.path / name)
    }
    sizes, new_sizes = ({name: one.location.stat().st_size for name, one in each.items()} for each in (saved, changed))
    for name, file in saved.items():
        others = {new: found for new, found in changed.items() if new != name and found.scope != file.scope}
        for new, found in others.items():
            has_its_name = new not in saved and new.rpartition("/")[2].casefold() == name.rpartition("/")[2].casefold()
            if not (has_its_name or (sizes[name] == new_sizes[new] and _is_same(file.location, found.location))):
                continue
            if found.scope != EVERYONE:
                file.location.unlink()
                report.append(f"Kept {new} restricted, and did not bring it back as {name}.")
                break
            if len(present) < len(restricted_now):  # nothing is served until the folder is back
                raise AskwellError(f"{name} seems to have become {new}, which is not restricted. Move it back first.")
    return report


def _drop_unchanged(staged: BotFolder, folder: BotFolder) -> list[str]:
    """Returns the others."""
    changed = []
    for name, path in staged.own_files().items():
        if _is_same(path, folder.path / name):
            path.unlink()
        else:
            changed.append(name)
    return changed


def _is_same(first: Path, second: Path) -> bool:
    return second.is_file() and filecmp.cmp(first, second, shallow=False)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED} more" if len(names) > _NAMES_LISTED else ""
    return ", ".join(names[:_NAMES_LISTED]) + more


def _is_running(folder: BotFolder) -> bool:
    try:
        with FileLock(folder.service_lock()).acquire(blocking=False):
            return False
    except Timeout:
        return True
