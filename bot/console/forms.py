from fastapi import APIRouter, Request, Response
from sqlalchemy import func
from sqlmodel import col, select

from bot.console.pages import Number, Paging, download, render
from bot.review.exports import cell, form_lines
from bot.store.schema import FinishedForm, User
from bot.wiring import Bot


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/forms")
    def listing(request: Request, form: str = "", skip: Number = 0) -> Response:
        with bot.database.read() as session:
            counts = dict(session.exec(select(FinishedForm.form, func.count()).group_by(FinishedForm.form)).all())
            form = form or next(iter(counts), "")
            latest = (
                select(FinishedForm, User)
                .join(User)
                .where(FinishedForm.form == form)
                .order_by(col(FinishedForm.id).desc())
            )
            paging = Paging(counts.get(form, 0), skip)
            rows = session.exec(latest.offset(paging.start).limit(paging.size)).all()
        slots = list({slot: None for row, _ in rows for slot in row.slots})
        return render(request, "forms.html", counts=counts, form=form, rows=rows, slots=slots, paging=paging, cell=cell)

    @router.get("/forms.csv")
    def export(form: str) -> Response:
        return download(f"{form}.csv", form_lines(bot.database, form))

    return router
