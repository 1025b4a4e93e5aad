from fastapi import APIRouter, HTTPException, Request, Response
from sqlmodel import col, select

from bot.console.pages import Id, Typed, back_to, render
from bot.store.conversations import last_turns
from bot.store.schema import Conversation, Handoff, LoggedTurn
from bot.wiring import Bot

_LISTED, _TURNS_SHOWN = 100, 3


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/handoffs")
    def listing(request: Request) -> Response:
        unclosed = select(Handoff, Conversation.user_id).join(Conversation).where(Handoff.state != "closed")
        with bot.database.read() as session:
            rows = session.exec(unclosed.order_by(col(Handoff.state) == "ticket", col(Handoff.id)).limit(_LISTED)).all()
            requests = [(one, user, last_turns(session, one.conversation_id, _TURNS_SHOWN)) for one, user in rows]
        return render(request, "handoffs.html", requests=requests, is_staffed=bot.operator_chat.is_staffed)

    @router.post("/turns/{number}/reply")
    def reply(request: Request, number: Id, text: Typed = "", hand_back: Typed = "") -> Response:
        with bot.database.write() as session:
            if not (turn := session.get(LoggedTurn, number)):
                raise HTTPException(404, "This conversation has been erased.")
            if text.strip() or not hand_back:
                bot.operator_chat.reply(
                    session, turn.conversation_id, text.replace("\r\n", "\n"), request.state.operator
                )
            if hand_back:
                bot.operator_chat.hand_back(session, turn.conversation_id)
            [last] = last_turns(session, turn.conversation_id, 1)
        return back_to("/handoffs", "handed_back") if hand_back else back_to(f"/turns/{last.id}#reply")

    return router
