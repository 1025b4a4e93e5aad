"""Importing an exported chat: the file, and then who in it is staff. The export itself is never stored."""

import time

from fastapi import APIRouter, Request, Response, UploadFile

from bot.console.pages import Ticked, Typed, figure, render
from bot.console.submitting import FieldError, Onward, blaming, page_router
from bot.review import chat_import, knowledge_files, suggestions
from bot.wiring import Bot
from core.errors import UnreadableFileError
from core.files.chat_export import ChatMessage, read_chat_export

_MEMBERS_LISTED = 200
_SECONDS_HELD = 3600


def routes(bot: Bot) -> APIRouter:
    router = page_router("/suggestions/import")
    held: dict[str, tuple[float, list[ChatMessage]]] = {}  # by operator, between the two steps

    def messages_of(request: Request) -> list[ChatMessage]:
        for name in [name for name, (since, _) in held.items() if time.monotonic() - since > _SECONDS_HELD]:
            held.pop(name, None)
        return held.get(request.state.operator, (0, []))[1]

    @router.get("")
    def show(request: Request) -> Response:
        messages = messages_of(request)
        return render(
            request, "import.html", messages=len(messages), members=chat_import.members(messages)[:_MEMBERS_LISTED]
        )

    @router.post("")
    def read(request: Request, files: list[UploadFile] | None = None, path: Typed = "") -> Response:
        """Uploaded files, or one that is in the knowledge folder."""
        messages = read_chat_export(knowledge_files.inside(bot.folder.knowledge, path)) if path else []
        for file in files or ():
            with blaming("files"), knowledge_files.scratch_copy(file.filename or "", file.file) as copy:
                try:
                    messages += read_chat_export(copy)
                except UnreadableFileError as error:
                    raise FieldError("files", f"{file.filename} cannot be imported: {error}.") from None
        if not messages:
            raise FieldError("files", "Choose an export that has messages with text.")
        held[request.state.operator] = (time.monotonic(), chat_import.in_order(messages))
        return Onward("/suggestions/import")

    @router.post("/staff")
    def choose(request: Request, staff: Ticked) -> Response:
        if not (messages := messages_of(request)):
            raise FieldError("staff", "The export is no longer held. Choose the file again.")
        if not staff:
            raise FieldError("staff", "Tick at least one member.")
        if not (pairs := list(chat_import.answered_questions(messages, set(staff)))):
            raise FieldError("staff", "These members answered no question of the others. Check the ticks.")
        with bot.database.write() as session:
            new = suggestions.from_chats(session, pairs)
        held.pop(request.state.operator, None)
        known = f" {len(pairs) - new:,} had been found before." if new < len(pairs) else ""
        return Onward(
            "/suggestions", f"Found {figure(len(pairs), ' answered question(s)')}.{known} Nothing is live yet."
        )

    return router
