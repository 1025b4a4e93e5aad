"""A chat with the bot, as a user who sees no restricted folder unless the operator asks to."""

from fastapi import APIRouter, Request, Response

from bot.channels.http.turns import Turns, uploaded
from bot.console.conversations import transcript
from bot.console.pages import back_to, render
from bot.console.review import audiences
from bot.store.conversations import Address, last_turns
from bot.turn.exchange import Message
from bot.wiring import Bot
from core.scope import PUBLIC

_TURNS_SHOWN = 12


def routes(bot: Bot, turns: Turns) -> APIRouter:
    router = APIRouter(prefix="/try")

    def address(request: Request) -> Address:
        return Address("console", request.state.operator, request.state.operator)

    @router.get("")
    def show(request: Request) -> Response:
        with bot.database.read() as session:
            ids = [turn.id for turn in last_turns(session, address(request).conversation_id, _TURNS_SHOWN)]
            return render(
                request, "try.html", 200, has_restricted=bool(bot.settings.restricted), **transcript(session, ids)
            )

    @router.post("")
    async def say(request: Request) -> Response:
        form = await request.form()
        text, media = str(form.get("says") or form.get("text") or ""), await uploaded(form)
        if text.strip() or media:
            scopes = frozenset(audiences(bot)) if form.get("restricted") else PUBLIC
            await turns.take(Message(address=address(request), text=text, media=media, scopes=scopes))
        return back_to("/try")

    return router
