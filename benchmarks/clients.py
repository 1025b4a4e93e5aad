"""One way to talk to a bot through each of its interfaces: `ask(user, text, voice=bytes, image=bytes)`."""

import base64
import http.client
import json
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers import ASKWELL, talking_to
from tests.helpers import askwell, serving
from tests.telegram_server import TelegramServer

UNLIMITED = {"ASKWELL_AUDIENCE": "everyone", "ASKWELL_MESSAGES_PER_MINUTE": "1000000", "ASKWELL_JUDGE": ""}


def timed(action, *arguments, **options) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def memory(pid: int, field: str = "VmHWM") -> int:
    """In megabytes, on Linux."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) // 1024


@contextmanager
def batch(folder: Path):
    with talking_to([ASKWELL, "ask", "--bot", folder, "--jsonl"]) as send, tempfile.TemporaryDirectory() as scratch:

        def ask(user, text, **media):
            for name, data in media.items():
                Path(scratch, name).write_bytes(data)
            return send(user=user, text=text, **{name: f"{scratch}/{name}" for name in media})

        yield ask


class Service:
    def __init__(self, process, telegram, token):
        self.process, self._telegram, self._token = process, telegram, token
        self.by_http = self.connect()

    def by_telegram(self, user, text, voice=None, image=None):
        server = self._telegram
        if voice:
            return server.ask(user, None, voice=server.file(voice, duration=3))
        return server.ask(user, None, photo=server.photo(image), caption=text) if image else server.ask(user, text)

    def connect(self):
        """A connection of its own, for one thread."""
        connection = http.client.HTTPConnection(self.process.url.removeprefix("http://"))

        def ask(user, text, **media):
            body = {"user": user, "text": text} | {
                name: base64.b64encode(data).decode() for name, data in media.items()
            }
            for _ in range(2):  # the server closes a connection that was idle
                try:
                    connection.request("POST", "/api/ask", json.dumps(body), {"authorization": f"Bearer {self._token}"})
                    reply = json.load(connection.getresponse())
                except ConnectionError:
                    connection.close()
                else:
                    assert reply["status"] != "error", reply
                    return reply
            raise ConnectionError

        return ask


@contextmanager
def service(folder: Path, **variables):
    telegram = TelegramServer()
    token = askwell("token", "add", os.urandom(4).hex(), "--bot", folder, **variables).stdout.strip()
    with serving(folder, telegram, **UNLIMITED | variables) as process:
        yield Service(process, telegram, token)
    telegram.close()
