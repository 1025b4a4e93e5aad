from fastapi import APIRouter, HTTPException, Request, Response

from bot.console.pages import Id, Number, Paging, Typed, render
from bot.console.submitting import FieldError, Onward, page_router
from bot.review import waiting
from bot.review.housekeeping import open_requests
from bot.review.operator_chat import unclosed
from bot.store import personal_data
from bot.store.conversations import last_turns
from bot.store.schema import Conversation, LoggedTurn
from bot.wiring import Bot


def routes(bot: Bot) -> APIRouter:
    router = page_router()

    @router.get("/handoffs")
    def listing(request: Request, skip: Number = 0) -> Response:
        with bot.database.read() as session:
            paging = Paging(open_requests(session), skip)
            requests = waiting.requests(session, paging.size, paging.start)
        return render(
            request, "handoffs.html", requests=requests, paging=paging, is_staffed=bot.operator_chat.is_staffed
        )

    @router.post("/turns/{number}/reply")
    def reply(request: Request, number: Id, text: Typed = "", hand_back: Typed = "") -> Response:
        with bot.database.write() as session:
            if not (turn := session.get(LoggedTurn, number)):
                raise HTTPException(404, "This conversation has been erased.")
            if not (text.strip() or hand_back):
                raise FieldError("text", "Write the reply first.")
            if text.strip():
                bot.operator_chat.reply(
                    session, turn.conversation_id, text.replace("\r\n", "\n"), request.state.operator
                )
            if hand_back and not unclosed(session, turn.conversation_id):
                return Onward("/handoffs", "The conversation was already back with the bot.")
            if hand_back:
                bot.operator_chat.hand_back(session, turn.conversation_id)
                return Onward("/handoffs", "The conversation is back with the bot.")
            [last] = last_turns(session, turn.conversation_id, 1)
        return Onward(f"/turns/{last.id}#reply")

    @router.post("/turns/{number}/erase")
    def erase(number: Id) -> Response:
        """As the user's own /forget does, for a request that came some other way."""
        with bot.database.write() as session:
            if not (turn := session.get(LoggedTurn, number)):
                raise HTTPException(404, "This conversation has been erased.")
            personal_data.erase(session, session.get_one(Conversation, turn.conversation_id).user_id)
        bot.database.scrub()
        return Onward("/conversations", "The user is erased.")

    return router
