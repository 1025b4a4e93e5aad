"""The console, the API and the webhook, behind a proxy that speaks HTTPS."""

import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.console import Operator
from tests.helpers import askwell, eventually, serving


class Proxy(BaseHTTPRequestHandler):
    """It passes on what nginx does with the manual's settings, which leave Host as the bot's own address."""

    def forward(self):
        headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
        headers |= {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        answer = httpx.request(self.command, self.server.bot + self.path, headers=headers, content=body, timeout=180)
        self.send_response_only(answer.status_code)
        for name, value in answer.headers.multi_items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_POST = forward


@pytest.fixture
def proxy(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed, so HTTPS is not tested")
    key, certificate = (tmp_path_factory.mktemp("tls") / name for name in ("key.pem", "certificate.pem"))
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.certificate = f"https://127.0.0.1:{server.server_port}", str(certificate)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_everything_works_behind_https(tmp_path, telegram, proxy, monkeypatch):
    token = askwell("token", "add", "site", "--bot", tmp_path).stdout.strip()
    hook = {"ASKWELL_WEBHOOK_URL": proxy.url, "ASKWELL_WEBHOOK_SECRET": "hush-hush", "ASKWELL_AUDIENCE": "everyone"}
    with serving(tmp_path, telegram, **hook) as process:
        proxy.bot, telegram.trusted = process.url, ssl.create_default_context(cafile=proxy.certificate)
        monkeypatch.setenv("SSL_CERT_FILE", proxy.certificate)
        assert "welcome" in telegram.ask(1, "thanks so much")["text"]
        assert httpx.post(f"{proxy.url}/api/ask?token={token}", json={"text": "hi"}).json()["status"] == "answered"
        with Operator(proxy.url, "admin", (tmp_path / ".askwell/first-password").read_text().strip()) as operator:
            assert [cookie.secure for cookie in operator.cookies.jar if cookie.name.startswith("askwell")] == [True]
            eventually(lambda: "thanks so much" in operator.read("/conversations"))
            assert process.url not in operator.read("/")
            assert str(operator.get("/conversations/").url).startswith(proxy.url)
            assert str(operator.submit("/signout").url) == f"{proxy.url}/signin"
