from collections import Counter
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from bot.console.charts import Chart
from bot.console.pages import render
from bot.review import figures
from bot.wiring import Bot

_SOURCES_LISTED = 8
_RATES = {"Answered": "answered", "Declined": "declined", "Thumbs down": "down"}


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def overview(request: Request, days: Annotated[int, Query(ge=2, le=366)] = 30) -> Response:
        today = datetime.now().astimezone().date()
        first = today - timedelta(days=days - 1)
        with bot.database.read() as session:
            daily, uses = figures.by_day(session, first, today), figures.source_uses(session, first)
        dates, each, total = list(daily), list(daily.values()), figures.Figures(Counter())
        for day in each:
            total.counts.update(day.counts)
        rates, by_route = [day.rates for day in each], [day.routes for day in each]
        times = {name: [day.milliseconds(part) for day in each] for name, part in (("Median", 0.5), ("95%", 0.95))}
        routed = {route: [day[route] for day in by_route] for route, _ in total.routes.most_common()}
        charts = {
            "Conversations": Chart(dates, {"Conversations": [day.counts["conversations"] for day in each]}, "", True),
            "How questions went": Chart(
                dates, {name: [day[key] for day in rates] for name, key in _RATES.items()}, "%"
            ),
            "Where replies came from": Chart(dates, routed, is_stacked=True),
            "Time to reply": Chart(dates, times, " ms"),
        }
        files = [file.path for file in bot.knowledge.search.files.values() if not file.problem]
        ranked = sorted(((path, uses[path]) for path in files), key=lambda pair: -pair[1])
        most = [pair for pair in ranked[: min(_SOURCES_LISTED, (len(ranked) + 1) // 2)] if pair[1]]
        least = ranked[len(most) :][::-1][:_SOURCES_LISTED]
        return render(request, "overview.html", days=days, total=total, charts=charts, most=most, least=least)

    return router
