"""One file of the knowledge: what was read of it, and replacing, restricting, publishing or deleting it."""

from pathlib import Path, PurePosixPath
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response, UploadFile
from fastapi.responses import FileResponse

from bot.cli import publishing
from bot.cli.table_report import about
from bot.console.knowledge import Listed, listed_files, once_read
from bot.console.pages import Number, Paging, Typed, mentions, render
from bot.console.submitting import Onward, blaming, page_router
from bot.review import closest, knowledge_files
from bot.wiring import Bot
from core import limits
from core.errors import AskwellError, UnreadableFileError
from core.files.blocks import Sheet
from core.files.formats import media_kind, read_file
from core.files.perception import Perception
from core.files.personal import personal_blocks
from core.media.images import decode_image
from core.scope import folder_scope

_ROWS_SHOWN = 8
_PREVIEWED_BYTES = limits.MEGABYTE


def routes(bot: Bot) -> APIRouter:
    router, root = page_router("/knowledge"), bot.folder.knowledge

    def file_at(path: str) -> Listed:
        if file := listed_files(bot).get(path):
            return file
        raise HTTPException(404, "There is no such file in the knowledge. It may have been moved or deleted.")

    @router.get("/view")
    def show(request: Request, path: str, search: str = "", skip: Number = 0) -> Response:
        file, index = file_at(path), bot.knowledge.index
        passages = [entry.passage for entry in index.entries(index.in_file(file.annotates or path))]
        passages = [one for one in passages if mentions(search, one.text, one.question, *one.headings)]
        paging = Paging(len(passages), skip)
        return render(
            request,
            "file.html",
            file=file,
            passages=passages[paging.start : paging.end],
            paging=paging,
            search=search,
            tables=closest.tables_by_file(bot).get(path, []),
            held=_held_sheets(bot, file),
            about=about,
            rows_shown=_ROWS_SHOWN,
            seen_by=closest.audiences(bot).get(file.scope, "A restricted folder's readers"),
            folders=sorted({*bot.settings.restricted}),
        )

    @router.get("/file")
    def download(path: str) -> Response:
        if not ((found := file_at(path).found) and found.location.is_file()):
            raise HTTPException(404, "There is no such file in the knowledge.")
        return FileResponse(found.location, media_type="application/octet-stream", filename=path.rpartition("/")[2])

    @router.post("/replace")
    def replace(path: Typed, file: UploadFile) -> Response:
        """In its own folder, so that the same people see it. The new version may be of another format."""
        bot.folder.refuse_if_demo()
        old, suffix = knowledge_files.inside(root, file_at(path).path), PurePosixPath(file.filename or "").suffix
        new_path = path if suffix.lower() == old.suffix.lower() else str(PurePosixPath(path).with_suffix(suffix))
        with blaming("file"):
            new = knowledge_files.inside(root, new_path)
            if old.is_symlink():
                raise AskwellError(f"{path} is a link. Replace the file that it leads to.")
            if new != old and _is_restricted_by_name(file_at(path)):
                raise AskwellError(
                    f"askwell.toml restricts {path} by name, so the new version must be {old.suffix} too."
                )
            if new != old and new.exists():
                raise AskwellError(f"{new_path} is already there. Replace that one, or delete it first.")
            with knowledge_files.scratch_copy(new.name, file.file) as copy:
                if problem := _problem_with(bot, copy):
                    raise AskwellError(f"{path} was not replaced, since the new file cannot be read: {problem}.")
            knowledge_files.write(new, file.file)
        if new != old:
            knowledge_files.remove(root, path)
        meanwhile = "Saved. The old version answers until the new one has been read."
        return Onward(_page_of(new_path), once_read(bot, [new_path], "Replaced and read.", meanwhile))

    @router.post("/publish")
    def publish(path: Typed) -> Response:
        """A restricted file moves to the top of the knowledge."""
        if (file := file_at(path)).scope and file.found:
            bot.folder.refuse_if_demo()
            if _is_restricted_by_name(file):
                raise AskwellError(f"askwell.toml restricts {path} by name. Take it out of [restricted], and restart.")
            path = knowledge_files.move_to_top(root, [file.found.location, *filter(None, [file.found.annotation])])
        publishing.publish(bot.folder, path)
        notice = once_read(
            bot,
            [path],
            "Published. Anyone who may use the bot can ask about it.",
            "Published. It answers once it has been read.",
        )
        return Onward(_page_of(path), notice)

    @router.post("/restrict")
    def restrict(path: Typed, folder: Typed = "") -> Response:
        with blaming("folder"):
            moved = publishing.restrict(bot.folder, path, folder.strip() or None)
        done = f"It is now {moved}. [restricted] in askwell.toml says who sees that folder."
        return Onward(
            _page_of(moved),
            once_read(bot, [moved], done, "Moved. Until the bot has caught up, everyone can still get its answers."),
        )

    @router.post("/delete")
    def delete(path: Typed) -> Response:
        bot.folder.refuse_if_demo()
        knowledge_files.remove(root, path)
        meanwhile = "Deleted from the folder. The bot is busy reading, and answers from it until it leaves the list."
        return Onward("/knowledge", once_read(bot, [], "Deleted.", meanwhile))

    return router


def _is_restricted_by_name(file: Listed) -> bool:
    return file.scope == folder_scope(file.path)


def _page_of(path: str) -> str:
    return f"/knowledge/view?{urlencode({'path': path})}"


def _held_sheets(bot: Bot, file: Listed) -> list[Sheet]:
    """Read afresh, since the index keeps nothing of them."""
    if not (file.found and file.state == "held back" and file.found.location.stat().st_size <= _PREVIEWED_BYTES):
        return []
    blocks = read_file(file.found.location, Perception(bot.models.ocr, bot.models.recogniser))
    return list(filter(None, (blocks[position].sheet for position in sorted(personal_blocks(blocks, file.path)))))


def _problem_with(bot: Bot, file: Path) -> str:
    """A picture or a recording need only open: with no words it may be just what its annotation describes."""
    try:
        if media_kind(file.name) == "photo":
            decode_image(file.read_bytes())
        elif media_kind(file.name):
            from core.media.audio import decode_audio  # FFmpeg's libraries are slow to load

            decode_audio(file.read_bytes(), limits.RECORDING_SECONDS)
        elif not read_file(file, Perception(bot.models.ocr, bot.models.recogniser)):
            return "it holds no text"
    except UnreadableFileError as error:
        return str(error)
    return ""
