"""Calls to the operator's own servers."""

import json
import urllib.error
import urllib.request
from typing import Any


class ServerError(Exception):
    """It names neither the address, which may hold a token, nor the body, which may echo the conversation."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


def post_json(url: str, body: Any, seconds: float, headers: dict[str, str] | None = None) -> dict[str, Any]:
    try:
        request = urllib.request.Request(
            url, json.dumps(body).encode(), {"Content-Type": "application/json"} | (headers or {})
        )
        with urllib.request.urlopen(request, timeout=seconds) as response:
            return dict(json.load(response))
    except urllib.error.HTTPError as error:
        raise ServerError(f"HTTP {error.code}", error.code) from None
    except (OSError, ValueError, TypeError) as error:
        raise ServerError(type(getattr(error, "reason", error)).__name__) from None
