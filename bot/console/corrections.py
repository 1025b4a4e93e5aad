"""The corrections that were made: editing, undoing and exporting them."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.console.drafts import Draft, choices, make_live
from bot.console.pages import Id, Number, Paging, download, mentions, render
from bot.console.submitting import FieldError, Onward, page_router
from bot.review import closest, exports, revisions
from bot.store.schema import Correction, ReviewItem, Suggestion
from bot.wiring import Bot
from core.scope import EVERYONE

_OFFERED = 6


def routes(bot: Bot) -> APIRouter:
    router = page_router("/corrections")

    def correction_at(number: int) -> Correction:
        with bot.database.read() as session:
            if (found := session.get(Correction, number)) and found.kind != "dismissal":
                return found
        raise HTTPException(404, "That correction has since been edited or undone.")

    def live(search: str) -> list[Correction]:
        return _matching(list(bot.corrections.live.values()), search)

    def is_paused(correction: Correction) -> bool:
        return any(one.id == correction.id for one in bot.corrections.outdated)

    @router.get("")
    def listing(request: Request, search: str = "", skip: Number = 0) -> Response:
        latest = select(Correction).order_by(col(Correction.id).desc())
        with bot.database.read() as session:
            if search.strip():
                found = _matching(session.exec(latest.where(Correction.kind != "dismissal")).all(), search)
                paging = Paging(len(found), skip)
                made: Sequence[Correction] = found[paging.start : paging.end]
            else:
                paging = Paging(session.exec(select(func.count()).select_from(Correction)).one(), skip)
                made = session.exec(latest.offset(paging.start).limit(paging.size)).all()
            titles = {one.id: one.question or next(iter(one.wordings), "") or _asked(session, one) for one in made}
        return render(
            request,
            "corrections.html",
            corrections=made,
            titles=titles,
            paging=paging,
            search=search,
            outdated={one.id for one in bot.corrections.outdated},
            unexported=sum(bool(one.answer and not one.question and one.scope == EVERYONE) for one in live(search)),
        )

    @router.get("/faq.csv")
    def as_faq(search: str = "") -> Response:
        return download("corrections.csv", exports.faq_lines(live(search)))

    @router.get("/rasa.yml")
    def as_rasa(search: str = "") -> Response:
        return download("corrections.yml", [exports.rasa_file(live(search))])

    @router.get("/{number}")
    def show(request: Request, number: Id, find: str = "") -> Response:
        correction = correction_at(number)
        about = find or " ".join([*correction.wordings[:1], correction.source["title"] if correction.source else ""])
        return render(
            request,
            "correction.html",
            correction=correction,
            is_paused=is_paused(correction),
            find=find,
            passages=choices(bot, about, _OFFERED) if correction.answer else [],
            audiences=closest.audiences(bot),
            intents=closest.intents(bot),
        )

    @router.post("/{number}")
    def revise(request: Request, number: Id, draft: Annotated[Draft, Form()]) -> Response:
        old = correction_at(number)
        if draft.kind == "dismissal":
            raise FieldError("kind", "Undo it instead.")
        others = [wording for wording in old.wordings if wording != old.question or not old.answer]
        is_cleared = draft.offered and not draft.wordings and draft.question.strip()
        if "question" not in draft.model_fields_set and not draft.offered:
            draft.question = old.question
        new = draft.correction(bot, request.state.operator, [] if is_cleared else draft.chosen(others), old.scope)
        if not any(new.wordings):
            raise FieldError("question", "Write the question, since no other wording is left.")
        if new.kind == "answer":
            new.source = old.source and bot.corrections.watch_on_successor(old.source)
        if old.kind == "pointer" and (new.kind, new.answer, new.scope) == ("answer", old.answer, old.scope):
            new.kind, new.source = old.kind, old.source  # only its question or wordings have changed
        return Onward("/corrections", make_live(bot, new, lambda _: 1, [old]))

    @router.post("/{number}/undo")
    def undo(number: Id) -> Response:
        with bot.database.write() as session:
            revisions.undo(session, number)
        bot.corrections.update()
        return Onward("/corrections", "Undone. What it settled is waiting for review again.")

    return router


def _matching(corrections: Sequence[Correction], search: str) -> list[Correction]:
    return [one for one in corrections if mentions(search, one.question, one.answer, one.intent, *one.wordings)]


def _asked(session: Session, correction: Correction) -> str:
    """A dismissal keeps no words of its own, so that they go when their user asks to be forgotten."""
    tables: tuple[Any, ...] = (ReviewItem, Suggestion)
    found = (
        session.exec(select(one.wording).where(one.correction_id == correction.id).limit(1)).first() for one in tables
    )
    return next(filter(None, found), "")
