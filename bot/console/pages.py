"""What every page shares."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import fastapi
from fastapi import Form, Request
from fastapi.responses import HTMLResponse, StreamingResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.console.submitting import csrf_token
from bot.review.anonymous import MASK
from bot.review.terms import outcome_of
from bot.store.schema import LARGEST_ID, User
from bot.turn.exchange import Storable
from core.text.words import fold

FOLDER = Path(__file__).parent
Id = Annotated[int, fastapi.Path(ge=0, le=LARGEST_ID)]
Number = Annotated[int, fastapi.Query(ge=0, le=LARGEST_ID)]
Typed = Annotated[Storable, Form()]
Ticked = Annotated[list[Storable], Form(default_factory=list)]
ROWS_A_PAGE = 50

_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@dataclass(frozen=True)
class Paging:
    total: int
    skip: int
    size: int = ROWS_A_PAGE

    @property
    def start(self) -> int:
        """A page that has since emptied shows the last one."""
        return min(self.skip, max(0, self.total - 1) // self.size * self.size)

    @property
    def end(self) -> int:
        return min(self.total, self.start + self.size)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    is_shown = status == 200 and not is_in_background(request)
    shared = {
        "request": request,
        "operator": getattr(request.state, "operator", ""),
        "pulse": getattr(request.state, "pulse", None),
        "bot_name": request.app.state.name,
        "csrf": csrf_token(request),
        "notice": is_shown and request.app.state.submissions.notices.pop(getattr(request.state, "session", ""), None),
        "link": lambda **changes: "?" + urlencode({k: v for k, v in {**request.query_params, **changes}.items() if v}),
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status)


def is_in_background(request: Request) -> bool:
    """Whether a page asked for it by itself, in which case a notice would go unseen."""
    return "x-background" in request.headers


def download(name: str, lines: Iterable[str]) -> StreamingResponse:
    def chunks(rest: Iterator[str]) -> Iterator[str]:
        while chunk := "".join(islice(rest, 500)):
            yield chunk

    kind = "text/csv" if name.endswith(".csv") else "text/plain"
    return StreamingResponse(chunks(iter(lines)), media_type=kind, headers=saved_as(name))


def saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}


def mentions(search: str, *texts: str) -> bool:
    written = fold(" ".join(texts))
    return all(word in written for word in fold(search).split())


def figure(value: float | None, unit: str = "") -> str:
    """A unit with a final "(s)" is counted."""
    return "–" if value is None else f"{value:,.0f}{unit.replace('(s)', 's' * (value != 1))}"


def _when(time: datetime) -> str:
    here = time.astimezone()
    return (
        f"{here.day} {here:%b}{'' if here.year == datetime.now().astimezone().year else f' {here.year}'}, {here:%H:%M}"
    )


def _who(user: User) -> str:
    return " ".join(filter(None, [user.name, user.username and f"@{user.username}"])) or user.id


_templates.filters |= {"when": _when, "figure": figure, "who": _who, "outcome": outcome_of}
_templates.tests["masked"] = MASK.search
_templates.globals["nonce"] = lambda: secrets.token_hex(8)
