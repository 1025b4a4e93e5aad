"""The list of the knowledge's files, and adding to it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Literal

from fastapi import APIRouter, Request, Response, UploadFile

from bot.cli import table_report
from bot.console.pages import Number, Paging, Typed, download, mentions, render
from bot.console.submitting import FieldError, Notice, Onward, blaming, page_router
from bot.review import closest, knowledge_files
from bot.wiring import Bot
from core import limits
from core.errors import AskwellError
from core.files import chat_export
from core.files.spreadsheet import csv_lines
from core.scope import EVERYONE, enclosing
from retrieval.folder import Found
from retrieval.index import IndexedFile

_FILES_A_PAGE = 100
_SECONDS_WAITED = 3
State = Literal["being read", "being removed", "failed", "held back", "check it", "indexed", "annotation"]


@dataclass(frozen=True)
class Listed:
    """A file as it is on disk, as the index last read it, or both."""

    path: str
    found: Found | None
    indexed: IndexedFile | None
    has_tables: bool = False
    warnings: tuple[str, ...] = ()
    annotates: str = ""

    @property
    def state(self) -> State:
        if self.annotates:
            return "annotation"
        if not self.found:
            return "being removed"
        if not self.indexed or self.indexed.stamp != self.found.stamp:
            return "being read"
        if self.indexed.problem:
            return "failed"
        return "held back" if self.indexed.is_held else "check it" if self.warnings else "indexed"

    @property
    def is_pending(self) -> bool:
        return self.state.startswith("being")

    @property
    def scope(self) -> str:
        return one.scope if (one := self.found or self.indexed) else EVERYONE

    @property
    def is_chat(self) -> bool:
        return bool(self.indexed and self.indexed.problem == chat_export.PROBLEM)

    @property
    def size_and_date(self) -> tuple[int, datetime] | None:
        with suppress(OSError):
            if status := self.found and self.found.location.stat():
                return status.st_size, datetime.fromtimestamp(status.st_mtime, UTC)
        return None


def listed_files(bot: Bot) -> dict[str, Listed]:
    found, indexed, tables = bot.knowledge.on_disk(), bot.knowledge.search.files, closest.tables_by_file(bot)
    with_tables, files = {path for path, _, _ in bot.knowledge.table_files()}, {}
    for path in found.keys() | indexed.keys():
        notices = indexed[path].notices.splitlines() if path in indexed else []
        warnings = (*notices, *(line for table in tables.get(path, ()) for line in table_report.warnings(table)))
        files[path] = Listed(path, found.get(path), indexed.get(path), path in with_tables, warnings)
    for path, file in found.items():
        if file.annotation:
            note = file.annotation.relative_to(bot.folder.knowledge).as_posix()
            files[note] = Listed(note, replace(file, location=file.annotation), None, annotates=path)
    return files


def once_read(bot: Bot, paths: Collection[str], done: str, meanwhile: str) -> Notice:
    """It says that something is done only when the bot's answers agree."""
    if not bot.knowledge.wait_until_read(_SECONDS_WAITED):
        return Notice(meanwhile)
    for file in (file for file in bot.knowledge.search.files.values() if file.path in paths):
        if file.problem:
            return Notice(f"{file.path} is saved, but not read: {file.problem}.", is_bad=True)
        if file.is_held:
            return Notice(
                f"{file.path} has personal records. They are held back until you publish or restrict it.", is_bad=True
            )
    return Notice(done)


def routes(bot: Bot) -> APIRouter:
    router, root = page_router(), bot.folder.knowledge

    def matching(files: Collection[Listed], search: str) -> list[Listed]:
        found = (file for file in files if mentions(search, file.path, file.state, "restricted" * bool(file.scope)))
        return sorted(found, key=lambda file: (file.state in ("indexed", "annotation"), file.path.casefold()))

    @router.get("/knowledge")
    def listing(request: Request, search: str = "", skip: Number = 0) -> Response:
        every = listed_files(bot).values()
        files = matching(every, search)
        paging = Paging(len(files), skip, _FILES_A_PAGE)
        return render(
            request,
            "knowledge.html",
            files=files[paging.start : paging.end],
            paging=paging,
            search=search,
            is_empty=not every,
            remarks=[*bot.project.notices, *closest.teaching_mistakes(bot)],
            folders=sorted(({file.path.rpartition("/")[0] for file in every} | bot.settings.restricted.keys()) - {""}),
            megabytes=limits.FILE_BYTES // limits.MEGABYTE,
        )

    @router.get("/knowledge.csv")
    def export(search: str = "") -> Response:
        rows = (
            [
                file.path,
                file.state,
                closest.audiences(bot).get(file.scope),
                *(file.size_and_date or ("", "")),
                "; ".join(filter(None, [file.indexed.problem if file.indexed else "", *file.warnings])),
            ]
            for file in matching(listed_files(bot).values(), search)
        )
        return download(
            "knowledge.csv", csv_lines([["file", "state", "seen by", "bytes", "changed", "warnings"], *rows])
        )

    @router.post("/knowledge")
    def upload(files: list[UploadFile], folder: Typed = "") -> Response:
        bot.folder.refuse_if_demo()
        with blaming("folder"):
            knowledge_files.inside(root, f"{folder}/a" if (folder := folder.strip(" /")) else "a")
        paths, present = ["/".join(filter(None, [folder, file.filename])) for file in files], listed_files(bot)
        with blaming("files"):
            for path, file in zip(paths, files, strict=True):
                if not file.filename or "/" in file.filename:
                    raise AskwellError("Choose a file, with no folder in its name.")
                if knowledge_files.inside(root, path).exists() or paths.count(path) > 1:
                    raise AskwellError(f"{path} is already there. Use Replace on its row.")
                _refuse_open_copy(path, present.values())
            for path, file in zip(paths, files, strict=True):
                knowledge_files.write(knowledge_files.inside(root, path), file.file)
        return Onward(
            "/knowledge", once_read(bot, paths, "Uploaded and read.", "Saved. The list shows when it has been read.")
        )

    return router


def _refuse_open_copy(path: str, present: Collection[Listed]) -> None:
    """A file with a restricted one's name is most likely its new version, with the folder forgotten."""
    name = PurePosixPath(path).stem.casefold()
    for file in (
        file for file in present if file.found and file.scope and PurePosixPath(file.path).stem.casefold() == name
    ):
        if not enclosing(path, [file.scope.partition(":")[2]]):
            raise FieldError(
                "files",
                f"{file.path} is restricted, and others would see this copy. Use Replace on its row, or rename it.",
            )
