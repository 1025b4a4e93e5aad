from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from bot.channels.http.turns import Turns
from bot.console import (
    conversations,
    corrections,
    forms,
    handoffs,
    knowledge,
    overview,
    review,
    signing_in,
    team,
    trying,
)
from bot.console.pages import FOLDER, refuse_forgery, render
from bot.review import queue
from bot.review.housekeeping import Housekeeping, open_requests
from bot.wiring import Bot

_PAGES = (overview, conversations, review, corrections, handoffs, knowledge, forms, team)


def add_console(app: FastAPI, bot: Bot, turns: Turns, housekeeping: Housekeeping) -> None:
    def prepare(request: Request) -> None:
        if request.method == "GET" and not request.url.path.startswith("/files/"):
            housekeeping.catch_up()
            with bot.database.read() as session:
                waiting = queue.open_turns(session) + len(bot.corrections.outdated)
                request.state.badges = {"/review": waiting, "/handoffs": open_requests(session)}

    app.state.name = bot.settings.name or bot.folder.path.name
    signed_in = APIRouter(include_in_schema=False, dependencies=[Depends(refuse_forgery), Depends(prepare)])

    @signed_in.get("/docs")
    def api_docs(request: Request) -> Response:
        return render(request, "api.html", spec=app.openapi())

    for routes in (*(page.routes(bot) for page in _PAGES), trying.routes(bot, turns)):
        signed_in.include_router(routes)
    app.include_router(signed_in)
    app.include_router(signing_in.routes(bot))
    app.mount("/static", StaticFiles(directory=FOLDER / "static"))
