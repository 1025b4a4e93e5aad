"""A chat with the bot, as a user who sees no restricted folder unless the operator asks to."""

import asyncio

from fastapi import APIRouter, Request, Response

from bot.channels.http.turns import Turns, new_name, uploaded
from bot.console.conversations import transcript
from bot.console.pages import render
from bot.console.submitting import FieldError, Onward, page_router
from bot.review.closest import audiences
from bot.store.conversations import Address, last_turns
from bot.store.schema import Mark
from bot.turn.exchange import Message
from bot.wiring import Bot
from core.scope import PUBLIC

_TURNS_SHOWN = 30


def routes(bot: Bot, turns: Turns) -> APIRouter:
    router = page_router("/try")

    def address(request: Request) -> Address:
        with bot.database.read() as session:
            thread = session.get(Mark, _mark(request))
        return Address("console", request.state.operator, request.state.operator, thread.value if thread else "")

    @router.get("")
    def show(request: Request) -> Response:
        conversation, has_restricted = address(request).conversation_id, len(audiences(bot)) > 1
        with bot.database.read() as session:
            ids = [turn.id for turn in last_turns(session, conversation, _TURNS_SHOWN)]
            return render(request, "try.html", 200, has_restricted=has_restricted, **transcript(session, ids))

    @router.post("")
    async def say(request: Request) -> Response:
        form = await request.form()
        text, media = str(form.get("says") or form.get("text") or ""), await uploaded(form)
        if not (text.strip() or media):
            raise FieldError("text", "Write something first.")
        scopes = frozenset(audiences(bot)) if form.get("restricted") else PUBLIC
        await turns.take(
            Message(address=await asyncio.to_thread(address, request), text=text, media=media, scopes=scopes)
        )
        return Onward("/try")

    @router.post("/clear")
    def clear(request: Request) -> Response:
        """A new conversation begins. The old one stays in the log, with its queue items and forms."""
        with bot.database.write() as session:
            session.merge(Mark(name=_mark(request), value=new_name()))
        return Onward("/try")

    return router


def _mark(request: Request) -> str:
    return f"trial chat of {request.state.operator}"
