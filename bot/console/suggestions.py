"""Answers that handoffs, users' taps and imported chats suggest, for an operator to accept."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.console.drafts import Draft, make_live
from bot.console.pages import Id, Number, Paging, render
from bot.console.submitting import Onward, page_router
from bot.review import closest, revisions, suggestions
from bot.review.corrections import as_source
from bot.store.schema import Correction, LoggedTurn, Suggestion
from bot.wiring import Bot

_GROUPS_A_PAGE = 20


def routes(bot: Bot) -> APIRouter:
    router = page_router("/suggestions")

    @router.get("")
    def listing(request: Request, skip: Number = 0) -> Response:
        with bot.database.read() as session:
            paging = Paging(suggestions.count(session), skip, _GROUPS_A_PAGE)
            groups, ungrouped = (
                suggestions.commonest(session, paging.size, paging.start),
                suggestions.ungrouped(session),
            )
            for_insiders = {group.id for group in groups if suggestions.were_asked_by_insiders(session, group.members)}
            earlier = {group.id: _behind(session, group) for group in groups}
            newest = session.exec(select(func.max(Suggestion.id))).one()
        return render(
            request,
            "suggestions.html",
            groups=groups,
            paging=paging,
            ungrouped=ungrouped,
            newest=newest,
            earlier=earlier,
            for_insiders=for_insiders,
            audiences=closest.audiences(bot),
            watch=lambda source: bot.corrections.watch_on(as_source(source)),
        )

    @router.post("/imported")
    def dismiss_imported(request: Request, draft: Annotated[Draft, Form()]) -> Response:
        dismissal = Correction(kind="dismissal", question="", author=request.state.operator)
        notice = make_live(bot, dismissal, lambda session: suggestions.settle(session, None, draft.up_to, dismissal))
        return Onward("/suggestions", notice)

    @router.post("/{number}/passage")
    def accept_passage(request: Request, number: Id, draft: Annotated[Draft, Form()]) -> Response:
        return settle(request, number, draft.model_copy(update={"kind": "pointer"}))

    @router.post("/{number}")
    def settle(request: Request, number: Id, draft: Annotated[Draft, Form()]) -> Response:
        with bot.database.read() as session:
            if not (group := suggestions.group(session, number)):
                raise HTTPException(404, "This suggestion has been settled, or its user has erased it.")
            replaced = [] if draft.keep_earlier or draft.kind == "dismissal" else _behind(session, group)
        chosen = draft.chosen(group.wordings)
        correction = draft.correction(bot, request.state.operator, chosen, replaced=replaced)

        def link(session: Session) -> int:
            return suggestions.settle(
                session, number, draft.up_to, correction, chosen if chosen != group.wordings else ()
            )

        return Onward("/suggestions", make_live(bot, correction, link, replaced))

    return router


def _behind(session: Session, group: suggestions.Suggested) -> Sequence[Correction]:
    asked = [one.turn_id for one in group.members if one.origin == "handoff"]
    return revisions.behind(
        session, session.exec(select(LoggedTurn).where(col(LoggedTurn.id).in_(asked))) if asked else ()
    )
