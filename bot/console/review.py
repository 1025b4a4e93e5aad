"""The review queue, and the ways to settle a group."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Form, HTTPException, Request, Response
from pydantic import Field
from sqlmodel import Session

from bot.console.drafts import Draft, choices, make_live
from bot.console.pages import Id, Number, Paging, download, figure, render
from bot.console.submitting import Onward, page_router
from bot.review import closest, queue, revisions, suggestions
from bot.review.corrections import as_source
from bot.review.exports import queue_lines
from bot.review.questions import own_files
from bot.review.terms import outcome_of
from bot.store.schema import LARGEST_ID, Correction, LoggedTurn, SentFile
from bot.wiring import Bot
from core.errors import AskwellError
from core.scope import EVERYONE, PUBLIC
from retrieval.sameness import is_english, worth_reading

_GROUPS_A_PAGE = 25
_OFFERED, _OFFERED_IN_THE_LIST = 6, 2
_WORDINGS_CHECKED = 3


def routes(bot: Bot) -> APIRouter:
    router = page_router("/review")

    def group_at(number: int) -> queue.Group:
        with bot.database.read() as session:
            if found := queue.group(session, number):
                return found
        raise HTTPException(404, "These questions have been settled, or merged into another group.")

    @router.get("")
    def listing(request: Request, skip: Number = 0) -> Response:
        with bot.database.read() as session:
            sizes = queue.sizes(session)
            paging = Paging(len(sizes), skip, _GROUPS_A_PAGE)
            groups, ungrouped = queue.listed(session, sizes[paging.start : paging.end]), queue.ungrouped(session)
            corrected = {group.id for group in groups if revisions.behind(session, group.turns)}
        shown: dict[str, Any] = {"groups": groups, "paging": paging, "ungrouped": ungrouped, "corrected": corrected}
        return render(
            request, "review.html", turns=sum(n for _, n in sizes), outdated=bot.corrections.outdated, **shown
        )

    @router.get("/queue.csv")
    def export() -> Response:
        return download("review-queue.csv", queue_lines(bot.database))

    @router.get("/closest")
    def find(request: Request, find: str = "", group: Number = 0, up_to: Number = 0) -> Response:
        """Part of a page. With a group, each choice settles it at once."""
        passages = choices(bot, find, _OFFERED_IN_THE_LIST if group else _OFFERED) if find.strip() else []
        return render(request, "closest.html", passages=passages, group=group, up_to=up_to)

    @router.post("/flag/{turn_id}")
    def flag(turn_id: Id) -> Response:
        with bot.database.write() as session:
            if not (turn := session.get(LoggedTurn, turn_id)):
                raise HTTPException(404, "There is no such turn.")
            return Onward(f"/review/{queue.flag(session, turn)}")

    @router.post("/merge")
    def merge(
        groups: Annotated[list[Annotated[int, Field(ge=0, le=LARGEST_ID)]], Form(default_factory=list)],
    ) -> Response:
        with bot.database.write() as session:
            number = queue.merge(session, groups)
        return Onward(f"/review/{number}", "Merged. Questions like any of these will join this group.")

    @router.get("/{number}")
    def show(request: Request, number: Id, find: str = "") -> Response:
        group = group_at(number)
        with bot.database.read() as session:
            if not group.wordings:
                files = [session.get(SentFile, name) for name in own_files(session, group.newest)]
                return render(request, "own_file.html", group=group, own=list(filter(None, files)))
            earlier = revisions.behind(session, group.turns)
            # Words that several people chose are nobody's own.
            is_common = queue.askers(session, group.spellings[group.title]) > 1
            replies = suggestions.for_turns(session, [item.turn_id for item in group.items], "handoff")
            is_undecided = suggestions.were_asked_by_insiders(session, replies)
        return render(
            request,
            "group.html",
            group=group,
            question=next((one.question for one in earlier if one.question), group.title * is_common),
            earlier=earlier,
            replies=replies,
            find=find,
            passages=choices(bot, find or group.title, _OFFERED) if find or group.newest.status != "error" else [],
            intents=closest.intents(bot),
            audiences=closest.audiences(bot),
            scope=_scope(group.turns, earlier) or (None if is_undecided else EVERYONE),
        )

    @router.post("/{number}")
    def settle(request: Request, number: Id, draft: Annotated[Draft, Form()]) -> Response:
        group = group_at(number)
        if not group.wordings and draft.kind != "dismissal":
            raise AskwellError("This is about one person's own photo or file, so no answer to it holds for others.")
        chosen = draft.chosen(group.wordings)
        ticked = {item.turn_id for wording in chosen for item in group.spellings[wording]}
        turns = [turn for turn in group.turns if turn.id in ticked]
        with bot.database.read() as session:
            earlier = [] if draft.kind == "dismissal" else revisions.behind(session, turns)
        replaced = [] if draft.keep_earlier else earlier
        correction = draft.correction(bot, request.state.operator, chosen, _scope(turns, earlier), replaced)
        cited = [source for turn in turns if outcome_of(turn) == "answered" for source in turn.reply["sources"][:1]]
        if correction.kind == "answer" and cited:
            correction.source = bot.corrections.watch_on(as_source(cited[0]))

        def link(session: Session) -> int:
            unticked = [wording for wording in group.wordings if wording not in chosen]
            settled = queue.settle(session, group, draft.up_to, correction, chosen if unticked else ())
            queue.split_off(session, group, [one for one in unticked if one in draft.offered or not draft.offered])
            return settled

        notice = make_live(bot, correction, link, replaced)
        if also := correction.answer and _settle_what_it_answers(
            bot, correction, {item.turn_id for item in group.items}
        ):
            notice = replace(notice, text=f"{notice.text} It also settles {figure(also, ' other group(s)')}.")
        return Onward("/review", notice)

    return router


def _scope(turns: Sequence[LoggedTurn], earlier: Sequence[Correction]) -> str:
    """What replaces a restricted answer stays restricted."""
    cited = (source["scope"] for turn in turns for source in turn.reply["sources"])
    return max([EVERYONE, *cited, *(one.scope for one in earlier)])


def _settle_what_it_answers(bot: Bot, correction: Correction, seen: set[int]) -> int:
    """Other groups that now get this answer, whoever asks, need no second look. Only the nearest few are read."""
    with bot.database.read() as session:
        groups = queue.listed(session, queue.sizes(session)[:_GROUPS_A_PAGE])
    vector, first = bot.corrections.sameness.vector, correction.wordings[0]
    others = [
        group
        for group in groups
        if 0 < len(group.wordings) <= _WORDINGS_CHECKED and "error" not in group.reasons
        if group.newest.id not in seen and is_english(group.title) == is_english(first)
    ]
    own = vector(first)
    nearest = (others[n] for n in worth_reading(np.array([vector(one.title) @ own for one in others], np.float32)))

    def gets_it(text: str) -> bool:
        found = bot.corrections.matching(text, PUBLIC)[0]
        return bool(found and found.id == correction.id)

    covered = [group for group in nearest if all(map(gets_it, group.wordings))]
    with bot.database.write() as session:
        return sum(bool(queue.settle(session, group, group.newest.id or 0, correction)) for group in covered)
