"""Calls to the servers that the operator names."""

import json
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import Any

_MOST_BYTES = 2_000_000


class ServerError(Exception):
    """It names neither the address, which may hold a token, nor the body, which may echo the conversation."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


def post_json(url: str, body: Any, seconds: float, headers: dict[str, str] | None = None) -> dict[str, Any]:
    with opened(url, seconds, body, headers) as response:
        return dict(json.load(response))


def get_json(url: str, seconds: float, accept: str) -> Any:
    with opened(url, seconds, headers={"Accept": accept}) as response:
        deadline, content = time.monotonic() + seconds, b""
        while chunk := response.read1(_MOST_BYTES):
            content += chunk
            if len(content) > _MOST_BYTES or time.monotonic() > deadline:
                raise ServerError("the reply is too long or too slow")
        return json.loads(content)


@contextmanager
def opened(
    url: str,
    seconds: float,
    body: Any = None,
    headers: dict[str, str] | None = None,
    redirects: urllib.request.HTTPRedirectHandler | None = None,
) -> Iterator[HTTPResponse]:
    try:
        sent = (
            {"User-Agent": "Askwell"} | ({} if body is None else {"Content-Type": "application/json"}) | (headers or {})
        )
        request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), sent)
        send = urllib.request.build_opener(redirects).open if redirects else urllib.request.urlopen
        with send(request, timeout=seconds) as response:
            yield response
    except urllib.error.HTTPError as error:
        raise ServerError(f"HTTP {error.code}", error.code) from None
    except (OSError, ValueError, TypeError, EOFError, HTTPException) as error:
        raise ServerError(type(getattr(error, "reason", error)).__name__) from None
