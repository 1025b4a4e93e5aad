"""The review queue, and the four ways to settle a group."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from pydantic import BaseModel, Field, Json

from bot.console.pages import Id, Number, back_to, render
from bot.review import queue
from bot.review.corrections import as_source
from bot.store.schema import LARGEST_ID, Correction, LoggedTurn
from bot.turn.exchange import Storable
from bot.wiring import Bot
from core import limits
from core.answers import Source
from core.errors import AskwellError
from core.scope import EVERYONE, folder_scope
from core.text.detection import language_of
from core.text.words import words
from nlu.builtin import Builtin
from nlu.question import analyse

_GROUPS_A_PAGE, _PASSAGES_OFFERED, _MOST_WORDINGS = 25, 6, 20


class Settlement(BaseModel):
    kind: Literal["answer", "pointer", "intent", "dismissal"]
    up_to: int = Field(LARGEST_ID, ge=0, le=LARGEST_ID)
    question: Storable = Field("", max_length=queue.LONGEST_WORDING)
    wordings: list[Storable] = Field([], max_length=_MOST_WORDINGS)
    answer: Storable = Field("", max_length=limits.MESSAGE_CHARACTERS)
    passage: Json[Source] | None = None
    intent: str = ""
    scope: str = EVERYONE


def audiences(bot: Bot) -> dict[str, str]:
    return {EVERYONE: "Everyone"} | {folder_scope(name): f"Those who see {name}" for name in bot.settings.restricted}


def passages_like(bot: Bot, text: str) -> list[tuple[Source, str]]:
    """Each with what a form sends back when it is chosen."""
    question = analyse(text[: queue.LONGEST_WORDING], language_of(text) or "en", frozenset(audiences(bot)))
    sources = [hit.source(hit.passage.text) for hit in bot.knowledge.search.hits(question)[:_PASSAGES_OFFERED]]
    return [(source, json.dumps(watched(bot, source))) for source in sources]


def watched(bot: Bot, source: Source) -> dict[str, Any]:
    if bot.knowledge.index.holds(source) and (watch := bot.corrections.watch_on(source)):
        return watch
    raise AskwellError("That passage has changed since the page was shown. Open it again.")


def routes(bot: Bot) -> APIRouter:
    router = APIRouter(prefix="/review")
    intents = sorted({*bot.project.intents, *Builtin})

    def group_at(number: int) -> queue.Group:
        with bot.database.read() as session:
            if found := queue.group(session, number):
                return found
        raise HTTPException(404, "These questions have been settled.")

    @router.get("")
    def listing(request: Request, skip: Number = 0) -> Response:
        with bot.database.read() as session:
            groups = queue.commonest(session, _GROUPS_A_PAGE + 1, skip)
        more = skip + _GROUPS_A_PAGE if len(groups) > _GROUPS_A_PAGE else None
        return render(
            request, "review.html", groups=groups[:_GROUPS_A_PAGE], more=more, outdated=bot.corrections.outdated
        )

    @router.post("/flag/{turn_id}")
    def flag(turn_id: Id) -> Response:
        with bot.database.write() as session:
            if not session.get(LoggedTurn, turn_id):
                raise HTTPException(404, "There is no such turn.")
            return back_to(f"/review/{queue.flag(session, turn_id)}")

    @router.get("/{number}")
    def show(request: Request, number: Id, find: str = "") -> Response:
        group = group_at(number)
        passages = [] if group.newest.status == "error" and not find else passages_like(bot, find or group.wordings[0])
        choices: dict[str, Any] = {"passages": passages, "intents": intents, "audiences": audiences(bot)}
        scopes = (source["scope"] for turn, _ in group.latest for source in turn.reply["sources"])
        choices["suggested_scope"] = max(scopes, default=EVERYONE)  # what replaces a restricted answer stays restricted
        return render(request, "group.html", 200, group=group, wordings=group.wordings, find=find, **choices)

    @router.post("/{number}")
    def settle(request: Request, number: Id, settlement: Annotated[Settlement, Form()]) -> Response:
        group = group_at(number)
        chosen = [" ".join(text.split())[: queue.LONGEST_WORDING] for text in settlement.wordings]
        question = " ".join(settlement.question.split()) or group.wordings[0]
        if chosen and question in group.wordings and question not in chosen:  # it was filled in, and then unticked
            question = chosen[0]
        wordings = [] if settlement.kind == "dismissal" else list(dict.fromkeys(filter(None, [question, *chosen])))
        correction = Correction(
            kind=settlement.kind, question=question, wordings=wordings, author=request.state.operator
        )
        if settlement.kind == "answer":
            if not settlement.answer.strip() or settlement.scope not in audiences(bot):
                raise AskwellError("Write the answer first.")
            correction.answer, correction.scope = settlement.answer.strip().replace("\r\n", "\n"), settlement.scope
            cited = [source for turn, _ in group.latest for source in turn.reply["sources"][:1]]
            correction.source = bot.corrections.watch_on(as_source(cited[0])) if cited else None
        elif settlement.kind == "pointer":
            if not settlement.passage:
                raise AskwellError("Choose a passage first.")
            source = settlement.passage
            correction.answer, correction.scope, correction.source = source.context, source.scope, watched(bot, source)
        elif settlement.kind == "intent":
            if settlement.intent not in intents:
                raise AskwellError("Choose an intent first.")
            correction.intent = settlement.intent
        ticked = [words(text) for text in chosen]
        left_out = [turn for turn, _ in group.latest if ticked and words(queue.wording_of(turn)) not in ticked]
        with bot.database.write() as session:
            queue.settle(session, number, settlement.up_to, correction, left_out)
        bot.corrections.update()
        if correction.answer:
            _settle_what_it_answers(bot, correction, {turn.id for turn in left_out})
        return back_to("/review", settlement.kind)

    return router


def _settle_what_it_answers(bot: Bot, correction: Correction, left_out: set[int | None]) -> None:
    """Other groups that now get this answer in every wording need no second look."""
    with bot.database.read() as session:
        groups = queue.commonest(session, _GROUPS_A_PAGE)
    for group in groups:
        if group.newest.id not in left_out and all(bot.corrected.covers(text, correction) for text in group.wordings):
            with bot.database.write() as session:
                queue.join(session, group.id, group.newest.id or 0, correction)
