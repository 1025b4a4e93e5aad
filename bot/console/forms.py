from fastapi import APIRouter, Request, Response
from sqlalchemy import func
from sqlmodel import col, select

from bot.console.pages import ROWS_A_PAGE, Number, download, render
from bot.review.exports import cell, form_lines
from bot.store.schema import FinishedForm
from bot.wiring import Bot


def routes(bot: Bot) -> APIRouter:
    router = APIRouter()

    @router.get("/forms")
    def listing(request: Request, form: str = "", skip: Number = 0) -> Response:
        with bot.database.read() as session:
            counts = dict(session.exec(select(FinishedForm.form, func.count()).group_by(FinishedForm.form)).all())
            form = form or next(iter(counts), "")
            latest = select(FinishedForm).where(FinishedForm.form == form).order_by(col(FinishedForm.id).desc())
            rows = session.exec(latest.offset(skip).limit(ROWS_A_PAGE)).all()
        slots = list({slot: None for row in rows for slot in row.slots})
        more = skip + ROWS_A_PAGE if counts.get(form, 0) > skip + ROWS_A_PAGE else None
        return render(request, "forms.html", counts=counts, form=form, rows=rows, slots=slots, more=more, cell=cell)

    @router.get("/forms.csv")
    def export(form: str) -> Response:
        return download(f"{form}.csv", form_lines(bot.database, form))

    return router
