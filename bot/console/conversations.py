import io
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import ValidationError
from sqlmodel import Session, col, select

from bot.console.pages import ROWS_A_PAGE, Id, Number, download, is_in_background, render, saved_as
from bot.console.submitting import explained
from bot.review import closest, operator_chat, search
from bot.review.exports import Format, turn_lines
from bot.review.terms import Outcome
from bot.store.conversations import last_turns
from bot.store.schema import Conversation, LoggedTurn, SentFile, User
from bot.turn.exchange import Status
from bot.wiring import Bot
from core.answers import Route
from core.media.images import decode_image

_TURNS_AROUND = 25
_CHOICES = {
    name: get_args(kind)
    for name, kind in {
        "outcome": Outcome,
        "status": Status,
        "route": Route,
        "channel": search.Channel,
        "confidence": search.Band,
        "feedback": search.Vote,
    }.items()
}


def _filters(request: Request) -> search.Filters:
    return search.Filters.model_validate(dict(request.query_params))


Filters = Annotated[search.Filters, Depends(_filters)]


def transcript(session: Session, ids: Sequence[int | None]) -> dict[str, Any]:
    """What turn.html shows."""
    files, listed = defaultdict(list), select(SentFile.turn_id, SentFile.id, SentFile.kind, SentFile.name)
    for file in session.connection().execute(listed.where(col(SentFile.turn_id).in_(ids))):
        files[file.turn_id].append(file)
    return {"turns": search.logged(session, [number for number in ids if number])[::-1], "files": files}


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/conversations")
    def listing(request: Request, before: Number = 0) -> Response:
        choices = _CHOICES | {"intent": closest.intents(bot)}
        try:
            filters = _filters(request)
        except ValidationError as error:
            field, message = explained(error)
            return render(request, "conversations.html", 422, page=None, choices=choices, mistakes={field: message})
        is_backwards = filters.since and filters.until and filters.since > filters.until
        mistakes = {"until": "This is before the first day."} if is_backwards else {}
        with bot.database.read() as session:
            page, (total, is_all) = search.find(session, filters, ROWS_A_PAGE, before), search.total(session, filters)
        shown: dict[str, Any] = {"page": page, "total": total, "is_all": is_all, "size": ROWS_A_PAGE}
        return render(request, "conversations.html", choices=choices, mistakes=mistakes, **shown)

    @router.get("/conversations.{form}")
    def export(form: Format, filters: Filters, unmasked: bool = False) -> Response:
        return download(f"turns.{form}", turn_lines(search.find_all(bot.database, filters), form, mask=not unmasked))

    @router.get("/turns/{number}")
    def around(request: Request, number: Id, still: bool = False) -> Response:
        with bot.database.read() as session:
            if not (turn := session.get(LoggedTurn, number)):
                raise HTTPException(404, "There is no such turn. Its user may have erased it.")
            conversation = session.get_one(Conversation, turn.conversation_id)
            earlier = [one.id for one in last_turns(session, conversation.id, _TURNS_AROUND + 1, before=number)]
            after = select(LoggedTurn.id).where(
                LoggedTurn.conversation_id == conversation.id, col(LoggedTurn.id) > number
            )
            later = session.exec(after.order_by(col(LoggedTurn.id)).limit(_TURNS_AROUND + 1)).all()
            return render(
                request,
                "transcript.html",
                current=number,
                is_following=is_in_background(request) and not still,
                user=session.get_one(User, conversation.user_id),
                can_reply=operator_chat.can_be_answered(conversation),
                handoff=operator_chat.unclosed(session, conversation.id),
                earlier=earlier[0] if len(earlier) > _TURNS_AROUND else None,
                later=later[_TURNS_AROUND] if len(later) > _TURNS_AROUND else None,
                **transcript(session, [*earlier[-_TURNS_AROUND:], number, *later[:_TURNS_AROUND]]),
            )

    @router.get("/files/{file_id}")
    def sent_file(file_id: str) -> Response:
        """Never as a type that a browser would run."""
        with bot.database.read() as session:
            file = session.get(SentFile, file_id)
        if not file or file.kind == "document":
            raise HTTPException(404, "There is no such file.")
        if file.kind == "file":
            return Response(file.data, media_type="application/octet-stream", headers=saved_as(file.name))
        if file.kind == "voice":
            return Response(file.data, media_type="audio/ogg")  # browsers find the real container themselves
        decode_image(file.data).save(picture := io.BytesIO(), "JPEG", quality=85)
        return Response(picture.getvalue(), media_type="image/jpeg")

    return router
