"""What is in the knowledge folder right now."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import AskwellError
from core.files.formats import media_kind
from core.scope import EVERYONE, enclosing, scope_of

_ANNOTATION_BYTES = 1000
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class Found:
    location: Path
    stamp: str  # changes when the file, or who may see it, does
    scope: str
    annotation: Path | None = None  # a short text beside the file that says what it is
    is_published: bool = False  # even if it holds personal records

    @classmethod
    def at(cls, location: Path, status: os.stat_result | None = None, scope: str = EVERYONE) -> "Found":
        status = status or location.stat()
        return cls(location, f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {scope}", scope)


def scan(folder: Path, restricted: Collection[str], published: Collection[str] = ()) -> dict[str, Found]:
    found = _with_annotations(files_in(folder, restricted))
    for path, file in found.items() if published else ():
        if enclosing(path, published):
            found[path] = replace(file, stamp=f"{file.stamp} published", is_published=True)
    return found


def files_in(folder: Path, restricted: Collection[str]) -> dict[str, Found]:
    """Files by their path inside the folder. Hidden files, editors' backups and Office lock files are passed over."""
    found = {}
    for location, inner, status, is_linked in _walk(folder, "", frozenset(), is_linked=False):
        path = os.fsencode(inner).decode(errors="replace")
        scope = (is_linked and _scope_behind_link(folder, location, restricted)) or scope_of(inner, restricted)
        found[path] = Found.at(location, status, scope)
    # After the walk, so that a folder renamed during it is caught too.
    for name in restricted:
        if not _exists(folder, name):
            raise AskwellError(
                f"askwell.toml restricts {name!r}, but knowledge/ has no such folder. "
                "Nothing is indexed until the two agree, since under another name it would be open to everyone."
            )
    return found


def _with_annotations(found: dict[str, Found]) -> dict[str, Found]:
    """plan.pdf.txt annotates plan.pdf. For pictures, sound and video, plan.txt does too."""
    notes = {path.casefold(): path for path in found if path.casefold().endswith(".txt")}
    joined = dict(found)
    for path, file in found.items() if notes else ():
        names = [f"{path}.txt", *([f"{path.rpartition('.')[0]}.txt"] if media_kind(path) else [])]
        note = next((notes[name.casefold()] for name in names if name.casefold() in notes), None)
        if note and found[note].scope == file.scope and found[note].location.stat().st_size <= _ANNOTATION_BYTES:
            joined[path] = replace(file, stamp=f"{file.stamp} {found[note].stamp}", annotation=found[note].location)
            joined.pop(note, None)
    return joined


def _exists(folder: Path, name: str) -> bool:
    for part in Path(name).parts:
        same = (child for child in folder.glob("*") if child.name.casefold() == part.casefold())
        folder = next(same, folder / part)
    return folder.exists()


def _walk(
    folder: Path, prefix: str, above: frozenset[Path], *, is_linked: bool
) -> Iterator[tuple[Path, str, os.stat_result, bool]]:
    """Each file, its path from the top, and whether a link leads to it. It runs twice a second, hence scandir."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    try:
        with os.scandir(folder) as listed:
            children = sorted(listed, key=lambda child: child.name)
    except OSError:  # reported like a file that cannot be read
        yield folder, prefix.rstrip("/") or ".", folder.stat(), is_linked
        return
    for child in children:
        if child.name.startswith((".", "~$")) or child.name.endswith("~") or child.name.lower() in _LITTER:
            continue
        location, linked = folder / child.name, is_linked or child.is_symlink()
        with suppress(OSError):  # it has just gone, or is a loop of links
            if child.is_dir():
                yield from _walk(location, f"{prefix}{child.name}/", above | {folder.resolve()}, is_linked=linked)
            elif child.is_file():
                yield location, prefix + child.name, child.stat(), linked


def _scope_behind_link(folder: Path, location: Path, restricted: Collection[str]) -> str:
    """A link to a restricted file is as restricted as the file."""
    target, root = location.resolve(), folder.resolve()
    return scope_of(target.relative_to(root).as_posix(), restricted) if target.is_relative_to(root) else EVERYONE
