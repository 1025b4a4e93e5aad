"""What every page shares."""

import hmac
import secrets
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import fastapi
from fastapi import Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.store.schema import LARGEST_ID
from bot.turn.exchange import Storable

FOLDER = Path(__file__).parent
Id = Annotated[int, fastapi.Path(ge=0, le=LARGEST_ID)]
Number = Annotated[int, fastapi.Query(ge=0, le=LARGEST_ID)]
Typed = Annotated[Storable, Form()]
ROWS_A_PAGE = 50

_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    shared = {
        "request": request,
        "operator": getattr(request.state, "operator", ""),
        "badges": getattr(request.state, "badges", {}),
        "bot_name": request.app.state.name,
        "csrf": _csrf_token(request),
        "done": request.query_params.get("done", ""),
        "link": lambda **changes: "?" + urlencode({**request.query_params, "done": "", **changes}),
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status)


def back_to(path: str, done: str = "") -> RedirectResponse:
    """`done` names one of the notices in layout.html."""
    return RedirectResponse(f"{path}?done={done}" if done else path, 303)


def download(name: str, lines: Iterable[str]) -> StreamingResponse:
    def chunks(rest: Iterator[str]) -> Iterator[str]:
        while chunk := "".join(islice(rest, 500)):
            yield chunk

    kind = "text/csv" if name.endswith(".csv") else "text/plain"
    saved_as = {"content-disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return StreamingResponse(chunks(iter(lines)), media_type=kind, headers=saved_as)


async def refuse_forgery(request: Request) -> None:
    if request.method == "POST":
        offered = str((await request.form()).get("csrf", "")).encode(errors="replace")
        if not secrets.compare_digest(offered, _csrf_token(request).encode()):
            raise HTTPException(403, "This form is out of date, or came from another site. Open the page again.")


def _csrf_token(request: Request) -> str:
    return hmac.new(getattr(request.state, "session", "").encode(errors="replace"), b"csrf", "sha256").hexdigest()


def _when(time: datetime) -> str:
    here = time.astimezone()
    return (
        f"{here.day} {here:%b}{'' if here.year == datetime.now().astimezone().year else f' {here.year}'}, {here:%H:%M}"
    )


def _figure(value: float | None, unit: str = "") -> str:
    """A unit with a final "(s)" is counted."""
    return "–" if value is None else f"{value:,.0f}{unit.replace('(s)', 's' * (value != 1))}"


_templates.filters |= {"when": _when, "figure": _figure}
