from typing import Any

from fastapi import APIRouter, Request, Response

from bot.console.pages import Typed, back_to, render
from bot.console.signing_in import FIRST_OPERATOR, first_password_file, start_session
from bot.store.credentials import SHORTEST_PASSWORD, Credentials
from bot.wiring import Bot
from core.errors import AskwellError


def routes(bot: Bot) -> APIRouter:
    router, credentials = APIRouter(prefix="/team"), Credentials(bot.database)

    def page(request: Request, made: Any = None) -> Response:
        listed = {"operators": credentials.operators(), "tokens": credentials.tokens()}
        return render(request, "team.html", 200, made=made, shortest=SHORTEST_PASSWORD, **listed)

    @router.get("")
    def show(request: Request) -> Response:
        return page(request)

    @router.post("/operators")
    def add_operator(request: Request, name: Typed) -> Response:
        return page(request, (f"The first password of {name}", credentials.add_operator(name)))

    @router.post("/operators/remove")
    def remove_operator(request: Request, name: Typed) -> Response:
        if name == request.state.operator:
            raise AskwellError("You cannot remove yourself.")
        credentials.remove_operator(name)
        return back_to("/team", "removed")

    @router.post("/tokens")
    def add_token(request: Request, name: Typed) -> Response:
        return page(request, (f"The token {name}", credentials.add_token(name)))

    @router.post("/tokens/remove")
    def remove_token(name: Typed) -> Response:
        credentials.remove_token(name)
        return back_to("/team", "removed")

    @router.post("/password")
    def change_password(request: Request, current: Typed, password: Typed) -> Response:
        name = request.state.operator
        if not credentials.is_password(name, current):
            raise AskwellError("Your current password is wrong.")
        credentials.set_password(name, password)
        if name == FIRST_OPERATOR:
            first_password_file(bot).unlink(missing_ok=True)
        return start_session(request, back_to("/team", "password"), credentials, name)

    return router
