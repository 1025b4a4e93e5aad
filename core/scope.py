"""Who may see a piece of knowledge. Every passage has one scope; every question brings the set that it may see."""

from collections.abc import Iterable

EVERYONE = ""
PUBLIC = frozenset({EVERYONE})


def folder_scope(folder: str) -> str:
    return f"folder:{folder.casefold()}"


def enclosing(path: str, folders: Iterable[str]) -> list[str]:
    """Those of `folders` that are `path` or hold it, outermost first."""
    inner = f"{path.casefold()}/"
    return sorted((folder for folder in folders if folder == "." or inner.startswith(f"{folder.casefold()}/")), key=len)


def scope_of(path: str, restricted: Iterable[str]) -> str:
    folders = enclosing(path, restricted)
    return folder_scope(folders[-1]) if folders else EVERYONE


def scopes_for(granted: Iterable[str], restricted: Iterable[str]) -> frozenset[str]:
    """A restricted folder inside another opens only to those who were granted both."""
    granted, restricted = set(granted), list(restricted)
    return PUBLIC | {folder_scope(folder) for folder in granted if granted.issuperset(enclosing(folder, restricted))}
