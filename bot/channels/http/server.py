import asyncio
import socket
from contextlib import AbstractContextManager, nullcontext

import uvicorn
from fastapi import FastAPI

from core.errors import AskwellError
from core.settings import Settings

_USUAL_PORTS = range(8080, 8100)


def listen(settings: Settings) -> socket.socket:
    """With no port set, the first free one, so that several bots run on one machine."""
    family = socket.AF_INET6 if ":" in settings.http_host else socket.AF_INET
    for port in _USUAL_PORTS if settings.http_port is None else [settings.http_port]:
        try:
            listener = socket.create_server((settings.http_host, port), family=family, backlog=1024)
        except OSError as error:
            cause = error.strerror
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit it
            return listener
    raise AskwellError(f"Cannot listen on {settings.http_host}:{port}: {cause}. Set ASKWELL_HTTP_PORT.")


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The service as a whole handles them."""
        return nullcontext()


async def run(app: FastAPI, listener: socket.socket) -> None:
    """Until it is cancelled. There is no access log, since addresses hold tokens and searches."""
    options = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=4
    )
    server = _Server(options)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving
