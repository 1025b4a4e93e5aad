"""Who gets in. It runs before any body is read, and a path that is not named here needs an operator's session."""

import asyncio
from collections.abc import Callable
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.channels.http.failures import API_PATHS, UNAVAILABLE, failure
from bot.store.credentials import Credentials
from bot.store.database import OUTAGES
from core import limits

_OPEN = ("/healthz", "/signin", "/static/console.css", "/static/icon.svg")
_FOR_BOTH = ("/metrics", "/docs", "/openapi.json")
_WITH_MEDIA = 2 * limits.SENT_BYTES
_MOST_BYTES = {
    **dict.fromkeys(("/knowledge", "/knowledge/replace", "/suggestions/import"), limits.FILE_BYTES + limits.MEGABYTE),
    **dict.fromkeys(("/api/ask", "/v1/chat/completions", "/try"), _WITH_MEDIA),
}
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, and two bots on one machine must not sign each other out."""
    return f"askwell_{request.scope['server'][1]}"


class Gate:
    def __init__(self, app: ASGIApp, credentials: Credentials, is_from_telegram: Callable[[Request], bool]) -> None:
        self._app, self._credentials, self._is_from_telegram = app, credentials, is_from_telegram

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, most, received = Request(scope), _MOST_BYTES.get(scope["path"], limits.MEGABYTE), 0
        too_large = f"The request is over the limit of {most // limits.MEGABYTE} MB."

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, own_address = MutableHeaders(scope=message), str(request.base_url)
                headers.update(_HEADERS)
                if headers.get("location", "").startswith(own_address):  # out of reach behind a proxy
                    headers["location"] = "/" + headers["location"].removeprefix(own_address).lstrip("/")
            await send(message)

        try:
            refusal = None if await self._admits(request) else _refusal(request)
        except OUTAGES:
            refusal = failure(request, 503, UNAVAILABLE)
        if not refusal and int(request.headers.get("content-length", 0)) > most:
            refusal = failure(request, 413, too_large)
        if not refusal and ("\0" in scope["path"] or b"%00" in scope["query_string"]):
            refusal = failure(request, 400, "The address holds a zero byte.")
        await (refusal or self._app)(scope, counting, with_headers)

    async def _admits(self, request: Request) -> bool:
        path, state = request.scope["path"], request.state
        if path in _OPEN or self._is_from_telegram(request):
            return True
        if path.startswith(API_PATHS) or path in _FOR_BOTH:
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            token = token.strip() if scheme.lower() == "bearer" else request.query_params.get("token", "")
            state.client = token and await asyncio.to_thread(self._credentials.holder, "token", token)
            if state.client or path not in _FOR_BOTH:
                return bool(state.client)
        state.session = request.cookies.get(cookie_name(request), "")
        state.operator = state.session and await asyncio.to_thread(self._credentials.holder, "session", state.session)
        return bool(state.operator)


def _refusal(request: Request) -> Response:
    path, query = request.scope["path"], request.url.query
    if "text/html" in request.headers.get("accept", "") and not path.startswith(API_PATHS):
        onward = f"?next={quote(f'{path}?{query}'.rstrip('?'))}" if request.method == "GET" and path != "/" else ""
        return RedirectResponse(f"/signin{onward}", 303)
    needed = "an API token, as `Authorization: Bearer TOKEN`. `askwell token add NAME` makes one"
    is_api = path.startswith(API_PATHS) or path in _FOR_BOTH
    refusal = failure(request, 401, f"This needs {needed}." if is_api else "This needs an operator to sign in.")
    refusal.headers["www-authenticate"] = "Bearer"
    return refusal
