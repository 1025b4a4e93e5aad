"""Everything that is served over HTTP."""

import logging
from collections.abc import Callable
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import ValidationError
from sqlalchemy import text
from starlette.exceptions import HTTPException

from bot.channels.http import ask, chat_completions, rasa
from bot.channels.http.failures import UNAVAILABLE, failure
from bot.channels.http.gate import Gate
from bot.channels.http.histories import Histories
from bot.channels.http.metrics import Metrics
from bot.channels.http.turns import Turns
from bot.channels.threads import TurnThreads
from bot.console.site import add_console
from bot.review.housekeeping import Housekeeping
from bot.store.credentials import Credentials
from bot.store.database import OUTAGES
from bot.wiring import Bot
from core.errors import AskwellError

log = logging.getLogger(__name__)


def make_app(
    bot: Bot,
    threads: TurnThreads,
    housekeeping: Housekeeping,
    is_from_telegram: Callable[[Request], bool] = lambda _: False,
) -> FastAPI:
    app = FastAPI(title="Askwell", version=version("askwell"), docs_url=None, redoc_url=None)
    turns = Turns(bot.assistant, threads, bot.settings.messages_per_minute)
    app.add_middleware(Gate, Credentials(bot.database), is_from_telegram)
    for routes in (
        ask.routes(turns),
        rasa.routes(bot, turns),
        chat_completions.routes(turns, Histories(bot.database), bot.assistant.say),
    ):
        app.include_router(routes)

    @app.get("/healthz")
    def health() -> dict[str, str]:
        """200 while the database answers, else 503. It needs no token."""
        with bot.database.read() as session:
            session.connection().execute(text("SELECT 1"))
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response)
    def metrics() -> Response:
        """In Prometheus's text format."""
        housekeeping.catch_up()
        return Response(generate_latest(Metrics(bot)), media_type=CONTENT_TYPE_LATEST)

    add_console(app, bot, turns, housekeeping)
    for kind in (HTTPException, RequestValidationError, ValidationError, AskwellError, *OUTAGES):
        app.add_exception_handler(kind, _explain)
    scheme = {"token": {"type": "http", "scheme": "bearer"}}
    app.openapi()["components"]["securitySchemes"], app.openapi()["security"] = scheme, [{"token": []}]
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return failure(request, error.status_code, error.detail)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        if first["loc"] == ("body",):
            return failure(request, 422, "Send a JSON object, with the header Content-Type: application/json.")
        return failure(request, 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")
    if isinstance(error, AskwellError):
        return failure(request, 400, str(error))
    log.error("A request failed", exc_info=error)
    return failure(request, 503, UNAVAILABLE)
