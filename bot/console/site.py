from dataclasses import dataclass

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from bot.channels.http.turns import Turns
from bot.console import (
    conversations,
    corrections,
    file,
    forms,
    handoffs,
    importing,
    knowledge,
    overview,
    review,
    signing_in,
    suggestions,
    team,
    trying,
)
from bot.console.pages import FOLDER, render
from bot.console.submitting import Submissions
from bot.review import queue, waiting
from bot.review.housekeeping import Housekeeping, open_requests
from bot.review.suggestions import count as suggested
from bot.review.waiting import Waiting
from bot.wiring import Bot

_PAGES = (overview, conversations, corrections, handoffs, knowledge, file, forms, team, importing, review, suggestions)
_NOT_PAGES = ("/files/", "/review/closest")


@dataclass(frozen=True)
class Pulse:
    """What every page shows around its content, and keeps current."""

    badges: dict[str, int]
    waiting: int
    longest_waiting: Waiting | None


def add_console(app: FastAPI, bot: Bot, turns: Turns, housekeeping: Housekeeping) -> None:
    def take_pulse(request: Request) -> None:
        if request.method == "GET" and not request.url.path.startswith(_NOT_PAGES):
            housekeeping.catch_up()
            if request.url.path in ("/review", "/suggestions"):
                housekeeping.wait_for_groups()
            files = bot.knowledge.search.files.values()
            with bot.database.read() as session:
                badges = {
                    "/review": queue.open_turns(session) + len(bot.corrections.outdated),
                    "/suggestions": suggested(session),
                    "/handoffs": open_requests(session),
                    "/knowledge": sum(bool(one.problem or one.is_held) for one in files),
                }
                first = next(iter(waiting.requests(session, limit=1, only_unanswered=True)), None)
                request.state.pulse = Pulse(badges, waiting.unanswered(session), first)

    app.state.name, app.state.submissions = bot.settings.name or bot.folder.path.name, Submissions()
    signed_in = APIRouter(include_in_schema=False, dependencies=[Depends(take_pulse)])

    @signed_in.get("/docs")
    def api_docs(request: Request) -> Response:
        return render(request, "api.html", spec=app.openapi())

    @signed_in.get("/pulse")
    def pulse(request: Request) -> Response:
        return render(request, "layout.html")

    for page in _PAGES:
        signed_in.include_router(page.routes(bot))
    signed_in.include_router(trying.routes(bot, turns))
    app.include_router(signed_in)
    app.include_router(signing_in.routes(bot))
    app.mount("/static", StaticFiles(directory=FOLDER / "static"))
