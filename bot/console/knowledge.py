import tempfile
from collections.abc import Collection
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response, UploadFile
from fastapi.responses import FileResponse

from bot.console.pages import Number, Typed, back_to, render
from bot.review import knowledge_files
from bot.wiring import Bot
from core import limits
from core.errors import AskwellError, UnreadableFileError
from core.files.formats import media_kind, read_file
from core.files.perception import Perception

_FILES_A_PAGE = 200
_SECONDS_WAITED = 3


def routes(bot: Bot) -> APIRouter:
    router, root = APIRouter(prefix="/knowledge"), bot.folder.knowledge

    def changed(done: str, paths: Collection[str] = ()) -> Response:
        if not bot.knowledge.wait_until_read(_SECONDS_WAITED):
            return back_to("/knowledge", "reading")
        has_failed = any(file.problem and file.path in paths for file in bot.knowledge.search.files.values())
        return back_to("/knowledge", "unread" if has_failed else done)

    @router.get("")
    def listing(request: Request, skip: Number = 0) -> Response:
        files = sorted(bot.knowledge.search.files.values(), key=lambda file: (not file.problem, file.path))
        folders = {file.path.rpartition("/")[0] for file in files} | bot.settings.restricted.keys()
        return render(
            request,
            "knowledge.html",
            files=files[skip : skip + _FILES_A_PAGE],
            more=skip + _FILES_A_PAGE if files[skip + _FILES_A_PAGE :] else None,
            with_tables={path for path, _, _ in bot.knowledge.table_files()},
            folders=sorted(folders - {""}),
            megabytes=limits.FILE_BYTES // limits.MEGABYTE,
        )

    @router.post("")
    def upload(files: list[UploadFile], folder: Typed = "", replace: Typed = "") -> Response:
        bot.folder.refuse_if_demo()
        paths = ["/".join(filter(None, [folder.strip(" /"), file.filename])) for file in files]
        for path, file in zip(paths, files, strict=True):
            if not file.filename or "/" in file.filename:
                raise AskwellError("Choose a file, with no folder in its name.")
            if knowledge_files.inside(root, path).exists() and not replace:
                raise AskwellError(f"{path} is already there. Tick “Replace” to overwrite it.")
            if knowledge_files.inside(root, path).exists() and (problem := _problem_with(bot, file)):
                raise AskwellError(f"{path} was not replaced, since the new file cannot be read: {problem}.")
        for path, file in zip(paths, files, strict=True):
            knowledge_files.write(knowledge_files.inside(root, path), file.file)
        return changed("uploaded", paths)

    @router.post("/delete")
    def delete(path: Typed) -> Response:
        bot.folder.refuse_if_demo()
        knowledge_files.remove(root, path)
        return changed("removed")

    @router.get("/file")
    def download(path: str) -> Response:
        if path not in bot.knowledge.search.files or not (root / path).is_file():
            raise HTTPException(404, "There is no such file in the knowledge.")
        return FileResponse(root / path, media_type="application/octet-stream", filename=path.rpartition("/")[2])

    return router


def _problem_with(bot: Bot, file: UploadFile) -> str:
    if media_kind(file.filename or ""):  # a picture with no words may be just what its annotation describes
        return ""
    with tempfile.TemporaryDirectory() as scratch:
        knowledge_files.write(copy := Path(scratch, file.filename or ""), file.file)
        file.file.seek(0)
        try:
            return "" if read_file(copy, Perception(bot.models.ocr, bot.models.recogniser)) else "it holds no text"
        except UnreadableFileError as error:
            return str(error)
