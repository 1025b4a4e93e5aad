"""The corrections that were made: undoing, renewing and exporting them."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from pydantic import BaseModel, Field, Json
from sqlmodel import col, select

from bot.console.pages import ROWS_A_PAGE, Id, Number, back_to, download, render
from bot.console.review import passages_like, watched
from bot.review import exports, queue
from bot.store.schema import Correction
from bot.turn.exchange import Storable
from bot.wiring import Bot
from core import limits
from core.answers import Source
from core.errors import AskwellError


class Revision(BaseModel):
    answer: Storable = Field("", max_length=limits.MESSAGE_CHARACTERS)
    passage: Json[Source] | None = None


def routes(bot: Bot) -> APIRouter:
    router = APIRouter(prefix="/corrections")

    def live() -> Sequence[Correction]:
        return list(bot.corrections.live.values())

    def correction_at(number: int) -> Correction:
        with bot.database.read() as session:
            if (found := session.get(Correction, number)) and found.answer:
                return found
        raise HTTPException(404, "That correction has been changed or undone.")

    @router.get("")
    def listing(request: Request, skip: Number = 0) -> Response:
        with bot.database.read() as session:
            latest = select(Correction).order_by(col(Correction.id).desc())
            made = session.exec(latest.offset(skip).limit(ROWS_A_PAGE + 1)).all()
        more, outdated = (
            skip + ROWS_A_PAGE if made[ROWS_A_PAGE:] else None,
            {one.id for one in bot.corrections.outdated},
        )
        return render(request, "corrections.html", corrections=made[:ROWS_A_PAGE], more=more, outdated=outdated)

    @router.get("/faq.csv")
    def as_faq() -> Response:
        return download("corrections.csv", exports.faq_lines(live()))

    @router.get("/rasa.yml")
    def as_rasa() -> Response:
        return download("corrections.yml", [exports.rasa_file(live())])

    @router.get("/{number}")
    def show(request: Request, number: Id) -> Response:
        correction = correction_at(number)
        about = f"{correction.question} {correction.source['title'] if correction.source else ''}"
        passages = passages_like(bot, about)
        is_outdated = any(one.id == number for one in bot.corrections.outdated)
        return render(request, "correction.html", correction=correction, passages=passages, is_outdated=is_outdated)

    @router.post("/{number}")
    def revise(request: Request, number: Id, revision: Annotated[Revision, Form()]) -> Response:
        old = correction_at(number)
        new = Correction(kind="answer", question=old.question, wordings=old.wordings, author=request.state.operator)
        if source := revision.passage:
            new.kind, new.answer, new.scope, new.source = "pointer", source.context, source.scope, watched(bot, source)
        elif revision.answer.strip():
            new.answer, new.scope = revision.answer.strip().replace("\r\n", "\n"), old.scope
            new.source = old.source and bot.corrections.watch_on_successor(old.source)
        else:
            raise AskwellError("Write the answer, or choose a passage.")
        with bot.database.write() as session:
            queue.supersede(session, number, new)
        bot.corrections.update()
        return back_to("/corrections", new.kind)

    @router.post("/{number}/undo")
    def undo(number: Id) -> Response:
        with bot.database.write() as session:
            queue.undo(session, number)
        bot.corrections.update()
        return back_to("/corrections", "undone")

    return router
