"""Starting, stopping and crashing `askwell serve`, and who it lets in."""

import re
import socket
import socketserver
import threading
from contextlib import suppress

import pytest

from tests.helpers import askwell, eventually, serving, write
from tests.telegram_server import TOKEN, ApiError, user_of

OPEN = {"ASKWELL_AUDIENCE": "everyone"}


def test_only_the_paired_owner_gets_in_by_default(tmp_path, telegram):
    with serving(tmp_path, telegram) as process:
        code = eventually(lambda: re.search(r"/start (\w+)", process.log()))[1]
        assert "private" in telegram.ask(1, "hello")["text"]
        assert "private" in telegram.ask(1, "/start guess")["text"]
        assert "owner" in telegram.ask(1, f"/start {code}")["text"]
        assert "private" in telegram.ask(2, f"/start {code}")["text"]
    with serving(tmp_path, telegram) as process:
        assert "Hello" in telegram.ask(1, "hello")["text"]
        assert "/start" not in process.log()
    assert process.returncode == 0


def test_a_listed_audience(tmp_path, telegram):
    with serving(write(tmp_path, {"askwell.toml": 'audience = [5, "@Ada", -70]'}), telegram):
        assert "Hello" in telegram.ask(5, "hello")["text"]
        assert "Hello" in telegram.ask(user_of(6, username="ada"), "hello")["text"]
        assert "Hello" in telegram.ask(8, "/ask hello", -70)["text"]
        assert "id: 8" in telegram.ask(8, "hello")["text"]
        assert "id: -71" in telegram.ask(8, "/ask hello", -71)["text"]


@pytest.mark.parametrize("token", ["1:wrong-token", "nonsense"])
def test_a_bad_token_gets_one_line(tmp_path, telegram, token):
    result = askwell("serve", "--bot", tmp_path, ASKWELL_TELEGRAM_TOKEN=token, ASKWELL_TELEGRAM_API=telegram.url)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert "not accept" in result.stderr


def test_a_second_copy_of_one_folder_is_refused(tmp_path, telegram):
    with serving(tmp_path, telegram, **OPEN), serving(tmp_path, telegram) as second:
        assert second.wait() == 1
        assert "already running" in second.log()
        assert "Hello" in telegram.ask(1, "hello")["text"]


@pytest.mark.parametrize(
    ("conflict", "cause"),
    [("terminated by other getUpdates request", "already polling"), ("webhook is active", "has a webhook")],
)
def test_a_conflict_over_the_token_is_named(tmp_path, telegram, conflict, cause):
    telegram.faults["getUpdates"].append(ApiError(409, f"Conflict: {conflict}"))
    with serving(tmp_path, telegram, **OPEN) as process:
        assert process.wait() == 1
        assert process.log().count(cause) == 1
        assert "Traceback" not in process.log()


def test_confirmed_updates_survive_a_kill(tmp_path, telegram):
    telegram.faults["getUpdates"].append(ApiError(502, f"Bad Gateway at /bot{TOKEN}/getUpdates"))
    telegram.faults["sendMessage"].append(ApiError(500, f"Failed at /bot{TOKEN}/sendMessage"))
    telegram.faults["sendMessage"].append(ApiError(429, "Too Many Requests: retry after 600", retry_after=600))
    for text in ("hello", "thanks", "bye"):
        telegram.say(1, text)
    with serving(tmp_path, telegram, **OPEN) as process:
        eventually(lambda: not telegram.pending and not telegram.faults["sendMessage"])
        process.kill()
    assert TOKEN.partition(":")[2] not in process.log()
    assert not telegram.unread(1)
    with serving(tmp_path, telegram, **OPEN):
        assert [telegram.reply_in(1)["text"][:5] for _ in range(3)] == ["Hello", "You'r", "Goodb"]
    assert not telegram.unread(1)


class Tunnel(socketserver.StreamRequestHandler):
    """An HTTP proxy that leads only to the stand-in."""

    def handle(self):
        self.server.requests.append(self.rfile.readline())
        while self.rfile.readline().strip():
            pass
        with socket.create_connection(self.server.target) as remote:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=pump, args=(remote, self.connection), daemon=True).start()
            pump(self.connection, remote)


def pump(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)


def test_the_proxy_setting_is_used(tmp_path, telegram):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.daemon_threads, proxy.requests = True, []
        proxy.target = ("127.0.0.1", int(telegram.url.rpartition(":")[2]))
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with serving(tmp_path, telegram, ASKWELL_TELEGRAM_PROXY=f"http://127.0.0.1:{proxy.server_address[1]}", **OPEN):
            assert "Hello" in telegram.ask(1, "hello")["text"]
        proxy.shutdown()
    assert proxy.requests[0].startswith(b"CONNECT 127.0.0.1")
