import logging
import re
import sys
import threading
from pathlib import Path

from fastapi import APIRouter, Depends, Request, Response

from bot.channels.http.gate import cookie_name
from bot.channels.rate_limit import RateLimit
from bot.console.pages import Typed, render
from bot.console.submitting import Onward, refuse_forgery
from bot.store.credentials import SESSION_LIFETIME, Credentials
from bot.wiring import Bot

log = logging.getLogger(__name__)

FIRST_OPERATOR = "admin"
_TRIES_A_MINUTE = 10
_OWN_PAGE = re.compile(r"/(?![/\\])[^\x00-\x20]*")


def first_password_file(bot: Bot) -> Path:
    return bot.folder.state() / "first-password"


def ensure_an_operator(bot: Bot) -> None:
    """The password goes to a file and to a person's terminal, never to a log."""
    credentials, file = Credentials(bot.database), first_password_file(bot)
    if not credentials.operators():
        file.touch(0o600)
        password = credentials.add_operator(FIRST_OPERATOR)
        file.write_text(f"{password}\n", encoding="utf-8")
        if sys.stderr.isatty():
            print(f"\n  Sign in to the console as {FIRST_OPERATOR}, with the password {password}\n", file=sys.stderr)
    elif file.exists() and not credentials.is_password(FIRST_OPERATOR, file.read_text(encoding="utf-8").strip()):
        file.unlink()
    if file.exists():
        log.info("Sign in as %s, with the password in %s", FIRST_OPERATOR, file)


def start_session(request: Request, response: Response, credentials: Credentials, name: str) -> Response:
    request.state.session = credentials.open_session(name)
    response.set_cookie(
        cookie_name(request),
        request.state.session,
        max_age=int(SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.headers.get("x-forwarded-proto") == "https" or request.url.scheme == "https",
    )
    return response


def routes(bot: Bot) -> APIRouter:
    router, credentials = APIRouter(include_in_schema=False), Credentials(bot.database)
    tries, hashing = RateLimit(_TRIES_A_MINUTE), threading.Lock()

    @router.get("/signin")
    def form(request: Request) -> Response:
        return render(request, "signin.html", problem="", name="")

    @router.post("/signin")
    def sign_in(request: Request, name: Typed = "", password: Typed = "", next: str = "/") -> Response:
        name, address = name.strip().lower(), request.client.host if request.client else ""
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return render(request, "signin.html", 403, problem="Sign in from this page.", name="")
        if not tries.allows(address):
            return render(request, "signin.html", 429, problem="Too many tries. Wait a minute.", name=name)
        with hashing:  # each check takes a core for a moment
            if not credentials.is_password(name, password):
                return render(request, "signin.html", 401, problem="That name or password is wrong.", name=name)
        tries.forget(address)
        return start_session(request, Onward(next if _OWN_PAGE.fullmatch(next) else "/"), credentials, name)

    @router.post("/signout", dependencies=[Depends(refuse_forgery)])
    def sign_out(request: Request) -> Response:
        with bot.database.write() as session:
            Credentials.spend(session, "session", request.state.session)
        response = Onward("/signin")
        response.delete_cookie(cookie_name(request))
        return response

    return router
