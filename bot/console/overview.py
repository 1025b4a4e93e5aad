from collections import Counter
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from bot.console.charts import Chart
from bot.console.pages import render
from bot.review import figures
from bot.store import term_counts
from bot.wiring import Bot

_SOURCES_LISTED = 8
_FACTS = ("outcome", "feedback", "source")
_RATES = {"Answered": "answered", "Closest passages": "closest", "Thumbs down": "down", "Declined": "declined"}


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def overview(request: Request, days: Annotated[int, Query(ge=2, le=366)] = 30) -> Response:
        today = datetime.now().astimezone().date()
        first = today - timedelta(days=days - 1)
        with bot.database.read() as session:
            daily = figures.by_day(session, first, today)
            outcomes, votes, uses = (term_counts.by_value(session, fact, first, today) for fact in _FACTS)
            channels = term_counts.by_value(session, "channel", None)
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
        files = [file.path for file in bot.knowledge.search.files.values() if not (file.problem or file.is_held)]
        ranked = sorted(((path, uses[path]) for path in files), key=lambda pair: -pair[1])
        most = [pair for pair in ranked[: min(_SOURCES_LISTED, (len(ranked) + 1) // 2)] if pair[1]]
        least = ranked[len(most) :][::-1][:_SOURCES_LISTED]
        counts = {name: outcomes[name] for name in ("answered", "closest", "declined")} | {"down": votes["down"]}
        return render(
            request,
            "overview.html",
            days=days,
            period=f"since={first}&until={today}",
            turns=outcomes.total(),
            counts=counts,
            rates=figures.rates(**counts),
            erased=sum(total.turns.values()) - (outcomes.total() - outcomes["operator"]),
            total=total,
            charts=charts,
            most=most,
            least=least,
            has_files=bool(files or bot.project.intents),
            has_turns=bool(channels),
            is_connected=bool(bot.settings.telegram_token or channels["api"]),
        )

    @router.get("/telegram")
    def telegram(request: Request) -> Response:
        return render(request, "telegram.html", folder=bot.folder.path, has_token=bool(bot.settings.telegram_token))

    return router
