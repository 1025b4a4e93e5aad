from fastapi import APIRouter, Request, Response

from bot.console.pages import Typed, render
from bot.console.signing_in import FIRST_OPERATOR, first_password_file, start_session
from bot.console.submitting import FieldError, Notice, Onward, blaming, page_router
from bot.store.credentials import SHORTEST_PASSWORD, Credentials
from bot.wiring import Bot
from core.errors import AskwellError


def routes(bot: Bot) -> APIRouter:
    router, credentials = page_router("/team"), Credentials(bot.database)

    @router.get("")
    def show(request: Request) -> Response:
        listed = {"operators": credentials.operators(), "tokens": credentials.tokens()}
        return render(request, "team.html", 200, shortest=SHORTEST_PASSWORD, **listed)

    @router.post("/operators")
    def add_operator(name: Typed) -> Response:
        with blaming("name"):
            return Onward("/team", Notice(f"The first password of {name}", secret=credentials.add_operator(name)))

    @router.post("/operators/remove")
    def remove_operator(request: Request, name: Typed) -> Response:
        if name.strip().lower() == request.state.operator:
            raise AskwellError("You cannot remove yourself.")
        tokens = ", ".join(credentials.remove_operator(name))
        return Onward("/team", f"{name} is removed." + (f" So are their tokens: {tokens}." if tokens else ""))

    @router.post("/tokens")
    def add_token(request: Request, name: Typed) -> Response:
        with blaming("name"):
            token = credentials.add_token(name, request.state.operator)
        return Onward("/team", Notice(f"The token {name}", secret=token))

    @router.post("/tokens/remove")
    def remove_token(name: Typed) -> Response:
        credentials.remove_token(name)
        return Onward("/team", f"The token {name} no longer works.")

    @router.post("/password")
    def change_password(request: Request, current: Typed, password: Typed) -> Response:
        name = request.state.operator
        if not credentials.is_password(name, current):
            raise FieldError("current", "Your current password is wrong.")
        with blaming("password"):
            credentials.set_password(name, password)
        if name == FIRST_OPERATOR:
            first_password_file(bot).unlink(missing_ok=True)
        onward = Onward("/team", "Your password is changed, and your other sessions are signed out.")
        return start_session(request, onward, credentials, name)

    return router
