"""Deciding who may see a file of personal records. A running bot follows askwell.toml, so each is one step."""

import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

import tomlkit

from bot.cli.opening import locate
from bot.folder import BotFolder
from core.errors import AskwellError
from core.files.decoding import read_text
from core.scope import enclosing
from core.settings import Settings
from core.settings_files import SETTINGS_FILE, load_settings
from retrieval.folder import files_in, scan

_NEW_FOLDER = "private"


def held_back(path: str) -> str:
    name = shlex.quote(path)
    return (
        f"Held back: {path} has people's personal records, which nobody can ask about yet. "
        f"`askwell publish {name}` opens them to all who use the bot; `askwell restrict {name}` keeps them for staff."
    )


def publish_file(given: Path | None, file: str) -> None:
    folder, _ = locate(given)
    print(f"Published {publish(folder, _inner_path(folder, file))}. Anyone who may use the bot can ask for any of it.")


def restrict_file(given: Path | None, file: str, into: str | None) -> None:
    folder, _ = locate(given)
    moved = restrict(folder, _inner_path(folder, file), into)
    print(f"It is now knowledge/{moved}. [restricted] in {SETTINGS_FILE} says who sees that folder.")


def publish(folder: BotFolder, path: str) -> str:
    """`path` is inside knowledge/."""
    settings = _settings_for(folder, path)
    if holders := enclosing(path, settings.restricted):
        raise AskwellError(f"{path} is in the restricted folder {holders[-1]}. Move it out to publish it.")
    _edit(folder, lambda written: _set_published(written, sorted({*settings.published, path})))
    if path not in load_settings(folder.path).published:
        raise AskwellError(f"ASKWELL_PUBLISHED overrides {SETTINGS_FILE}. Add {path} to that variable.")
    return path


def restrict(folder: BotFolder, path: str, into: str | None = None) -> str:
    """Move it into a restricted folder, and give its new path. A new folder is seen by nobody."""
    settings = _settings_for(folder, path)
    if into is None and enclosing(path, settings.restricted):
        return path
    into = (into or _NEW_FOLDER).strip("/")
    target = folder.knowledge / into
    if not target.resolve().is_relative_to(folder.knowledge.resolve()) or into.startswith("."):
        raise AskwellError(f"{into} is not a folder inside knowledge/.")
    is_new = not enclosing(into, settings.restricted)
    if is_new and (target.is_file() or files_in(target, ())):
        raise AskwellError(f"knowledge/{into} holds files that are open to everyone. Name another folder.")
    found = scan(folder.knowledge, ())[path]
    sources = [found.location, *filter(None, [found.annotation])]
    if taken := [source.name for source in sources if (target / source.name).exists()]:
        raise AskwellError(f"knowledge/{into} already has a {taken[0]}. Rename one of them.")
    target.mkdir(parents=True, exist_ok=True)
    if is_new:  # before the file arrives
        _edit(folder, lambda written: written.setdefault("restricted", tomlkit.table()).update({into: []}))
        if into not in load_settings(folder.path).restricted:
            raise AskwellError(f"ASKWELL_RESTRICTED overrides {SETTINGS_FILE}. Add {into} to that variable.")
    for source in sources:
        source.rename(target / source.name)
    if path in settings.published:
        _edit(folder, lambda written: _set_published(written, [one for one in settings.published if one != path]))
    return f"{into}/{found.location.name}"


def _settings_for(folder: BotFolder, path: str) -> Settings:
    folder.refuse_if_demo()
    if path not in scan(folder.knowledge, ()):
        raise AskwellError(f"There is no file {path} in {folder.knowledge}.")
    return load_settings(folder.path)


def _inner_path(folder: BotFolder, file: str) -> str:
    """As the shell completes it, or as `askwell index` prints it."""
    typed = Path(file).parent.resolve() / Path(file).name
    if typed.exists() and typed.is_relative_to(folder.knowledge.resolve()):
        return typed.relative_to(folder.knowledge.resolve()).as_posix()
    return Path(file).as_posix().removeprefix("knowledge/")


def _set_published(written: tomlkit.TOMLDocument, paths: list[str]) -> None:
    written["published"] = paths


def _edit(folder: BotFolder, change: Callable[[tomlkit.TOMLDocument], object]) -> None:
    """Comments stay, and a running bot never reads half a file."""
    file = (folder.path / SETTINGS_FILE).resolve()
    written = tomlkit.parse(read_text(file) if file.exists() else "")
    change(written)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        draft.write_text(tomlkit.dumps(written), encoding="utf-8")
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise AskwellError(f"{file} cannot be changed: {error.strerror}.") from None
