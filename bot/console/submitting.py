"""What holds for every form: it acts once, its mistakes name their field, and its notice is shown once."""

import asyncio
import hashlib
import hmac
import secrets
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.routing import APIRoute

from core.errors import AskwellError

_SUBMISSIONS_REMEMBERED = 1000


class FieldError(AskwellError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except AskwellError as error:
        raise FieldError(field, str(error)) from None


@dataclass(frozen=True)
class Notice:
    text: str
    link: tuple[str, str] | None = None  # its words and its address
    secret: str = ""
    is_bad: bool = False


class Onward(RedirectResponse):
    """The page to show after a form has acted, and what to say there."""

    def __init__(self, path: str, notice: Notice | str = "") -> None:
        super().__init__(path, 303)
        self.notice = Notice(notice) if isinstance(notice, str) else notice


class Submissions:
    def __init__(self) -> None:
        self.notices: dict[str, Notice] = {}  # by session, until a page has shown them
        self._made: OrderedDict[str, asyncio.Future[Response]] = OrderedDict()

    async def once(self, key: str, act: Callable[[], Coroutine[Any, Any, Response]]) -> Response:
        """A repeat gets the first one's result, unless that failed."""
        if key not in self._made:
            self._made[key] = asyncio.ensure_future(act())
            if len(self._made) > _SUBMISSIONS_REMEMBERED:
                self._made.popitem(last=False)
        try:
            return await asyncio.shield(self._made[key])
        except Exception:
            self._made.pop(key, None)
            raise


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def submit(request: Request) -> Response:
            if request.method != "POST":
                return await handle(request)
            await refuse_forgery(request)
            submissions: Submissions = request.app.state.submissions
            is_scripted = request.headers.get("accept") == "application/json"
            try:
                response = await submissions.once(await _fingerprint(request), lambda: handle(request))
            except (FieldError, RequestValidationError) as error:
                if not is_scripted:
                    raise
                field, message = (error.field, str(error)) if isinstance(error, FieldError) else explained(error)
                return JSONResponse({"field": field, "message": message}, 400)
            if isinstance(response, Onward) and response.notice.text:
                submissions.notices[request.state.session] = response.notice
            if not (is_scripted and isinstance(response, Onward)):
                return response
            onward = JSONResponse({"location": response.headers["location"]})
            onward.raw_headers += [header for header in response.raw_headers if header[0] == b"set-cookie"]
            return onward

        return submit


def page_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=_Route)


def explained(error: Any) -> tuple[str, str]:
    """The field and the message of pydantic's first complaint."""
    first = error.errors()[0]
    field = next((str(part) for part in reversed(first["loc"]) if isinstance(part, str)), "")
    return field, "Fill this in." if first["type"] == "missing" else f"{first['msg']}."


def csrf_token(request: Request) -> str:
    return hmac.new(getattr(request.state, "session", "").encode(errors="replace"), b"csrf", "sha256").hexdigest()


async def refuse_forgery(request: Request) -> None:
    offered = str((await request.form()).get("csrf", "")).encode(errors="replace")
    if not secrets.compare_digest(offered, csrf_token(request).encode()):
        raise HTTPException(403, "This form is out of date, or came from another site. Open the page again.")


async def _fingerprint(request: Request) -> str:
    """The same for two presses of one button on one showing of a form."""
    form = await request.form()
    fields = [(name, getattr(value, "filename", value)) for name, value in form.multi_items()]
    sent = (request.url.path, fields, form.get("once") or secrets.token_hex())
    return hashlib.sha256(ascii(sent).encode()).hexdigest()
